# Matrices that are lazy views of a vector or of positions: row(), lower.tri(), embed() and so on.

# The number of each element's row (`axis` 1) or column.
numbers_along <- function(x, axis) {
  if (!is.matrix(x)) abort("shape", "a matrix-like object is required.")
  with_attributes(cpp_view(seq_len(dim(x)[axis]), 0, dim(x), as.double(1:2 == axis)), dim = dim(x))
}

# Only x's shape is needed, so the host reads no values.
blank_like <- function(x) structure(logical(length(x)), dim = dim(x), dimnames = dimnames(x))

define(c("row", "col"), "Building",
  via = "mask", forces = c("as.factor", "x"), cost = moving(),
  host = quote(base::.itself(blank_like(x), as.factor)),
  device = function(x, as.factor = FALSE) {
    if (!isFALSE(as.factor)) leave_to_host()
    numbers_along(x, if (.name == "row") 1 else 2)
  },
  compiled = function(x) {
    switch(.name,
      row = matrix(seq_len(nrow(x)), nrow(x), ncol(x)),
      col = matrix(seq_len(ncol(x)), nrow(x), ncol(x), byrow = TRUE)
    )
  }
)

define(c("lower.tri", "upper.tri"), "Building",
  via = "mask", before = quote(if (is_dist(x)) x <- as.matrix(x)), cost = moving(),
  host = quote(base::.itself(blank_like(x), diag)),
  device = function(x, diag = FALSE) {
    if (!is.matrix(x)) x <- with_attributes(x, dim = c(length(x), 1))
    or_equal <- if (as_users_call(base::lower.tri(1, diag))) "="
    test <- paste0(if (.name == "lower.tri") ">" else "<", or_equal)
    map_operation(test, numbers_along(x, 1), numbers_along(x, 2))
  },
  compiled = function(x, diag = FALSE) {
    switch(.name, lower.tri = row(x) + diag > col(x), upper.tri = row(x) < col(x) + diag)
  }
)

define("embed", "Building", "stats",
  via = "mask", compiled = TRUE,
  device = function(x, dimension = 1) {
    dimension <- fetch(dimension)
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
  }
)

define("toeplitz", "Building", "stats",
  via = "mask", cost = alist(work = length(x)^2),
  # From R 4.3 on, a second vector may give the first row.
  device = function(x, ...) {
    if (!is.vector(x)) abort("shape", "'x' is not a vector.")
    if (...length() > 0) decline("the matrix is not symmetric")
    n <- as.double(length(x))
    mirrored <- cpp_join(list(cpp_view(x, n - 1, n - 1, -1), x), c(n - 1, n), 1)
    with_attributes(cpp_view(mirrored, n - 1, c(n, n), c(1, -1)), dim = c(n, n))
  },
  compiled = function(x) {
    if (is.array(x)) stop("it needs a vector")
    n <- length(x)
    matrix(x[abs(rep(seq_len(n), n) - rep(seq_len(n), each = n)) + 1L], n, n)
  }
)
