# The ways back to a plain R object, and conversions.

#' @export
as.vector.gpuArray <- function(x, mode = "any") as.vector(fetch(x), mode)

#' @export
as.double.gpuArray <- function(x, ...) as.double(fetch(x))

#' @export
as.matrix.gpuArray <- function(x, ...) if (is_dist(x)) dist_matrix(x) else as.matrix(fetch(x), ...)

#' @export
as.array.gpuArray <- function(x, ...) as.array(fetch(x), ...)

convert_elements <- function(x, type) {
  route(list(x), cpp_convert(x, type), as.vector(fetch(x), type))
}

#' @export
as.integer.gpuArray <- function(x, ...) convert_elements(x, "integer")

#' @export
as.logical.gpuArray <- function(x, ...) convert_elements(x, "logical")

#' @export
as.data.frame.gpuArray <- function(x, row.names = NULL, optional = FALSE, ...) {
  result <- as.data.frame(fetch(x), row.names = row.names, optional = optional, ...)
  # A vector's column is named after the caller's expression.
  if (!optional && length(dim(x)) < 2) names(result) <- short_label(substitute(x))
  result
}
