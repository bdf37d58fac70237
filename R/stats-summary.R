# The Summary group and mean(). The device shrinks each array to the few values that decide the
# answer, and base R finishes, so types, NA and warnings are its own.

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
  whole <- name == "sum" && all(vapply(list(...), typeof, "") %in% whole_types)
  arguments <- c(parts, list(na.rm = na.rm))
  result <- as_users_call(do.call(name, arguments, quote = TRUE, envir = baseenv()))
  if (whole && !isTRUE(abs(result) > .Machine$integer.max)) as.integer(result) else result
}

whole_types <- c("integer", "logical", "NULL")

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

#' @export
mean.gpuArray <- function(x, trim = 0, na.rm = FALSE, ...) {
  route(
    list(x),
    if (isTRUE(trim == 0)) by_parts(cpp_mean, x, isTRUE(na.rm)) else trimmed_mean(x, trim, na.rm),
    mean(fetch(x), trim = trim, na.rm = na.rm, ...),
    wrap = FALSE, takes_complex = TRUE
  )
}

#' @export
anyNA.gpuArray <- function(x, recursive = FALSE) {
  route(list(x), if (is.complex(x)) any(is.na(x)) else is.na(cpp_extremes(x)[3]),
    anyNA(fetch(x), recursive),
    wrap = FALSE, takes_complex = TRUE
  )
}
