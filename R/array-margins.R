# Sums and means of rows and columns.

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

define(c("rowSums", "colSums", "rowMeans", "colMeans"), "Margins",
  via = "mask", scoped = quote(frames_as_matrices(x)),
  device = function(x, na.rm = FALSE, dims = 1L, ...) {
    rank <- length(dim(x))
    if (rank < 2) abort("shape", "`x` must be an array of at least two dimensions.")
    dims <- check_sizes(dims, "dims", most = rank - 1)
    if (dims < 1) abort("size", "`dims` must be at least 1.")
    margin <- if (startsWith(.name, "row")) seq_len(dims) else seq(dims + 1, rank)
    reduction <- if (endsWith(.name, "Sums")) "sum" else "mean"
    values <- reduce_slices(reduction, slices_of(x, margin), na.rm)
    shape_as_margin(with_precision_of(x, values), x, margin)
  },
  compiled = function(x, na.rm = FALSE) {
    summary <- if (.name == "rowSums" || .name == "colSums") sum else mean
    over_margin(x, .name == "rowSums" || .name == "rowMeans", summary, na.rm)
  }
)
