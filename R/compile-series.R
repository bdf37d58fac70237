# Compiled forms for series and curves: linear filters, interpolation and correlograms.

define("filter", "Series", "stats",
  via = "scope", scoped = quote(series_as_doubles(x)), forces = c("method", "x"),
  compiled = function(x, filter, method = c("convolution", "recursive"), sides = 2L,
                      circular = FALSE, init = NULL) {
    if (is.matrix(x)) stop("`x` is a matrix", cure = "filter each column by itself")
    values <- as.double(x)
    weights <- as.double(filter)
    stopifnot(
      "the series or the filter is empty" = length(values) > 0 && length(weights) > 0,
      "the filter has missing values" = !anyNA(weights)
    )
    filtered <- switch(match.arg(method),
      convolution = moving_sums(values, weights, sides, circular),
      recursive = autoregression(values, weights, if (is.null(init)) 0 * weights else init)
    )
    structure(filtered, tsp = if (is.ts(x)) tsp(x) else c(1, length(values), 1), class = "ts")
  }
)

define_helper("moving_sums", function(x, weights, sides, circular) {
  n <- length(x)
  stopifnot(
    "the filter is longer than the series" = length(weights) <= n,
    "`sides` is not 1 or 2" = sides == 1 || sides == 2
  )
  ahead <- if (sides == 2) length(weights) %/% 2L else 0L
  vapply(seq_along(x), function(i) {
    total <- 0
    for (j in seq_along(weights)) {
      k <- i + ahead + 1L - j
      if (circular) k <- (k - 1L) %% n + 1L
      value <- if (k >= 1L) x[k] else NA_real_
      total <- if (is.na(value)) NA_real_ else total + weights[j] * value
    }
    total
  }, 0)
})

# `before` has the values before the start, latest first.
define_helper("autoregression", function(x, weights, before) {
  stopifnot("`init` is not as long as the filter" = length(before) == length(weights))
  for (i in seq_along(x)) {
    total <- x[i]
    for (j in seq_along(weights)) {
      value <- if (j < i) x[i - j] else as.double(before)[j - i + 1L]
      total <- if (is.na(value)) NA_real_ else total + value * weights[j]
    }
    x[i] <- total
  }
  x
})

# The points of a curve by increasing x. `ties` is NULL where the user has not given it.
define_helper("curve_points", function(x, y, ties) {
  if (is.null(y)) {
    if (is.list(x) && !is.null(x$y)) {
      return(curve_points(x$x, x$y, ties))
    }
    if (is.matrix(x) || is.list(x) || is.ts(x)) stop("`y` is not given", cure = "give `x` and `y`")
    return(curve_points(seq_along(x), x, ties))
  }
  stopifnot(
    "`x` and `y` differ in length" = length(x) == length(y),
    "there are fewer than two points" = length(x) >= 2,
    "a point is missing or infinite" = all(is.finite(x)) && all(is.finite(y))
  )
  ascending <- seq_along(x)
  if (is.unsorted(x, strictly = TRUE)) ascending <- order(x)
  knots <- as.double(x)[ascending]
  heights <- as.double(y)[ascending]
  if (.usually(!is.unsorted(knots, strictly = TRUE))) {
    return(list(x = knots, y = heights))
  }
  distinct <- unique(knots)
  if (length(distinct) < length(knots) && is.null(ties)) warning("`x` has ties")
  stopifnot("there are fewer than two points" = length(distinct) >= 2)
  if (!is.null(ties) && !is.function(ties)) {
    stopifnot("`x` has ties" = length(distinct) == length(knots))
  }
  combined <- if (is.function(ties)) ties else mean
  list(x = distinct, y = vapply(distinct, function(at) combined(heights[knots == at]), 0))
})

# The last of knots 1 to `last` that is not above `at`, or else 1.
define_helper("knot_below", function(knots, at, last) {
  low <- 1L
  high <- last + 1L
  while (high - low > 1L) {
    middle <- (low + high) %/% 2L
    if (at < knots[middle]) high <- middle else low <- middle
  }
  low
})

define_helper("interpolated", function(knots, heights, v, is_linear, left, right, f) {
  n <- length(knots)
  vapply(as.double(v), FUN.VALUE = 0, function(at) {
    if (is.na(at)) {
      return(at)
    }
    i <- knot_below(knots, at, n)
    if (at < knots[1] || at > knots[n]) {
      as.double(if (at < knots[1]) left else right)
    } else if (at == knots[i]) {
      heights[i]
    } else if (is_linear) {
      heights[i] + (heights[i + 1L] - heights[i]) * ((at - knots[i]) / (knots[i + 1L] - knots[i]))
    } else {
      heights[i] * (1 - f) + heights[i + 1L] * f
    }
  })
})

define("approxfun", "Series", "stats",
  via = "scope", forces = c("rule", "y", "x"),
  compiled = function(x, y = NULL, method = "linear", yleft, yright, rule = 1, f = 0, ties = NULL) {
    points <- curve_points(x, y, ties)
    knots <- points$x
    heights <- points$y
    n <- length(knots)
    is_linear <- match.arg(method, c("linear", "constant")) == "linear"
    stopifnot(
      "`rule` has over two elements" = length(rule) == 1 || length(rule) == 2,
      "`f` is not between 0 and 1" = f >= 0 && f <= 1
    )
    left <- if (!missing(yleft)) yleft else if (rule[1] == 1) NA_real_ else heights[1]
    right <- if (!missing(yright)) yright else if (rule[length(rule)] == 1) NA_real_ else heights[n]
    function(v) interpolated(knots, heights, v, is_linear, left, right, f)
  }
)

# What a function that approxfun() or ecdf() made in R calls.
define(".approxfun", NULL, "stats",
  compiled = function(x, y, v, method, yleft, yright, f, na.rm) {
    values <- interpolated(x, y, v, method == 1, yleft, yright, f)
    stopifnot("a point is missing or infinite" = na.rm && !any(is.nan(values) & !is.na(v)))
    values
  }
)

define("approx", "Series", "stats",
  via = "scope", forces = c("rule", "y", "x", "yleft", "yright", "f", "xout"),
  compiled = function(x, y = NULL, xout, method = "linear", n = 50, yleft, yright, rule = 1, f = 0,
                      ties = NULL) {
    curve <- approxfun(x, y, method, yleft, yright, rule, f, ties)
    if (missing(xout)) {
      ends <- range(curve_points(x, y, mean)$x)
      xout <- seq(ends[1], ends[2], length.out = n)
      if (all(xout == floor(xout) & abs(xout) < 0x1p31)) xout <- as.integer(xout)
    }
    list(x = xout, y = curve(xout))
  }
)

# Half the second derivative of a cubic spline at each knot, from a tridiagonal system: Forsythe,
# Malcolm and Moler (1977), Computer Methods for Mathematical Computations, 4. Their spline takes
# its third derivative at each end from the cubic through the four points there.
define_helper("spline_curvatures", function(x, y, is_natural) {
  n <- length(x)
  gap <- function(i) x[i + 1L] - x[i]
  slope <- function(i) (y[i + 1L] - y[i]) / gap(i)
  second <- function(i) (slope(i + 1L) - slope(i)) / (x[i + 2L] - x[i])
  third <- function(i) (second(i + 1L) - second(i)) / (x[i + 3L] - x[i])
  pivots <- sides <- 0 * x
  if (n == 2) {
    return(sides)
  }
  first <- 1L + is_natural
  last <- n - is_natural
  for (i in first:last) {
    if (i == 1L || i == n) {
      end <- min(i, n - 1L)
      pivots[i] <- -gap(end)
      if (n > 3) sides[i] <- (if (i == 1L) 1 else -1) * third(max(end - 2L, 1L)) * gap(end)^2
    } else {
      pivots[i] <- 2 * (gap(i - 1L) + gap(i))
      sides[i] <- slope(i) - slope(i - 1L)
    }
    if (i > first) {
      ratio <- gap(i - 1L) / pivots[i - 1L]
      pivots[i] <- pivots[i] - ratio * gap(i - 1L)
      sides[i] <- sides[i] - ratio * sides[i - 1L]
    }
  }
  for (i in last:first) {
    sides[i] <- (sides[i] - if (i < n) gap(i) * sides[i + 1L] else 0) / pivots[i]
  }
  3 * sides
})

define("splinefun", "Series", "stats",
  forces = c("y", "x"),
  compiled = function(x, y = NULL, method = c("fmm", "periodic", "natural", "monoH.FC", "hyman"),
                      ties = NULL) {
    is_natural <- switch(match.arg(method),
      fmm = FALSE,
      natural = TRUE,
      stop("this `method` is not supported", cure = 'use "fmm" or "natural"')
    )
    points <- curve_points(x, y, ties)
    knots <- points$x
    heights <- points$y
    n <- length(knots)
    curvatures <- spline_curvatures(knots, heights, is_natural)
    derivative_at <- function(at, order) {
      stopifnot("a point is missing or infinite" = is.finite(at))
      i <- knot_below(knots, at, n - 1L)
      gap <- knots[i + 1L] - knots[i]
      slope <- (heights[i + 1L] - heights[i]) / gap
      # The piece is expanded about its nearer end only beyond the last knot.
      is_past <- at > knots[n]
      k <- i + is_past
      bend <- gap * (curvatures[i] + curvatures[i + 1L] + curvatures[k]) / 3
      linear <- if (is_past) slope + bend else slope - bend
      is_straight <- is_natural && (is_past || at < knots[1])
      cubic <- if (is_straight) 0 else (curvatures[i + 1L] - curvatures[i]) / (3 * gap)
      t <- at - knots[k]
      switch(order + 1,
        heights[k] + t * (linear + t * (curvatures[k] + t * cubic)),
        linear + t * (2 * curvatures[k] + 3 * t * cubic),
        2 * curvatures[k] + 6 * t * cubic
      )
    }
    function(x, deriv = 0L) vapply(as.double(x), derivative_at, 0, deriv)
  }
)

define("spline", "Series", "stats",
  forces = c("y", "x", "xout"),
  compiled = function(x, y = NULL, n = 3 * length(x), method = "fmm",
                      xmin = if (is.null(y)) 1 else min(x),
                      xmax = if (is.null(y)) length(x) else max(x), xout, ties = NULL) {
    if (is.list(x)) stop("`y` is not given", cure = "give `x` and `y`")
    curve <- splinefun(x, y, match.arg(method, c("periodic", "natural", "fmm", "hyman")), ties)
    if (missing(xout) && missing(n)) stopifnot("`x` has ties" = is.null(y) || !anyDuplicated(x))
    if (missing(xout)) xout <- seq(as.double(xmin), xmax, length.out = n)
    list(x = as.double(xout), y = curve(xout))
  }
)

define("ecdf", "Series", "stats", compiled = function(x) {
  values <- as.double(x)
  count <- sum(!is.na(values))
  stopifnot("there are no values" = count > 0)
  share <- function(at) if (is.na(at)) at else sum(values <= at, na.rm = TRUE) / count
  function(v) vapply(as.double(v), share, 0)
})

define("acf", "Series", "stats",
  via = "scope", scoped = quote(drop_series_times(x)),
  compiled = function(x, lag.max = NULL, type = c("correlation", "covariance", "partial"),
                      plot = TRUE) {
    type <- match.arg(type)
    if (plot) stop("the device cannot plot", cure = "set `plot = FALSE`")
    if (is.matrix(x) || type == "partial") stop("only the correlations of one series compile")
    n <- length(x)
    centred <- as.double(x) - mean(x)
    most <- min(if (is.null(lag.max)) floor(10 * log10(n)) else lag.max, n - 1L)
    stopifnot(
      "the series is constant, or has missing values" = sum(centred^2) > 0 & !anyNA(centred),
      "`lag.max` is negative" = most >= 0
    )
    lags <- 0:most
    covariance <- function(k) sum(centred[k + seq_len(n - k)] * centred[seq_len(n - k)]) / n
    found <- vapply(lags, covariance, 0)
    if (type == "correlation") found <- found / found[1]
    shape <- c(length(lags), 1L, 1L)
    fields <- .lazy_list(
      acf = array(found, shape), type = type, n.used = n, lag = array(lags / frequency(x), shape),
      series = stop("the name of the series is not kept"), snames = NULL
    )
    structure(fields, class = "acf")
  }
)
