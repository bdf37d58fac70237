# Autoregressions in compiled functions, after Brockwell and Davis, Time Series: Theory and Methods.

define("arima.sim", "Random numbers", "stats", compiled = function(model, n, ...) {
  simulated_series(model, n, ...)
})

# In R, the series comes from stats' function and the call's own stream.
simulated_series <- function(model, n, rand.gen = twin_generators$rnorm, ...) {
  list(model, n, rand.gen, ...)
  stats::arima.sim(model, n, rand.gen, ...)
}

define_helper("simulated_series", function(model, n, rand.gen = rnorm, innov = rand.gen(n, ...),
                                            n.start = NA, start.innov, ...) {
  ar <- as.double(model$ar)
  ma <- as.double(model$ma)
  order <- if (is.null(model$order)) c(length(ar), 0, length(ma)) else model$order
  stopifnot(
    "`order` does not fit the model" = length(order) == 3 && order[[1]] == length(ar) &&
      order[[3]] == length(ma) && order[[2]] >= 0 && order[[2]] == floor(order[[2]]),
    "`n` is not a positive whole number" = n > 0 & n == floor(n)
  )
  settling <- if (length(ar) > 0) ceiling(6 / log(least_root(ar))) else 0
  before <- if (is.na(n.start)) length(ar) + length(ma) + settling else n.start
  stopifnot("the burn-in is too short" = before >= length(ar) + length(ma))
  first <- if (missing(start.innov)) rand.gen(before, ...) else start.innov
  stopifnot("there are too few innovations" = length(first) >= before & length(innov) >= n)
  x <- as.double(c(first[seq_len(before)], innov[seq_len(n)]))
  if (length(ma) > 0) x <- ifelse(seq_along(x) > length(ma), moving_sums(x, c(1, ma), 1, FALSE), 0)
  if (length(ar) > 0) x <- autoregression(x, ar, 0 * ar)
  x <- x[before + seq_len(n)]
  for (turn in seq_len(if (is.null(model$order)) 0 else order[[2]])) x <- cumsum(c(0, x))
  ts(x)
})

# The least modulus of a root of 1 - ar[1] z - ..., by bisection. The roots are all beyond r if the
# model scaled by r has partial correlations below 1.
define_helper("least_root", function(ar) {
  is_beyond <- function(r) {
    a <- ar * r^seq_along(ar)
    for (k in rev(seq_along(ar))) {
      last <- a[[k]]
      if (!isTRUE(abs(last) < 1)) {
        return(FALSE)
      }
      earlier <- seq_along(ar) < k
      a <- earlier * (a + last * a[pmax(k - seq_along(ar), 1L)]) / (1 - last^2)
    }
    TRUE
  }
  stopifnot("the model is not clearly stationary" = any(ar != 0) && is_beyond(1 + 1e-6))
  low <- 0
  high <- 1
  for (turn in 1:52) {
    middle <- (low + high) / 2
    if (is_beyond(1 / middle)) high <- middle else low <- middle
  }
  1 / high
})

define_helper("correlations_of", function(x, lags) {
  stopifnot("there are too many lags" = lags >= 1 & lags < length(x))
  as.vector(acf(x, lags, plot = FALSE)$acf)[-1]
})

# The recursion of Durbin and Levinson for correlations `r`. It gives the coefficients of the last
# order, and each order's last one.
define_helper("levinson", function(r) {
  a <- partial <- 0 * r
  left <- 1
  for (k in seq_along(r)) {
    back <- pmax(k - seq_along(r), 1L)
    last <- (r[[k]] - sum(a * r[back])) / left
    a <- (seq_along(r) < k) * (a - last * a[back])
    partial[k] <- a[k] <- last
    left <- left * (1 - last^2)
  }
  list(coefficients = a, partial = partial)
})

define_helper("usual_lags", function(x, lags) {
  if (is.null(lags)) min(floor(10 * log10(length(x))), length(x) - 1) else lags
})

define("pacf", "Series", "stats", compiled = function(x, lag.max = NULL, plot = TRUE) {
  if (plot) stop("the device cannot plot", cure = "set `plot = FALSE`")
  partial <- levinson(correlations_of(x, usual_lags(x, lag.max)))$partial
  shape <- c(length(partial), 1L, 1L)
  structure(class = "acf", .lazy_list(
    acf = array(partial, shape), type = "partial", n.used = length(x),
    lag = array(seq_along(partial) / frequency(x), shape), series = not_computed(), snames = NULL
  ))
})

define(c("ar", "ar.yw"), "Series", "stats",
  compiled = function(x, aic = TRUE, order.max = NULL, method = "yule-walker") {
    if (method != "yule-walker" && method != "yw") stop("only the Yule-Walker method compiles")
    n <- length(x)
    r <- correlations_of(x, usual_lags(x, order.max))
    partial <- levinson(r)$partial
    variances <- mean((x - mean(x))^2) * cumprod(c(1, 1 - partial^2))
    criteria <- n * log(variances) + 2 * seq_along(variances)
    order <- if (aic) which.min(criteria) - 1L else if (is.null(order.max)) length(r) else order.max
    structure(class = "ar", .lazy_list(
      order = order, ar = levinson(r[seq_len(order)])$coefficients,
      var.pred = variances[[order + 1]] * n / (n - order - 1), x.mean = mean(x),
      aic = .with_some_names(criteria - min(criteria)), n.used = n, n.obs = n,
      order.max = not_computed(), partialacf = array(partial, c(length(r), 1L, 1L)),
      resid = not_computed(), method = "Yule-Walker", series = not_computed(),
      frequency = frequency(x), call = not_computed(), asy.var.coef = not_computed()
    ))
  }
)

define("Box.test", "Tests", "stats",
  compiled = function(x, lag = 1, type = c("Box-Pierce", "Ljung-Box"), fitdf = 0) {
    r <- correlations_of(x, lag)
    n <- length(x)
    weights <- if (match.arg(type) == "Ljung-Box") (n + 2) / (n - seq_along(r)) else 1
    chi_squared_test(c("X-squared" = n * sum(weights * r^2)), lag - fitdf)
  }
)
