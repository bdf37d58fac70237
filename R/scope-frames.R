# Data frames of numbers as matrices, inside with_gpu().

define("as.matrix.data.frame", NULL,
  via = "scope", scoped = quote(if_columns_wait(x, nargs() == 1))
)

is_frame_of_numbers <- function(x) {
  is_column <- function(column) holds_numbers(column) && is.null(attributes(column))
  is.data.frame(x) && length(x) > 0 && all(vapply(x, is_column, NA))
}

# as.matrix(x), if that would download a column. Otherwise NULL.
if_columns_wait <- function(x, wanted = TRUE) {
  if (wanted && is_frame_of_numbers(x) && any(vapply(x, cpp_location, "") != "host")) {
    values <- do.call(cbind, lapply(unname(as.list(x)), lift))
    rows <- if (.row_names_info(x) > 0) row.names(x)
    unwrap(with_attributes(values, dim = dim(x), dimnames = list(rows, names(x))))
  }
}

# For a function whose own code starts by making a matrix of a data frame. Doing so first, in its
# frame, lets the device's form see numbers.
frames_as_matrices <- function(x, y = NULL, frame = parent.frame()) {
  if (!missing(x) && is_frame_of_numbers(x)) frame$x <- if_columns_wait(x) %else% as.matrix(x)
  if (is_frame_of_numbers(y)) frame$y <- if_columns_wait(y) %else% as.matrix(y)
  NULL
}
