# Matrices that are lazy views of a vector or of positions: row(), lower.tri(), embed() and so on.

# The number of each element's row (`axis` 1) or column.
numbers_along <- function(x, axis) {
  if (!is.matrix(x)) abort("shape", "a matrix-like object is required.")
  with_attributes(cpp_view(seq_len(dim(x)[axis]), 0, dim(x), as.double(1:2 == axis)), dim = dim(x))
}

# Only x's shape is needed, so the host reads no values.
blank_like <- function(x) structure(logical(length(x)), dim = dim(x), dimnames = dimnames(x))

numbering <- function(name, axis) {
  function(x, as.factor = FALSE) {
    in_base_r <- function() getExportedValue("base", name)(blank_like(x), as.factor)
    if (!isFALSE(as.factor)) {
      return(in_base_r())
    }
    route_any(list(x), numbers_along(x, axis), in_base_r())
  }
}

row <- mask("row", on = "x", numbering("row", 1))
col <- mask("col", on = "x", numbering("col", 2))

triangle <- function(name, beyond) {
  function(x, diag = FALSE) {
    if (is_dist(x)) x <- as.matrix(x)
    route_any(list(x), host = getExportedValue("base", name)(blank_like(x), diag), device = {
      if (!is.matrix(x)) x <- with_attributes(x, dim = c(length(x), 1))
      test <- paste0(beyond, if (as_users_call(base::lower.tri(1, diag))) "=")
      map_operation(test, numbers_along(x, 1), numbers_along(x, 2))
    })
  }
}

lower.tri <- mask("lower.tri", on = "x", triangle("lower.tri", ">"))
upper.tri <- mask("upper.tri", on = "x", triangle("upper.tri", "<"))

embed <- mask("embed", on = "x", home = "stats", function(x, dimension = 1) {
  dimension <- fetch(dimension)
  route(list(x), host = stats::embed(fetch(x), dimension), device = {
    rows <- NROW(x)
    if (!is.matrix(x) && !is.vector(x)) abort("shape", "'x' is not a vector or matrix.")
    if (length(dimension) != 1 || !isTRUE(dimension >= 1 && dimension <= rows)) {
      abort("size", "wrong embedding dimension.")
    }
    if (dimension != trunc(dimension)) decline("`dimension` is not a whole number")
    # Base R fills a matrix of doubles with a matrix's lags, and keeps a vector's type.
    values <- if (is.matrix(x) && !is.double(x)) cpp_convert(x, "double") else x
    extents <- c(rows - dimension + 1, NCOL(x), dimension)
    with_attributes(
      cpp_view(values, dimension - 1, extents, c(1, rows, -1)),
      dim = c(extents[1], extents[2] * dimension)
    )
  })
})

# From R 4.3 on, a second vector may give the first row.
toeplitz <- mask("toeplitz", on = "x", home = "stats", function(x, ...) {
  n <- as.double(length(x))
  in_base_r <- function() do.call(masked_function("toeplitz"), fetch_all(list(x, ...)))
  route(list(x), size = n^2, work = n^2, host = in_base_r(), device = {
    if (!is.vector(x)) abort("shape", "'x' is not a vector.")
    if (...length() > 0) decline("the matrix is not symmetric")
    mirrored <- cpp_join(list(cpp_view(x, n - 1, n - 1, -1), x), c(n - 1, n), 1)
    with_attributes(cpp_view(mirrored, n - 1, c(n, n), c(1, -1)), dim = c(n, n))
  })
})
