# Medians, quantiles and the summaries built on them. The device selects a few order statistics.

# Sorts x just enough for the quantiles `probs`. Gives the `count` of present values, and `at()`,
# which fetches the order statistics next to those quantiles.
select_near <- function(x, probs) {
  if (length(x) == 0) {
    return(list(count = 0, at = function(places) as.vector(fetch(x))[places]))
  }
  selected <- cpp_select_quantiles(x, 0, probs)
  list(
    count = length(x) - selected$absent,
    at = function(places) fetch(cpp_values_at(selected$values, places))
  )
}

#' @importFrom stats median
#' @export
median.gpuArray <- function(x, na.rm = FALSE, ...) {
  route(list(x), host = stats::median(fetch(x), na.rm, ...), wrap = FALSE, weight = 20, device = {
    middle <- middle_values(x, check_flag(na.rm, "na.rm"))
    if (length(middle) == 1) middle else mean(middle)
  })
}

# The one or two values in the middle, or NA.
middle_values <- function(x, na.rm) {
  middle <- cpp_middle(x, na.rm)
  if (length(middle) == 0) middle[1] else middle
}

#' @importFrom stats quantile
#' @export
quantile.gpuArray <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7,
                              ...) {
  probs <- fetch(probs)
  in_base_r <- function(x) stats::quantile(x, probs, na.rm, names, type, ...)
  route(list(x), host = in_base_r(fetch(x)), wrap = FALSE, weight = 25, device = {
    if (!is.numeric(type) || length(type) != 1 || !type %in% 1:9) {
      abort("argument", "`type` must be one of 1 to 9, not ", describe_value(type), ".")
    }
    # Base R checks the arguments, and gives the names and the results for missing `probs`.
    result <- as_users_call(in_base_r(vector(typeof(x), 1)))
    known <- !is.na(probs)
    p <- base::pmin(base::pmax(as.double(probs[known]), 0), 1)
    selected <- select_near(x, p)
    if (selected$count < length(x) && !na.rm) as_users_call(in_base_r(NA))
    if (selected$count == 0) {
      result <- in_base_r(vector(typeof(x)))
    } else if (any(known)) {
      result[known] <- interpolate(selected, quantile_places(p, selected$count, type))
    }
    result
  })
}

# Each quantile is the order statistic `j` and a part `h` of the way to the next, by the definitions
# of Hyndman and Fan (1996).
quantile_places <- function(p, count, type) {
  if (type <= 3) {
    place <- count * p - if (type == 3) 0.5 else 0
    j <- floor(place)
    beyond <- place > j
    h <- switch(type,
      beyond,
      (beyond + 1) / 2,
      place != j | j %% 2 == 1
    )
  } else if (type == 7) {
    place <- 1 + (count - 1) * p
    j <- floor(place)
    h <- place - j
  } else {
    alpha <- c(0, 1 / 2, 0, 1, 1 / 3, 3 / 8)[type - 3]
    place <- alpha + p * (count + 1 - alpha - if (type == 4) 1 else alpha)
    fuzz <- 4 * .Machine$double.eps
    j <- floor(place + fuzz)
    h <- (place - j) * (abs(place - j) >= fuzz)
  }
  list(j = j, h = h)
}

interpolate <- function(selected, places) {
  h <- places$h
  pairs <- selected$at(base::pmin(base::pmax(c(places$j, places$j + 1), 1), selected$count))
  low <- pairs[seq_along(h)]
  high <- pairs[-seq_along(h)]
  result <- base::ifelse(h == 1, high, low)
  between <- h > 0 & h < 1 & low != high
  if (any(between)) result[between] <- ((1 - h) * low + h * high)[between]
  result
}

IQR <- mask("IQR", on = "x", home = "stats", function(x, na.rm = FALSE, type = 7, ...) {
  diff(as.double(stats::quantile(x, c(0.25, 0.75), na.rm = na.rm, names = FALSE, type = type)))
})

mad <- mask("mad", on = "x", home = "stats", function(x, center, constant = 1.4826, na.rm = FALSE,
                                                      low = FALSE, high = FALSE, ...) {
  in_base_r <- function(x, ...) {
    stats::mad(x, ..., constant = constant, na.rm = na.rm, low = low, high = high)
  }
  given <- if (!missing(center)) list(center)
  operands <- c(list(x), given)
  route(operands, host = do.call(in_base_r, fetch_all(operands)), wrap = FALSE, weight = 40, {
    x <- with_attributes(x)
    # Deviations that are missing only because of the centre, as in Inf - Inf, are never removed.
    if (check_flag(na.rm, "na.rm") && anyNA(x)) x <- keep_where(x, !is.na(x))
    center <- if (is.null(given)) stats::median(x) else center
    middle <- middle_values(abs(x - center), FALSE)
    na.rm <- FALSE
    as_users_call(in_base_r(middle, 0L))
  })
})

trimmed_mean <- function(x, trim, na.rm) {
  na.rm <- isTRUE(na.rm)
  as_users_call(mean(vector(typeof(x), 1), trim = trim))
  if (trim < 0) {
    return(mean(x, na.rm = na.rm))
  }
  selected <- select_near(x, c(min(trim, 0.5), max(1 - trim, 0.5)))
  count <- selected$count
  if (count < length(x) && !na.rm) {
    return(NA_real_)
  }
  if (count == 0) {
    return(NaN)
  }
  if (trim >= 0.5) {
    return(stats::median(selected$at(((count + 1) %/% 2):(count %/% 2 + 1))))
  }
  cut <- floor(count * trim)
  ends <- selected$at(c(cut + 1, count - cut))
  if (ends[1] == ends[2] || any(is.infinite(ends))) {
    return(mean(ends))
  }
  # The kept values are those strictly between the ends, and some copies of each end.
  copies <- c(sum(x <= ends[1], na.rm = TRUE), sum(x >= ends[2], na.rm = TRUE)) - cut
  inner <- count - 2 * cut - sum(copies)
  between <- map_operation("ifelse", x > ends[1] & x < ends[2], x, NA)
  parts <- c(ends, if (inner > 0) cpp_mean(between, TRUE) else 0)
  sum(parts * (c(copies, inner) / (count - 2 * cut)))
}
