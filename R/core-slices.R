# Slices: the parts of an array on which margins, apply() and whole-array summaries work.
#
# A record's form for slices takes them and then the original's arguments. It returns a
# slice_result(), or NULL where it has no answer, as when the results would differ in length.

# The parts of the array x that share their subscripts along the dimensions `margin`. They are the
# columns of `x`, read as a matrix with `rows` rows, or with `by_row` its rows. `height` is the
# length of a column of slice_columns(). Both are 0 for the whole of x, which needs no `margin`.
slices_of <- function(x, margin = NULL) {
  if (is.null(margin)) {
    return(list(
      x = x, rows = 0, height = 0, by_row = FALSE, size = length(x), count = 1, names = names(x)
    ))
  }
  sizes <- as.double(dim(x))
  others <- seq_along(sizes)[-margin]
  size <- prod(sizes[others])
  count <- prod(sizes[margin])
  by_row <- all(margin == seq_along(margin))
  order <- c(others, margin)
  list(
    x = if (by_row) x else cpp_view(x, 0, sizes[order], strides_of(sizes)[order]),
    rows = if (by_row) count else size, height = size, by_row = by_row, size = size, count = count,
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

# `values` has a column for each slice, and `names` names its rows.
slice_result <- function(values, names = NULL) list(values = values, names = names)

# See cpp_reduce().
reduce_slices <- function(name, slices, na.rm = FALSE) {
  cpp_reduce(name, slices$x, slices$rows, slices$by_row, check_flag(na.rm, "na.rm"))
}

# Output number `which` of a reduction that has `count` results.
output_of <- function(reduced, which, count) cpp_view(reduced, (which - 1) * count, count, 1)

# The result of the record `name` for the slices. NULL unless its form for slices takes all the
# `arguments`, none of them in `...`.
apply_record <- function(name, slices, arguments) {
  form <- registry[[name]]$slices
  arguments <- c(list(slices), fetch_all(arguments))
  header <- as.function(c(attr(form, "parameters") %else% formals(form), list(NULL)))
  matched <- tryCatch(
    match.call(header, as.call(c(quote(f), arguments)), expand.dots = FALSE),
    error = function(error) NULL
  )
  if (!is.null(matched) && is.null(matched$...)) do.call(form, arguments)
}
