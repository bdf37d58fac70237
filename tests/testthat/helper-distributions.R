# The parameters of each row of the operation table.
family_parameters <- list(
  norm = c("mean", "sd"), lnorm = c("meanlog", "sdlog"), unif = c("min", "max"), exp = "rate",
  logis = c("location", "scale"), cauchy = c("location", "scale"), weibull = c("shape", "scale"),
  gamma = c("shape", "rate"), chisq = "df", beta = c("shape1", "shape2"), t = "df",
  f = c("df1", "df2"), binom = c("size", "prob"), pois = "lambda", geom = "prob",
  nbinom = c("size", "prob"), nbinom_mu = c("size", "mu")
)
discrete_families <- c("binom", "pois", "geom", "nbinom", "nbinom_mu")

# The largest relative error allowed, before scaling by the condition number.
error_allowed <- function(kind, family) {
  closed_forms <- c("lnorm", "unif", "exp", "logis", "cauchy", "weibull")
  if (kind == "q" && family %in% discrete_families) {
    return(0)
  }
  if (family == "norm") 1e-14 else if (kind == "d" || family %in% closed_forms) 1e-12 else 1e-10
}

# `cases` has the columns x, a and b. The flags go in as arrays, so that a function's every case
# shares one kernel.
family_on_device <- function(kind, family, cases, x = cases$x, lower = TRUE, log = FALSE) {
  parameters <- cases[c("a", "b")[seq_along(family_parameters[[family]])]]
  operands <- c(list(x), parameters, if (kind != "d") list(lower), list(log))
  operands <- lapply(operands, function(values) as.double(rep_len(values, nrow(cases))))
  fetch(cpp_map(paste0(kind, family), operands, integer(), FALSE))
}

family_in_stats <- function(kind, family, cases, x = cases$x, lower = TRUE, log = FALSE) {
  names <- family_parameters[[family]]
  parameters <- stats::setNames(cases[c("a", "b")[seq_along(names)]], names)
  flags <- if (kind == "d") list(log = log) else list(lower.tail = lower, log.p = log)
  f <- getExportedValue("stats", paste0(kind, sub("_mu", "", family)))
  suppressWarnings(do.call(f, c(list(x), parameters, flags)))
}

relative_error <- function(got, want) {
  error <- abs(got - want) / pmax(abs(want), .Machine$double.xmin)
  error[is.na(error)] <- Inf
  error[which(got == want)] <- 0
  error
}

# One family's worst relative errors against rows of reference/distributions.csv, over both tails
# and both scales. Condition numbers above `large` divide the error by their excess.
reference_errors <- function(cases, large) {
  family <- cases$family[1]
  worst <- function(kind, want, condition, ..., where = TRUE) {
    error <- relative_error(family_on_device(kind, family, cases, ...), want)
    max((error / pmax(1, condition / large))[where])
  }
  tail <- cases$tail
  log_tail <- cases$log_tail
  lower <- cases$lower
  spread <- cases$tail_condition
  # The error of a quantile, for each unit of error in the logarithm of its tail.
  leverage <- exp(log_tail - cases$log_density) / abs(cases$x)
  if (family %in% discrete_families) leverage <- 0
  normal <- tail > .Machine$double.xmin
  c(
    d = max(
      worst("d", cases$density, cases$condition),
      worst("d", cases$log_density, (1 + cases$condition) / abs(cases$log_density), log = TRUE)
    ),
    p = max(
      worst("p", tail, spread, lower = lower),
      worst("p", 1 - tail, spread * tail, lower = !lower),
      worst("p", log_tail, spread / -log_tail, lower = lower, log = TRUE),
      worst("p", log1p(-tail), spread, lower = !lower, log = TRUE)
    ),
    q = max(
      worst("q", cases$x, (spread - log_tail) * leverage, x = log_tail, lower = lower, log = TRUE),
      worst("q", cases$x, (spread + 1) * leverage, x = tail, lower = lower, where = normal),
      worst("q", cases$x, (spread + 1) * leverage,
        x = log1p(-tail), lower = !lower, log = TRUE, where = normal
      )
    )
  )
}
