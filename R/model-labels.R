# The names of a model's long vectors. src/bridge/labels.h says why they are deferred.

# R makes fewer strings than this in about the time of a launch.
long_labels <- 1e4

# rep.int("", times), or NULL for any other call.
blank_labels <- function(x, times) {
  if (!missing(x) && !missing(times) && identical(x, "") && is.numeric(times)) {
    if (isTRUE(times >= long_labels) && times < 2^31) cpp_blank_labels(trunc(times))
  }
}

# labels[i]. Outside with_gpu(), names are plain strings that need no device.
chosen_labels <- function(labels, i) {
  defers <- length(i) >= long_labels && length(labels) < 2^31 && !is.array(labels) && cpp_in_scope()
  if (defers) cpp_chosen_labels(labels, list(i)) else labels[fetch(i)]
}

# drop(x) for a long column with row names, or NULL. R's own would write the names out.
drop_sharing_labels <- function(x) {
  is_column <- !missing(x) && !is.object(x) && identical(dim(x), c(length(x), 1L))
  if (is_column && length(x) >= long_labels && !is.null(dimnames(x))) {
    `attributes<-`(x, dropped_attributes(x))
  }
}
