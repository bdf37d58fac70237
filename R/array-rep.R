# Repeats and differences. rev(), head(), tail() and replace() need only the subscript methods.

#' @export
rep.gpuArray <- function(x, times = 1, length.out = NA, each = 1, ...) {
  each <- optional_count(each, "each", 1)
  length.out <- optional_count(length.out, "length.out", NA)
  in_base_r <- function(values) {
    rep(values, times = fetch(times), length.out = length.out, each = each)
  }
  if (length(x) == 0) {
    return(rewrap(as_users_call(in_base_r(fetch(x))), list(x)))
  }
  spread <- length(x) * each
  size <- length.out
  if (is.na(size)) {
    times <- check_times(times, spread)
    size <- if (length(times) == 1) spread * times else sum(times)
  }
  if (spread == 0 && size > 0) abort("size", "invalid 'each' argument.")
  if (max(size, spread) > 2^52) abort("size", "the result would be too long.")
  route_any(list(x), work = size, host = in_base_r(fetch(x)), device = {
    values <- cpp_view(x, 0, c(each, length(x)), c(0, 1))
    uneven <- is.na(length.out) && length(times) != 1
    values <- if (uneven) cpp_repeat_each(values, times, size) else cpp_recycle(values, size)
    with_attributes(values, names = if (!is.null(names(x))) in_base_r(names(x)))
  })
}

optional_count <- function(value, name, unset) {
  if (length(value) != 1) warn("first element used of '", name, "' argument")
  value <- as.double(value)[1]
  if (is.finite(value)) check_sizes(value, name, most = 2^52) else unset
}

# Returns whole numbers, which stay on the device if there are several.
check_times <- function(times, spread) {
  if (length(times) == 1 || !is_gpu(times)) times <- as.double(times)
  if (is.double(times)) times <- trunc(times)
  if ((length(times) != 1 && length(times) != spread) || !isTRUE(min(times, 0) == 0)) {
    abort("size", "invalid 'times' argument.\nGive one count, or one for each element.")
  }
  times
}

#' @rawNamespace S3method(rep_len, gpuArray, repeat_to_length)
repeat_to_length <- function(x, length.out) {
  size <- check_sizes(length.out, "length.out", most = 2^52)
  if (length(x) == 0) {
    return(rewrap(as_users_call(rep_len(fetch(x), size)), list(x)))
  }
  route_any(list(x), cpp_recycle(x, size), rep_len(fetch(x), size), work = size)
}

#' @rawNamespace S3method(rep.int, gpuArray, repeat_unnamed)
repeat_unnamed <- function(x, times) {
  if (holds_numbers(x)) rep(with_attributes(x), times) else rep.int(fetch(x), times)
}

#' @export
diff.gpuArray <- function(x, lag = 1L, differences = 1L, ...) {
  route_any(list(x), host = diff(fetch(x), lag = lag, differences = differences, ...), device = {
    if (length(lag) != 1 || length(differences) != 1 || !isTRUE(lag >= 1 && differences >= 1)) {
      abort("argument", "'lag' and 'differences' must be integers >= 1.")
    }
    rows <- function(first, last) {
      if (is.matrix(x)) x[first:last, , drop = FALSE] else rewrap(x[first:last], list(x))
    }
    extent <- function() if (is.matrix(x)) nrow(x) else length(x)
    if (lag * differences >= extent()) {
      x[0]
    } else {
      if (lag != trunc(lag)) decline("`lag` is not a whole number")
      for (step in seq_len(differences)) x <- rows(1 + lag, extent()) - rows(1, extent() - lag)
      x
    }
  })
}
