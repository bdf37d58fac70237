#' Random samples on the device
#'
#' [sample()] as a device vector. [set.seed()] reproduces it, although the values are not base R's.
#'
#' Without `prob` the sample is lazy and needs no memory, even without replacement:
#' `gpu_sample(1e12, 1e6)` costs only its million values. With `prob`, a sample with replacement
#' searches the cumulative weights, and one without is in the order of successive draws.
#'
#' @param x A vector to sample from, on the host or the device, or one number `n` for `1:n`.
#' @param size The number of draws. By default, the size of the population.
#' @param replace Whether an element can be drawn again.
#' @param prob Weights for the elements, on the host or the device. They need not add up to 1.
#' @returns A device vector, unless `x` is something that the device cannot hold, such as strings.
#' @seealso [gpu_runif()].
#' @examples
#' set.seed(1)
#' gpu_sample(10)
#' x <- gpu_rnorm(1e5)
#' bootstrap <- replicate(5, mean(gpu_sample(x, replace = TRUE)))
#' gpu_sample(c(10, 20, 30), 8, replace = TRUE, prob = c(1, 1, 6))
#' @export
gpu_sample <- function(x, size, replace = FALSE, prob = NULL) {
  counted <- length(x) == 1 && is.numeric(x) && isTRUE(fetch(x) >= 1 && is.finite(fetch(x)))
  population <- if (counted) check_sizes(x, "x", most = 2^52) else length(x)
  size <- if (missing(size)) population else check_sizes(size, "size", most = 2^52)
  replace <- check_flag(replace, "replace")
  if (size > population && (!replace || population == 0)) {
    abort("size", sprintf(
      "cannot take a sample of %.0f from a population of %.0f%s.", size, population,
      if (replace) "" else " when `replace` is FALSE"
    ))
  }
  drawn <- if (is.null(prob)) {
    sample_evenly(population, size, replace)
  } else {
    sample_weighted(check_weights(prob, population, if (replace) 1 else size), size, replace)
  }
  if (counted) drawn else elements_at(x, drawn)
}

sample_evenly <- function(population, size, replace) {
  type <- if (population > .Machine$integer.max) "double" else "integer"
  seed <- draw_seed()
  route(list(), cpp_sample(population, size, replace, seed, type),
    as_device_vector(cpp_sample_on_host(population, size, replace, seed), type),
    work = size, wrap = FALSE, weight = 40
  )
}

# Returns the weights as a device vector of doubles whose largest is 1, so that no sum overflows.
check_weights <- function(prob, population, fewest) {
  check_numbers(prob, "prob")
  if (length(prob) != population) {
    abort("shape", sprintf("`prob` has %.0f weights for %.0f elements.", length(prob), population))
  }
  prob <- with_attributes(gpuVector(prob, type = "double"))
  extent <- range(prob, 0)
  if (!all(is.finite(extent)) || extent[1] < 0) {
    abort("argument", "`prob` must be finite and not negative, with no NA.")
  }
  positive <- sum(prob > 0)
  if (positive < max(fewest, 1)) {
    abort("argument", sprintf("`prob` has %.0f positive weights, which is too few.", positive))
  }
  prob / extent[2]
}

sample_weighted <- function(weights, size, replace) {
  if (size == 0) {
    return(as_device_vector(numeric(), "integer"))
  }
  if (replace) {
    totals <- cumsum(weights)
    return(findInterval(gpu_runif(size, 0, totals[length(totals)]), totals, left.open = TRUE) + 1L)
  }
  # Sorting exponential draws divided by the weights gives the order of successive draws (Efraimidis
  # and Spirakis 2006). Taking logarithms keeps a tiny weight from overflowing like a zero one.
  first <- order(log(gpu_rexp(length(weights))) - log(weights))
  if (size == length(weights)) first else elements_at(first, seq_len(size))
}

elements_at <- function(x, where) {
  if (is_foreign(x) || !(is.numeric(x) || is.logical(x))) {
    return(x[fetch(where)])
  }
  if (length(where) == 1) {
    return(rewrap(x[fetch(where)], list(x)))
  }
  (if (is_gpu(x)) x else rewrap(x))[where]
}
