#' @export
`[.gpuArray` <- function(x, i, ..., drop = TRUE) {
  if (nargs() == 2 && missing(i)) fetch(x) else NextMethod()
}
