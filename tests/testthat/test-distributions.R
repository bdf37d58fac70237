test_that("every family works through stats' names, with single-number parameters", {
  parameters <- list(
    norm = list(1, 2), lnorm = list(0.5, 1.5), unif = list(-1, 30), exp = list(0.3),
    logis = list(1, 2), cauchy = list(1, 2), weibull = list(1.5, 4), gamma = list(2.5, 0.5),
    gamma = list(shape = 0.4, scale = 3), chisq = list(3), beta = list(0.4, 3), t = list(4.5),
    f = list(3, 70), binom = list(40, 0.2), pois = list(6), geom = list(0.2),
    nbinom = list(2.5, 0.3), nbinom = list(size = 2.5, mu = 6)
  )
  p <- ppoints(20)
  for (i in seq_along(parameters)) {
    family <- names(parameters)[i]
    x <- if (family == "beta") p else 1:20
    of <- function(kind, ...) as.call(c(as.name(paste0(kind, family)), list(...), parameters[[i]]))
    # A sum, so that the three share a kernel.
    total <- bquote(
      .(of("q", quote(p), lower.tail = FALSE)) * 1e-2 + .(of("d", quote(x))) +
        .(of("p", quote(x), log.p = TRUE)) + 10
    )
    eval(bquote(expect_like_base(.(total), x = x, p = p, tolerance = 1e-13)))
  }
})

test_that("every function has stats' arguments, and its mask changes nothing for host data", {
  for (name in distribution_names) {
    original <- getExportedValue("stats", name)
    device <- getExportedValue("gpufuse", paste0("gpu_", name))
    expect_identical(as.list(formals(device)), c(as.list(formals(original)), list(type = NULL)))
    family <- substring(name, 2)
    arguments <- c(list(c(a = 0, b = 1)), tail(list(0, 1), length(family_parameters[[family]])))
    if (family %in% c("weibull", "f", "gamma")) arguments[[2]] <- 2
    mask <- getExportedValue("gpufuse", name)
    expect_identical(do.call(mask, arguments), do.call(original, arguments))
  }
  expect_identical(dgamma(2, 3, scale = 4), stats::dgamma(2, 3, scale = 4))
  expect_identical(pchisq(200, 3, lower.tail = FALSE), stats::pchisq(200, 3, lower.tail = FALSE))
  expect_identical(pt(2, 3, ncp = 1), stats::pt(2, 3, ncp = 1))
  expect_identical(qnbinom(0.5, 3, mu = 4), stats::qnbinom(0.5, 3, mu = 4))
  expect_identical(choose(k = 2, 5), 10)
})

test_that("host vectors stream and come back plain, recycled over every argument", {
  skip_without_device()
  withr::local_seed(1)
  q <- matrix(rexp(300000), 1000)
  launched <- count("launches", got <- gpu_pgamma(q, 1:7, scale = c(1, 2), lower.tail = FALSE))
  expect_gt(launched, 0)
  expect_same(got, stats::pgamma(q, 1:7, scale = c(1, 2), lower.tail = FALSE), 1e-12)
  expect_identical(gpu_qpois(numeric(), 1), numeric())
})

test_that("a device array can be any argument", {
  expect_like_base(dpois(3L, rate), rate = c(a = 1, b = 2, c = NA), tolerance = 1e-14)
  expect_like_base(choose(10, k), k = matrix(0:5, 2))
  expect_like_base(dpois(x, 1), x = integer(), launches = FALSE)
  expect_like_base(beta(x, 1), x = numeric(), launches = FALSE)
})

test_that("fractional counts and invalid parameters warn", {
  skip_without_device()
  expect_warning(expect_identical(gpu_dpois(c(0.5, -1), 2), c(0, 0)), "non-integer")
  expect_warning(expect_identical(gpu_dpois(c(1, NA), -2), c(NaN, NA)), "NaNs produced")
  expect_silent(gpu_dpois(c(1 + 1e-12, NA, NaN), 2))
})

test_that("non-central distributions take the host route", {
  skip_without_device()
  x <- gpuVector(c(1, 2, 3))
  expect_error(pchisq(x, 3, ncp = 1), "non-central", class = "gpufuse_error_fallback")
  expect_same(pexp(x)[], stats::pexp(1:3), 1e-15)
  expect_same(dt(x, 3, ncp = 0)[], stats::dt(1:3, 3), 1e-14)
  allow_host_route()
  expect_identical(count("host_fallbacks", got <- pchisq(x, 3, ncp = 1)), 1)
  expect_identical(got[], stats::pchisq(1:3, 3, ncp = 1))
  expect_identical(gpu_qt(0.3, 4, 1), stats::qt(0.3, 4, 1))
})

test_that("alternative parameters are checked as stats checks them", {
  withr::local_options(gpufuse.min_length = 100)
  expect_error(gpu_dgamma(1, 2, rate = 2, scale = 2), "not both", class = "gpufuse_error")
  expect_warning(got <- gpu_dgamma(1, 2, rate = 2, scale = 0.5), "not both")
  expect_identical(got, stats::dgamma(1, 2, 2))
  expect_identical(gpu_dgamma(1, 2), stats::dgamma(1, 2))
  expect_error(gpu_dnbinom(1, 2), "`prob` and `mu`", class = "gpufuse_error")
  expect_error(gpu_dnbinom(1, 2, 0.5, 3), "`prob` and `mu`", class = "gpufuse_error")
  expect_error(gpu_pt(1, "a"), "`df` must be numeric", class = "gpufuse_error_type")
  expect_error(gpu_pt(1, 2, lower.tail = NA), "`lower.tail` must be", class = "gpufuse_error")
})

test_that("float arrays give floats, right to their last place", {
  got <- expect_like_base(pgamma(x, 2.5, 3) + dbinom(k, 20, 0.25),
    x = c(0.1, 1, 4), k = c(0, 5, 20), type = "float", tolerance = 3e-7
  )
  expect_identical(gpu_type(got), "float")
})

test_that("work on single-number parameters is not repeated for each element", {
  skip_without_device()
  source <- gpu_explain(dgamma(gpuVector(c(1, 2)), 2.5, 3))$source
  parts <- strsplit(source, "void prologue", fixed = TRUE)[[1]]
  expect_no_match(sub(".*Values gf_compute", "", parts[1]), "gf_poisson_term")
  expect_match(parts[2], "gf_poisson_term")
})
