# Filters, correlograms and running medians. filter() and acf() are defined with their compiled
# forms.

define_core("stats", "cfilter", function(x, weights, sides, circular) {
  where_it_pays(x, weights, weight = 2, work = as.double(length(x)) * length(weights), device = {
    need_room(x, 2)
    ahead <- if (sides == 2) length(weights) %/% 2 else 0
    cpp_moving_sums(lift_doubles(x), lift_doubles(weights), ahead, circular)
  })
})

# `out` starts with the results from before the series, and the routine fills in the rest.
define_core("stats", "rfilter", function(x, weights, out) {
  order <- length(weights)
  where_it_pays(x, weights, weight = 5 + order, device = {
    need_room(x, 3)
    weights <- fetch(weights)
    before <- fetch(if (cpp_location(out) == "host") out[1:order] else lift(out)[1:order])
    if (!all(is.finite(c(weights, before)))) leave_to_host()
    c(rewrap(before), filter_recursively(lift_doubles(x), weights, rev(before)))
  })
})

# A missing value is its own result, and makes all the later ones NA.
filter_recursively <- function(x, weights, before) {
  if (all_finite(x)) {
    return(cpp_recursive_filter(x, weights, before))
  }
  first <- fetch(which.max(!is.finite(x)))
  # Versions of R differ on whether NaN stays NaN.
  gap <- as.vector(stats::filter(fetch(x[first]), 0, "recursive"))
  if (!is.na(gap)) decline("the series has an infinite value")
  head <- if (first > 1) cpp_recursive_filter(cpp_view(x, 0, first - 1, 1), weights, before)
  parts <- list(head, cpp_recycle(gap, 1), cpp_recycle(NA_real_, length(x) - first))
  do.call(c, Filter(length, parts))
}

# A covariance divides by the pairs that are present, and by as many more as its lag.
define_core("stats", "acf", function(x, most, correlates) {
  series <- ncol(x)
  where_it_pays(x, weight = 1.5, work = as.double(length(x)) * series * (most + 1), device = {
    need_room(x, 3)
    values <- lift_doubles(x)
    ends <- cpp_extremes(values)
    if (nrow(x) == 1 || any(abs(ends[1:2]) > 1e140)) leave_to_host()
    pairs <- nrow(x) - 0:most
    if (is.na(ends[3])) {
      pairs <- lagged_products(cpp_convert(!is.na(values), "double"), series, most)
      values[is.na(values)] <- 0
    }
    found <- lagged_products(values, series, most) / (pairs + 0:most)
    found[pairs == 0] <- NA
    if (correlates) {
      deviations <- sqrt(found[base::cbind(1, 1:series, 1:series)])
      found <- found / rep(base::outer(deviations, deviations), each = most + 1)
      found[] <- base::pmin(base::pmax(found, -1), 1)
    }
    found
  })
})

# Element [lag + 1, u, v] sums the products of column v with column u, `lag` places later.
lagged_products <- function(x, series, most) {
  rows <- length(x) / series
  columns <- lapply(seq_len(series) - 1, function(j) cpp_view(x, j * rows, rows, 1))
  sums <- lapply(columns, function(earlier) lapply(columns, cpp_lagged_products, earlier, most + 1))
  base::array(unlist(lapply(unlist(sums, recursive = FALSE), fetch)), c(most + 1, series, series))
}

define("runmed", "Series", "stats", via = "scope")

# `on_missing` counts along the choices of runmed()'s `na.action`.
define_core("stats", "runmed", function(x, algorithm, k, constant_ends, on_missing, prints) {
  if (!isTRUE(prints == 0) || !isTRUE(on_missing %in% 1:4) || !holds_numbers(x)) {
    return(NULL)
  }
  where_it_pays(x, weight = 70, needs_gpu = TRUE, device = {
    need_room(x, 6)
    values <- lift_doubles(x)
    medians <- function(values) cpp_running_median(values, k, constant_ends == 0)
    absent <- is.na(values)
    if (!has_missing(values)) {
      medians(values)
    } else if (on_missing <= 2) {
      # The B of ?runmed, which shows in the results where most of a window is missing.
      big <- if (on_missing == 1) 8.8888888888e300 else -8.8888888888e300
      found <- medians(ifelse(absent, ifelse(cumsum(absent) %% 2L == 1L, big, -big), values))
      ifelse(absent & abs(found) == abs(big), values, found)
    } else {
      if (on_missing == 4 || sum(!absent) < k) leave_to_host()
      values[!absent] <- medians(values[!absent])
      values
    }
  })
})

define("smoothEnds", NULL, "stats", via = "scope", scoped = quote(smooth_ends(y, k)))

# The original reads and changes only k values at each end, so it gets just those.
smooth_ends <- function(y, k) {
  is_width <- is.numeric(k) && length(k) == 1 && isTRUE(k >= 3 && k %% 2 == 1)
  waits <- is.numeric(y) && !is_foreign(y) && cpp_location(y) != "host"
  if (is_width && waits && 2 * k < length(y)) {
    ends <- c(seq_len(k), length(y) - k + seq_len(k))
    values <- lift(y)
    values[ends] <- stats::smoothEnds(fetch(values[ends]), k)
    unwrap(values)
  }
}
