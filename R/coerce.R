# The ways back to a plain R object.

#' @export
as.vector.gpuArray <- function(x, mode = "any") as.vector(fetch(x), mode)

#' @export
as.double.gpuArray <- function(x, ...) as.double(fetch(x))

#' @export
as.matrix.gpuArray <- function(x, ...) as.matrix(fetch(x), ...)

#' @export
as.array.gpuArray <- function(x, ...) as.array(fetch(x), ...)
