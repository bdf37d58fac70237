# In vctrs, and so in tibble and dplyr, a device array combines as its plain value does.

# vctrs looks up a method by the first class, or the type, of each of two values.
vctrs_methods <- function() {
  all <- c(first_classes, "logical", "integer", "double", "complex")
  pairs <- expand.grid(x = all, y = all)
  pairs <- pairs[is.element(pairs$x, first_classes) | is.element(pairs$y, first_classes), ]
  c(
    sprintf("S3method(vctrs::vec_ptype2, %s.%s, plain_common_type)", pairs$x, pairs$y),
    sprintf("S3method(vctrs::vec_cast, %s.%s, cast_plainly)", pairs$x, pairs$y),
    sprintf("S3method(vctrs::vec_ptype_abbr, %s, plain_type_label)", first_classes)
  )
}

#' @evalNamespace vctrs_methods()
plain_common_type <- function(x, y, ..., x_arg = "", y_arg = "") {
  # vctrs reads a classed subscript as a mask if it combines with a logical, even c(1, 1).
  if (is_gpu(x) && !is.logical(x) && identical(y, logical())) {
    vctrs::stop_incompatible_type(x, y, x_arg = x_arg, y_arg = y_arg, details = "Use `x[]`.")
  }
  vctrs::vec_ptype2(fetch(x), fetch(y), ..., x_arg = x_arg, y_arg = y_arg)
}

cast_plainly <- function(x, to, ...) {
  # Only the type of `to` matters, so none of its values are fetched.
  type <- if (is_gpu(to)) fetch(vctrs::vec_ptype(to)) else to
  value <- vctrs::vec_cast(fetch(x), type, ...)
  if (is_gpu(to)) rewrap(value, list(to)) else value
}

plain_type_label <- function(x, ...) {
  vctrs::vec_ptype_abbr(vector(typeof(x)), suffix_shape = FALSE)
}

#' @rawNamespace S3method(pillar::pillar_shaft, gpuArray, plain_column)
plain_column <- function(x, ...) pillar::pillar_shaft(fetch(x), ...)
