# The Summary group and mean(). The device shrinks each array to the few values that decide the
# answer, and base R finishes, so types, NA and warnings are its own.

define(c("sum", "prod"), "Summaries",
  device = TRUE, compiled = TRUE,
  slices = function(slices, ..., na.rm = FALSE) {
    found <- reduce_slices(.name, slices, na.rm)
    # The sums of integers are integers if they all fit.
    if (.name == "sum" && !is.double(slices$x)) {
      ends <- cpp_extremes(found)
      if (max(-ends[1], ends[2]) <= .Machine$integer.max) found <- cpp_convert(found, "integer")
    }
    slice_result(found)
  }
)

define(c("min", "max"), "Summaries",
  device = TRUE, compiled = TRUE,
  slices = function(slices, ..., na.rm = FALSE) slice_extremes(slices, .name, na.rm)
)

define("range", "Summaries",
  device = TRUE,
  slices = function(slices, ..., na.rm = FALSE) slice_extremes(slices, c("min", "max"), na.rm),
  compiled = function(..., na.rm = FALSE, finite = FALSE) {
    if (finite) stop("`finite` is not supported", cure = "use x[is.finite(x)]")
    c(min(..., na.rm = na.rm), max(..., na.rm = na.rm))
  }
)

define(c("any", "all"), "Summaries",
  device = TRUE, compiled = TRUE,
  slices = function(slices, ..., na.rm = FALSE) {
    if (is.double(slices$x)) warn("coercing argument of type 'double' to logical")
    slices$x <- cpp_convert(cpp_convert(slices$x, "logical"), "integer")
    found <- reduce_slices("extremes", slices)
    known <- map_operation(">", output_of(found, if (.name == "any") 2 else 1, slices$count), 0L)
    # This is NA or FALSE.
    missing <- output_of(found, 3, slices$count)
    slice_result(if (check_flag(na.rm, "na.rm")) {
      known
    } else if (.name == "any") {
      map_operation("|", known, missing)
    } else {
      map_operation("&", known, map_operation("!", missing))
    })
  }
)

define("mean", "Summaries",
  cost = moving(), wrap = FALSE, compiled = TRUE, scoped = quote(forget_times(x)),
  device = function(x, trim = 0, na.rm = FALSE, ...) {
    if (isTRUE(trim == 0)) by_parts(cpp_mean, x, isTRUE(na.rm)) else trimmed_mean(x, trim, na.rm)
  },
  slices = function(slices, ..., na.rm = FALSE) slice_result(reduce_slices("mean", slices, na.rm))
)

#' @export
Summary.gpuArray <- function(..., na.rm = FALSE) {
  name <- .Generic
  parts <- list(...)
  # The innermost call of every likelihood, where the rest would cost as much as the kernel.
  if (name == "sum" && length(parts) == 1 && is.double(..1) && isFALSE(na.rm)) {
    return(route(parts, cpp_sum(..1, FALSE), sum(fetch(..1)), wrap = FALSE))
  }
  if (length(parts) == 1 && is_small(..1, weight = 2)) {
    return(as_users_call(baseenv()[[name]](fetch(..1), na.rm = na.rm)))
  }
  finite <- name == "range" && isTRUE(as.logical(parts[["finite"]]))
  # Base R removes missing values unless `na.rm` reads as FALSE.
  removes <- !isFALSE(as.logical(na.rm)[1])
  # Beside these, numbers may be compared as text, and then the extremes do not decide.
  texts <- Filter(function(x) is.character(x) || is.list(x), parts)
  parts <- lapply(parts, function(x) {
    if (!is_gpu(x)) {
      return(x)
    }
    route(c(list(x), texts), shrink(name, x, removes, finite), fetch(x),
      wrap = FALSE, takes_complex = name == "sum"
    )
  })
  # A sum of integers is an integer if it fits.
  whole <- name == "sum" && all(lapply(list(...), typeof) %in% c("integer", "logical", "NULL"))
  arguments <- c(parts, list(na.rm = na.rm))
  result <- as_users_call(do.call(name, arguments, quote = TRUE, envir = baseenv()))
  if (whole && !isTRUE(abs(result) > .Machine$integer.max)) as.integer(result) else result
}

shrink <- function(name, x, na.rm, finite) {
  if (is.complex(x)) {
    return(complex_sum(x, na.rm))
  }
  if (name == "sum" || name == "prod") {
    result <- if (name == "sum") cpp_sum(x, na.rm) else cpp_prod(x, na.rm)
    # Inf - Inf is not a missing value for base R to remove.
    return(if (na.rm && is.na(result)) c(Inf, if (name == "sum") -Inf else 0) else result)
  }
  if (finite) x <- map_operation("ifelse", is.finite(x), x, NA)
  # any() and all() ask only whether values are zero. Base R warns of the coercion.
  type <- typeof(x)
  if (name == "any" || name == "all") x <- cpp_convert(x, "logical")
  found <- cpp_extremes(if (is.logical(x)) cpp_convert(x, "integer") else x)
  as.vector(c(if (found[1] <= found[2]) found[1:2], if (is.na(found[3])) found[3]), type)
}

# `names` is "min", "max" or both.
slice_extremes <- function(slices, names, na.rm) {
  na.rm <- check_flag(na.rm, "na.rm")
  if (is.logical(slices$x)) slices$x <- cpp_convert(slices$x, "integer")
  if (!na.rm && length(names) == 1) {
    return(slice_result(reduce_slices(names, slices)))
  }
  count <- slices$count
  found <- reduce_slices("extremes", slices)
  beside <- function(x) cpp_view(x, 0, c(length(names), count), c(0, 1))
  values <- cpp_view(found, count * (names[1] == "max"), c(length(names), count), c(count, 1))
  if (!na.rm) {
    missing <- beside(output_of(found, 3, count))
    return(slice_result(map_operation("ifelse", map_operation("is.na", missing), missing, values)))
  }
  empty <- map_operation(">", output_of(found, 1, count), output_of(found, 2, count))
  if (any_true(empty)) {
    none <- c(min = Inf, max = -Inf)
    for (name in names) warn("no non-missing arguments to ", name, "; returning ", none[[name]])
    values <- map_operation("ifelse", beside(empty), unname(none[names]), values)
  }
  slice_result(values)
}
