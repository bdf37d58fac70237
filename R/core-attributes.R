# The shapes and names of device arrays, which live on the host.

# x's values with only the given attributes, `dim` first. It costs no copy on the device.
with_attributes <- function(x, ...) cpp_with_attributes(x, list(...))

shape_of <- function(x) {
  all <- attributes(x)
  all[names(all) %in% c("dim", "dimnames", "names")]
}

# dim() and dimnames(), with a vector as an array of one dimension.
extents_of <- function(x) dim(x) %else% length(x)
labels_of <- function(x) if (is.array(x)) dimnames(x) else if (!is.null(names(x))) list(names(x))

other_than <- function(attributes, unwanted) attributes[!names(attributes) %in% unwanted]

shaped_like <- function(values, x) {
  (if (is_gpu(values)) cpp_with_attributes else `attributes<-`)(values, shape_of(x))
}

# 1, 2, 3 ... in x's shape. Base R can work out names from these.
positions_like <- function(x) {
  positions <- seq_along(x)
  attributes(positions) <- shape_of(x)
  positions
}

# Names live on the host, so only an array that has them pays for the download.
names_at <- function(x, positions) if (!is.null(names(x))) chosen_labels(names(x), positions)

# Two sets of labels as dimnames, or NULL if there are neither.
pair_labels <- function(rows, cols) if (!is.null(rows) || !is.null(cols)) list(rows, cols)

# What as.matrix() gives, on whichever side x is.
as_matrix <- function(x) {
  if (is.matrix(x)) {
    return(x)
  }
  if (!is_gpu(x) || is_dist(x)) {
    return(base::as.matrix(x))
  }
  if (length(x) > .Machine$integer.max) abort("size", "the vector is too long for a column.")
  with_attributes(x, dim = c(length(x), 1), dimnames = if (!is.null(names(x))) list(names(x), NULL))
}

# The values of x with no attributes. Unlike with_attributes(), this makes no copy on the host.
flat_on_device <- function(x) cpp_convert(x, cpp_type(x))
