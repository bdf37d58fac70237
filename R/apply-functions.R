# The functions that apply() runs on all slices at once.
#
# Each takes the slices and then the arguments of the function that it stands for. Any that land in
# `...` are ones it does not know, so it is not called. It returns what apply_compiled() does, or
# NULL where the slices' results would differ in length.

slice_result <- function(values, names = NULL) list(values = values, names = names)

slice_reduction <- function(name) {
  function(slices, ..., na.rm = FALSE) {
    slice_result(reduce_slices(name, slices, check_flag(na.rm, "na.rm")))
  }
}

# The sums of integers are integers if they all fit.
slice_sum <- function(slices, ..., na.rm = FALSE) {
  sums <- reduce_slices("sum", slices, check_flag(na.rm, "na.rm"))
  if (!is.double(slices$x)) {
    found <- cpp_extremes(sums)
    if (max(-found[1], found[2]) <= .Machine$integer.max) sums <- cpp_convert(sums, "integer")
  }
  slice_result(sums)
}

slice_variances <- function(slices, na.rm) {
  na.rm <- check_flag(na.rm, "na.rm")
  variances <- function(x) cpp_reduce("var", x, slices$rows, slices$by_row, na.rm)
  found <- variances(slices$x)
  if (cpp_type(slices$x) == "double") {
    overflowed <- map_operation("is.infinite", found)
    if (any_true(overflowed)) {
      found <- map_operation("ifelse", overflowed, rescaled_variance(variances, slices$x), found)
    }
  }
  found
}

slice_var <- function(slices, y = NULL, na.rm = FALSE, ...) {
  if (is.null(y) && length(slices$dim) != 2) {
    slice_result(with_precision_of(slices$x, slice_variances(slices, na.rm)))
  }
}

slice_sd <- function(slices, na.rm = FALSE, ...) {
  slice_result(with_precision_of(slices$x, map_operation("sqrt", slice_variances(slices, na.rm))))
}

# `ends` picks from the least and the greatest value.
slice_extremes <- function(ends) {
  function(slices, ..., na.rm = FALSE) {
    na.rm <- check_flag(na.rm, "na.rm")
    if (is.logical(slices$x)) slices$x <- cpp_convert(slices$x, "integer")
    if (!na.rm && length(ends) == 1) {
      return(slice_result(reduce_slices(c("min", "max")[ends], slices)))
    }
    count <- slices$count
    found <- reduce_slices("extremes", slices)
    beside <- function(x) cpp_view(x, 0, c(length(ends), count), c(0, 1))
    values <- cpp_view(found, (ends[1] - 1) * count, c(length(ends), count), c(count, 1))
    if (!na.rm) {
      missing <- beside(output_of(found, 3, count))
      values <- map_operation("ifelse", map_operation("is.na", missing), missing, values)
      return(slice_result(values))
    }
    empty <- map_operation(">", output_of(found, 1, count), output_of(found, 2, count))
    if (any_true(empty)) {
      words <- c("min; returning Inf", "max; returning -Inf")
      for (end in ends) warn("no non-missing arguments to ", words[end])
      values <- map_operation("ifelse", beside(empty), c(Inf, -Inf)[ends], values)
    }
    slice_result(values)
  }
}

slice_truth <- function(name) {
  function(slices, ..., na.rm = FALSE) {
    if (is.double(slices$x)) warn("coercing argument of type 'double' to logical")
    slices$x <- cpp_convert(cpp_convert(slices$x, "logical"), "integer")
    found <- reduce_slices("extremes", slices)
    known <- map_operation(">", output_of(found, if (name == "any") 2 else 1, slices$count), 0L)
    if (check_flag(na.rm, "na.rm")) {
      return(slice_result(known))
    }
    # This is NA or FALSE.
    missing <- output_of(found, 3, slices$count)
    slice_result(if (name == "any") {
      map_operation("|", known, missing)
    } else {
      map_operation("&", known, map_operation("!", missing))
    })
  }
}

slice_any_missing <- function(slices, ...) {
  slices$x <- map_operation("is.na", slices$x)
  slice_truth("any")(slices, na.rm = TRUE)
}

slice_position <- function(greatest) {
  function(slices, ...) {
    found <- cpp_extreme_position(slices$x, slices$rows, slices$by_row, greatest, FALSE, TRUE)
    if (!has_missing(found)) slice_result(found)
  }
}

slice_scan <- function(name) {
  function(slices, ...) {
    slice_result(cpp_scan(slice_columns(slices), name, slices$size), slices$names)
  }
}

slice_rev <- function(slices, ...) {
  size <- slices$size
  values <- cpp_view(slice_columns(slices), size - 1, c(size, slices$count), c(-1, size))
  slice_result(values, rev(slices$names))
}

slice_diff <- function(slices, ...) {
  size <- slices$size
  from <- function(first) {
    cpp_view(slice_columns(slices), first, c(size - 1, slices$count), c(1, size))
  }
  if (size > 1 && length(slices$dim) != 2) {
    slice_result(map_operation("-", from(1), from(0)), slices$names[-1])
  }
}
