# The tests that every family of distributions gets.

log_uniform <- function(n, low, high) 10^runif(n, log10(low), log10(high))

random_parameters <- function(family, n, low = 1e-3, high = 1e6) {
  a <- log_uniform(n, low, high)
  b <- log_uniform(n, low, high)
  prob <- ifelse(runif(n) < 0.5, runif(n, 0.001, 0.98), log_uniform(n, 1e-3, 0.98))
  as.data.frame(switch(family,
    norm = ,
    logis = ,
    cauchy = list(a = a * rnorm(n), b = b),
    lnorm = list(a = log(a), b = 2 * prob),
    unif = list(a = -a, b = b),
    binom = list(a = ceiling(a), b = prob),
    geom = list(a = prob, b = b),
    nbinom = list(a = a, b = prob),
    # stats' search for a quantile takes minutes when the mean is far above the size.
    nbinom_mu = list(a = a, b = pmin(b, 1e3 * a)),
    list(a = a, b = b)
  ))
}

# The sum of |d log(f) / d log(input)| over the real-valued inputs, by differences of stats.
condition_in_stats <- function(kind, family, cases, ...) {
  counts <- c(if (kind != "q" && family %in% discrete_families) "x", if (family == "binom") "a")
  value <- family_in_stats(kind, family, cases, ...)
  changes <- lapply(setdiff(c("x", "a", "b"), counts), function(input) {
    cases[[input]] <- cases[[input]] * (1 - 1e-9)
    relative_error(family_in_stats(kind, family, cases, ...), value) / 1e-9
  })
  Reduce(`+`, changes)
}

expect_close_to_stats <- function(kind, family, cases, ..., allowed = error_allowed(kind, family)) {
  want <- family_in_stats(kind, family, cases, ...)
  error <- relative_error(family_on_device(kind, family, cases, ...), want)
  if (allowed > 0) error <- error / pmax(1, condition_in_stats(kind, family, cases, ...) / 10)
  i <- which.max(error)
  expect(error[i] <= allowed, sprintf(
    "%s%s(%s) is off by %.2g", kind, family, toString(c(cases[i, ], list(...))), error[i]
  ))
}

# Where stats 4.2 breaks its own conventions, or gives NaN although the limit exists.
stats_is_irregular <- function(name, x, a, b) {
  irregular <- switch(name,
    pexp = ,
    qexp = a == -Inf,
    dweibull = a == Inf | b == Inf,
    pgamma = ,
    pchisq = ,
    dnbinom = ,
    qnbinom = a == Inf,
    qbeta = a == 0 & b == 0,
    df = x == Inf,
    dnbinom_mu = a == 0 & b == 0,
    FALSE
  )
  irregular %in% TRUE
}

test_family <- function(family) {
  test_that(paste(family, "agrees with mpmath, far into the tails"), {
    skip_without_device()
    reference <- utils::read.csv(test_path("reference", "distributions.csv"))
    errors <- reference_errors(reference[reference$family == family, ], large = 10)
    for (kind in names(errors)) {
      expect_lte(errors[[kind]], error_allowed(kind, family), label = kind)
    }
  })

  test_that(paste(family, "agrees with stats over random parameters"), {
    skip_without_device()
    withr::local_seed(1)
    n <- 600
    for (lower in c(TRUE, FALSE)) {
      cases <- random_parameters(family, n)
      cases$x <- ifelse(runif(n) < 0.5, runif(n), log_uniform(n, 1e-300, 1))
      points <- transform(cases, x = family_in_stats("q", family, cases, lower = lower))
      back <- family_in_stats("p", family, points, lower = lower)
      usable <- (abs(points$x) < 1e150 & back > 1e-305) %in% TRUE
      if (!family %in% discrete_families) {
        usable <- usable & abs(points$x) > 1e-300 & relative_error(back, cases$x) < 1e-11
      }
      expect_gt(sum(usable), n / 10)
      # stats 4.2 is itself off by up to 1e-9 here, as the mpmath values show.
      density_allowed <- if (family %in% c("f", "nbinom_mu")) 1e-8 else error_allowed("d", family)
      for (log in c(FALSE, TRUE)) {
        expect_close_to_stats("d", family, points[usable, ], log = log, allowed = density_allowed)
        expect_close_to_stats(
          "p", family, points[usable & back > 1e-200, ], lower = lower, log = log
        )
      }
      expect_close_to_stats("q", family, cases[usable, ], lower = lower)
    }
  })

  test_that(paste(family, "treats boundaries, invalid parameters and NA as stats does"), {
    skip_without_device()
    values <- c(-Inf, -1, 0, 0.3, 1, 2, 2.5, Inf, NA, NaN)
    second <- if (length(family_parameters[[family]]) == 2) values else 1
    grid <- expand.grid(x = c(values, 0.5, -0.5), a = values, b = second)
    for (kind in c("d", "p", "q")) {
      cases <- grid[!stats_is_irregular(paste0(kind, family), grid$x, grid$a, grid$b), ]
      for (lower in c(TRUE, FALSE)) {
        for (log in c(FALSE, TRUE)) {
          got <- suppressWarnings(family_on_device(kind, family, cases, lower = lower, log = log))
          want <- family_in_stats(kind, family, cases, lower = lower, log = log)
          got[which(abs(got - want) < 1e-15)] <- want[which(abs(got - want) < 1e-15)]
          expect_same(got, want, 1e-10, label = kind)
        }
      }
    }
  })
}

test_extreme_quantiles <- function(family) {
  test_that(paste0("q", family, " inverts p", family, " for extreme parameters"), {
    skip_without_device()
    withr::local_seed(3)
    cases <- random_parameters(family, 2000, 1e-100, 1e100)
    if (family == "gamma") cases$b <- 1
    lower <- runif(2000) < 0.5
    target <- -log_uniform(2000, 1e-10, 1e10)
    x <- family_on_device("q", family, cases, x = target, lower = lower, log = TRUE)
    expect_false(anyNA(x))
    step <- abs(x) * 1e-11 + if (family %in% discrete_families) 1 else 1e-305
    inside <- abs(x) < 1e300
    beside <- lapply(c(-1, 1), function(side) {
      family_on_device("p", family, cases, ifelse(inside, x + side * step, 0), lower, log = TRUE)
    })
    between <- do.call(pmin, beside) <= target * (1 - 1e-9) &
      do.call(pmax, beside) >= target * (1 + 1e-9)
    expect_true(all(between[inside]))
  })
}
