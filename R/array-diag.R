# Diagonals.

define("diag", "Building",
  via = "mask", grows = TRUE,
  before = quote({
    sized <- !missing(nrow) || !missing(ncol)
    if (is.matrix(x) && sized) {
      abort("argument", "'nrow' or 'ncol' cannot be specified when 'x' is a matrix.")
    }
    if (length(dim(x)) > 2) abort("shape", "'x' is an array, but not one-dimensional.")
    # A single number is the order of an identity matrix.
    if (!is.matrix(x) && length(x) == 1 && nargs() == 1) {
      return(diag_of_order(fetch(x)))
    }
  }),
  cost = moving(work = if (is.matrix(x)) 0 else prod(diagonal_extents(x, nrow, ncol))),
  device = function(x = 1, nrow, ncol, names = TRUE) {
    if (is.matrix(x)) {
      return(diagonal_of(x, names))
    }
    with_diagonal(x, diagonal_extents(x, nrow, ncol), names)
  },
  compiled = function(x = 1, nrow, ncol) {
    is_sized <- !missing(nrow) || !missing(ncol)
    if (is.matrix(x)) {
      if (is_sized) stop("a matrix cannot be given `nrow` or `ncol`")
      along <- seq_len(min(dim(x)[1], dim(x)[2]))
      values <- unname(x)[along + (along - 1L) * dim(x)[1]]
      if (!.has_known_names(x)) {
        return(.with_some_names(values))
      }
      if (is.null(names(x[, 1])) || is.null(names(x[1, ]))) {
        return(values)
      }
      return(setNames(values, .in_r("diagonal_names", rownames(x), colnames(x))))
    }
    is_order <- !is_sized && length(x) == 1
    rows <- if (is_order) x else if (missing(nrow)) length(x) else nrow
    cols <- if (missing(ncol)) rows else ncol
    along <- seq_len(min(rows, cols))
    stopifnot("`x` is empty" = length(x) > 0)
    zero <- if (is_order || is.double(x)) 0 else if (is.integer(x)) 0L else FALSE
    square <- matrix(zero, rows, cols)
    square[cbind(along, along)] <- if (is_order) 1 else rep_len(x, length(along))
    is_plain <- !.in_r("diag_keeps_names", TRUE) || (.has_known_names(x) && is.null(names(x)))
    if (is_plain || is_order || rows != length(x) || cols != rows) {
      return(square)
    }
    side <- cbind(x)
    .rows_named_like(t(.rows_named_like(square, side)), side)
  }
)

diag_of_order <- function(order) {
  size <- if (is.numeric(order) && isTRUE(order >= 1 && order < 2^26)) floor(order) else 0
  route(list(), with_diagonal(1, c(size, size), FALSE), base::diag(order), size^2, weight = 1)
}

diagonal_names <- function(rows, columns) {
  along <- seq_len(min(length(rows), length(columns)))
  if (identical(rows[along], columns[along])) rows[along]
}

diagonal_extents <- function(x, nrow, ncol) {
  rows <- check_extent(if (missing(nrow)) length(x) else nrow, "nrow")
  c(rows, if (missing(ncol)) rows else check_extent(ncol, "ncol"))
}

with_diagonal <- function(x, sizes, names) {
  if (length(x) == 0 && min(sizes) > 0) abort("shape", "'x' must have positive length.")
  zeros <- cpp_recycle(vector(if (is.logical(x)) "logical" else "integer", 1), prod(sizes))
  values <- cpp_replace(zeros, list(diagonal_positions(sizes)), cpp_recycle(x, min(sizes)))
  labels <- if (diag_keeps_names(names) && all(sizes == length(x))) base::names(x)
  with_attributes(values, dim = sizes, dimnames = pair_labels(labels, labels))
}

# Versions of R differ on whether a vector's names label the result.
diag_keeps_names <- function(names) !is.null(dimnames(base::diag(c(a = 1, b = 1), names = names)))

diagonal_positions <- function(sizes) 1 + (seq_len(min(sizes)) - 1) * (sizes[1] + 1)

diagonal_of <- function(x, names) {
  count <- min(dim(x))
  labels <- lapply(dimnames(x), `[`, seq_len(count))
  named <- names && length(labels) == 2 && identical(labels[[1]], labels[[2]])
  with_attributes(cpp_view(x, 0, count, nrow(x) + 1), names = if (named) labels[[1]])
}

define("diag<-", "Building",
  via = "mask",
  direct = function(x, value) {
    if (!is.matrix(x)) abort("shape", "only matrix diagonals can be replaced.")
    if (length(value) != 1 && length(value) != min(dim(x))) {
      abort("shape", "replacement diagonal has wrong length.")
    }
    if (length(x) > 0) x[diagonal_positions(unname(dim(x)))] <- value
    x
  },
  compiled = function(x, value) {
    along <- seq_len(min(nrow(x), ncol(x)))
    stopifnot("the value does not fit" = length(value) == 1 | length(value) == length(along))
    x[along + (along - 1L) * nrow(x)] <- value
    x
  }
)
