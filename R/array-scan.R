# Running results, and the positions of TRUE.

scan_array <- function(name, x) {
  route(list(x), with_attributes(cpp_scan(x, name, 0), names = names(x)), get(name, baseenv())(fetch(x)))
}

#' @export
cumsum.gpuArray <- function(x) scan_array("cumsum", x)

#' @export
cumprod.gpuArray <- function(x) scan_array("cumprod", x)

#' @export
cummin.gpuArray <- function(x) scan_array("cummin", x)

#' @export
cummax.gpuArray <- function(x) scan_array("cummax", x)

which <- mask("which", on = "x", function(x, arr.ind = FALSE, useNames = TRUE, ...) {
  route(list(x), host = base::which(fetch(x), arr.ind, useNames), device = {
    if (!is.logical(x)) {
      abort("type", "argument to 'which' is not logical.\nIt is ", describe_value(x), ".")
    }
    found <- cpp_which(x)
    found <- with_attributes(found, names = names_at(x, found))
    if (isTRUE(arr.ind) && !is.null(dim(x))) array_positions(found, x, useNames) else found
  })
})

# What arrayInd() gives for positions in x.
array_positions <- function(positions, x, use_names) {
  sizes <- dim(x)
  count <- length(positions)
  each <- function(values) cpp_view(values, 0, c(count, length(sizes)), c(0, 1))
  strides <- as.vector(cumprod(c(1, sizes[-length(sizes)])), typeof(positions))
  before <- cpp_recycle(positions - 1L, count * length(sizes))
  digits <- map_operation("%%", map_operation("%/%", before, each(strides)), each(sizes))
  digits <- cpp_convert(map_operation("+", digits, 1L), "integer")
  labels <- dimnames(arrayInd(integer(), sizes, dimnames(x), use_names))
  if (!is.null(labels) && !is.null(rownames(x))) {
    labels[[1]] <- rownames(x)[fetch(cpp_view(digits, 0, count, 1))]
  }
  with_attributes(digits, dim = c(count, length(sizes)), dimnames = labels)
}
