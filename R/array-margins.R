# Sums and means of rows and columns, and the slices that they and apply() work on.

# The parts of the array x that share their subscripts along the dimensions `margin`. They are the
# columns of `x`, read as a matrix with `rows` rows, or with `by_row` its rows.
slices_of <- function(x, margin) {
  sizes <- as.double(dim(x))
  others <- seq_along(sizes)[-margin]
  size <- prod(sizes[others])
  count <- prod(sizes[margin])
  by_row <- all(margin == seq_along(margin))
  order <- c(others, margin)
  list(
    x = if (by_row) x else cpp_view(x, 0, sizes[order], strides_of(sizes)[order]),
    rows = if (by_row) count else size, by_row = by_row, size = size, count = count,
    names = if (length(others) == 1) dimnames(x)[[others]],
    dim = if (length(others) > 1) sizes[others], labelled = !is.null(dimnames(x))
  )
}

strides_of <- function(sizes) cumprod(c(1, sizes[-length(sizes)]))

# A size x count matrix, with a column for each slice.
slice_columns <- function(slices) {
  if (!slices$by_row) {
    return(slices$x)
  }
  cpp_view(slices$x, 0, c(slices$size, slices$count), c(slices$count, 1))
}

# See cpp_reduce(). The result has the precision of the input.
reduce_slices <- function(name, slices, na.rm = FALSE) {
  with_precision_of(slices$x, cpp_reduce(name, slices$x, slices$rows, slices$by_row, na.rm))
}

# Output number `which` of a reduction that has `count` results.
output_of <- function(reduced, which, count) cpp_view(reduced, (which - 1) * count, count, 1)

# `values` has one element for each slice of x.
shape_as_margin <- function(values, x, margin) {
  if (length(margin) == 1) {
    with_attributes(values, names = dimnames(x)[[margin]])
  } else {
    with_attributes(values, dim = dim(x)[margin], dimnames = dimnames(x)[margin])
  }
}

# Dimensions given by number, by exclusion or by name, as positive numbers.
check_margin <- function(margin, x, name) {
  rank <- length(dim(x))
  if (rank == 0) abort("shape", "`", name, "` must have dimensions, but it is a vector.")
  margin <- fetch(margin)
  found <- if (is.character(margin)) {
    base::match(margin, names(dimnames(x)))
  } else if (is.numeric(margin) && isTRUE(all(margin > 0) || all(margin < 0))) {
    seq_len(rank)[margin]
  }
  if (length(found) == 0 || anyNA(found) || anyDuplicated(found) > 0) {
    abort(
      "argument", "`MARGIN` does not match the dimensions of `", name, "`.\n`", name, "` is ",
      format_shape(x), " and `MARGIN` is ", deparse(margin, nlines = 1), "."
    )
  }
  found
}

# The device side of rowSums() and its kin. `name` is the reduction.
margin_method <- function(base_name, name, by_row) {
  function(x, na.rm = FALSE, dims = 1L, ...) {
    route(list(x), host = getExportedValue("base", base_name)(fetch(x), na.rm, dims), device = {
      rank <- length(dim(x))
      if (rank < 2) abort("shape", "`x` must be an array of at least two dimensions.")
      dims <- check_sizes(dims, "dims", most = rank - 1)
      if (dims < 1) abort("size", "`dims` must be at least 1.")
      margin <- if (by_row) seq_len(dims) else seq(dims + 1, rank)
      values <- reduce_slices(name, slices_of(x, margin), check_flag(na.rm, "na.rm"))
      shape_as_margin(values, x, margin)
    })
  }
}

rowSums <- mask("rowSums", on = "x", margin_method("rowSums", "sum", TRUE))
colSums <- mask("colSums", on = "x", margin_method("colSums", "sum", FALSE))
rowMeans <- mask("rowMeans", on = "x", margin_method("rowMeans", "mean", TRUE))
colMeans <- mask("colMeans", on = "x", margin_method("colMeans", "mean", FALSE))
