# The ways back to a plain R object, and conversions.

#' @export
as.vector.gpuArray <- function(x, mode = "any") as.vector(fetch(x), mode)

#' @export
as.double.gpuArray <- function(x, ...) as.double(fetch(x))

#' @export
as.matrix.gpuArray <- function(x, ...) if (is_dist(x)) dist_matrix(x) else as.matrix(fetch(x), ...)

#' @export
as.array.gpuArray <- function(x, ...) as.array(fetch(x), ...)

# A package that knows nothing of gpufuse converts in order to be rid of any class, as Matrix does
# before it fills a slot. So that caller gets a plain vector.
convert_elements <- function(x, type, caller) {
  home <- topenv(caller)
  if (isNamespace(home) && !isBaseNamespace(home) && !knows_gpufuse(home)) {
    return(as.vector(fetch(x), type))
  }
  route(list(x), cpp_convert(x, type), as.vector(fetch(x), type))
}

knows_gpufuse <- function(namespace) {
  "gpufuse" %in% c(getNamespaceName(namespace), names(getNamespaceImports(namespace)))
}

#' @export
as.integer.gpuArray <- function(x, ...) convert_elements(x, "integer", parent.frame())

#' @export
as.logical.gpuArray <- function(x, ...) convert_elements(x, "logical", parent.frame())

#' @export
as.data.frame.gpuArray <- function(x, row.names = NULL, optional = FALSE, ...) {
  result <- as.data.frame(fetch(x), row.names = row.names, optional = optional, ...)
  # A vector's column is named after the caller's expression.
  if (!optional && length(dim(x)) < 2) names(result) <- short_label(substitute(x))
  result
}

define(c("as.integer", "as.logical"), "Types", device = TRUE, compiled = TRUE)
