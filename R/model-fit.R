# Least squares, influence and the logit link, for the C routines of these names.

# The routine behind lm.fit(), lm.wfit(), glm.fit(), .lm.fit() and lsfit().
define_routine("Cdqrls", function(x, y, tol, check) {
  suits <- is.matrix(x) && length(x) > 0 && length(y) > 0 && NROW(y) == nrow(x)
  if (!suits || !is.numeric(tol) || !isTRUE(tol >= 0)) stay()
  route_routine(list(x, y), weight = 5 + ncol(x), {
    fit <- cpp_least_squares(lift_values(x), lift_values(y), nrow(x), tol)
    if (is.null(fit)) stay()
    if (length(y) > nrow(x)) dim(fit$coefficients) <- c(ncol(x), length(y) / nrow(x))
    fit$qr <- with_attributes_of(fit$qr, x)
    fit$residuals <- with_attributes_of(fit$residuals, y)
    fit$effects <- with_attributes_of(fit$effects, y)
    c(fit, list(tol = as.double(tol), pivoted = base::is.unsorted(fit$pivot)))
  })
})

# Leverages, and the residual standard deviation without each case (Belsley, Kuh and Welsch 1980).
define_routine("influence", function(qr, e, tol) {
  rows <- NROW(qr$qr)
  if (!isTRUE(qr$rank > 0) || !is.double(e) || NROW(e) != rows) stay()
  route_routine(list(qr$qr), weight = 5 + qr$rank, {
    qr$qr <- with_attributes(lift_values(qr$qr), dim = dim(qr$qr))
    check_decomposition(qr)
    start <- cpp_extend_identity(NULL, 0, rows, qr$rank, "double")
    q <- cpp_qr_apply("Q", qr$qr, rows, qr$qraux, qr$rank, qr$pivot, start)
    hat <- cpp_reduce("sum", q * q, rows, TRUE, FALSE)
    hat <- either(hat >= 1 - tol, 1, hat)
    squares <- lift_values(e)^2
    sizes <- c(rows, NCOL(e))
    totals <- cpp_view(cpp_reduce("sum", squares, rows, FALSE, FALSE), 0, sizes, c(0, 1))
    without <- totals - either(hat < 1, squares / (1 - hat), 0)
    sigma <- suppressWarnings(sqrt(without / (rows - qr$rank - 1)))
    list(hat = hat, sigma = with_attributes(sigma, dim = sizes), wt.res = e)
  })
})

# An element-wise routine. `f` gets device vectors. The result has the first one's attributes.
define_map_routine <- function(name, f) {
  define_routine(name, function(x, ...) {
    if (!all(lengths(list(...)) %in% c(1, length(x)))) stay()
    route_routine(list(x, ...), weight = 15, dense = FALSE, {
      with_attributes_of(suppressWarnings(do.call(f, lapply(list(x, ...), lift_values))), x)
    })
  })
}

# Beyond this, R holds the odds of the logit link at the machine's epsilon or its reciprocal.
logit_limit <- 30

define_map_routine("logit_link", function(mu) {
  if (any_true(mu < 0 | mu > 1)) stay() else log(mu / (1 - mu))
})

define_map_routine("logit_linkinv", function(eta) {
  least <- .Machine$double.eps
  odds <- either(eta < -logit_limit, least, either(eta > logit_limit, 1 / least, exp(eta)))
  odds / (1 + odds)
})

define_map_routine("logit_mu_eta", function(eta) {
  odds <- exp(eta)
  either(abs(eta) > logit_limit, .Machine$double.eps, odds / (1 + odds)^2)
})

define_map_routine("binomial_dev_resids", function(y, mu, weights) {
  y_log_ratio <- function(y, mu) either(y == 0, 0, y * log(y / mu))
  2 * weights * (y_log_ratio(y, mu) + y_log_ratio(1 - y, 1 - mu))
})
