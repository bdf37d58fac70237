test_that("closed-form distributions of floats are close to stats', at the edges too", {
  withr::local_seed(1)
  x <- c(rnorm(40, sd = 3), 0, -Inf, Inf, NA, 1e30, -1e30)
  p <- c(runif(40, 0.55, 1), 10^-(1:30), 0, 1, NA)
  families <- list(
    norm = c(0.25, 1.5), lnorm = c(0.25, 1.5), unif = c(1, 2.5), exp = 1.5, logis = c(0.25, 1.5),
    cauchy = c(0.25, 1.5), weibull = c(1.5, 2)
  )
  for (family in names(families)) {
    of <- function(kind, first, ...) as.call(c(as.name(paste0(kind, family)), first, a, ...))
    a <- families[[family]]
    calls <- c(of("d", quote(x)), of("p", quote(x)), of("p", quote(x), log.p = TRUE))
    for (call in c(calls, of("q", quote(p)))) {
      inputs <- list(x = to_device(x, "float"), p = to_device(p, "float"))
      got <- eval(call, inputs)
      want <- to_device(eval(call, lapply(inputs, `[`)), "float")[]
      expect_identical(gpu_type(got), "float")
      expect_same(got[] + 1e-30, want + 1e-30, 2e-5, nan = FALSE, label = deparse(call))
    }
  }
})

test_that("floats and doubles meet in one kernel, each in its own precision", {
  skip_without_device()
  values <- c(0.25, 1.5, 3)
  single <- gpuVector(values, type = "float")
  expect_match(gpu_explain(pnorm(single))$source, "= gf_pnorm_single(", fixed = TRUE)
  both <- pnorm(gpuVector(values)) + 0 * pnorm(single)^1.5 * gpuVector(values)^1.5
  expect_equal(both[], pnorm(values), tolerance = 1e-15)
})

test_that("powers, remainders and gamma functions of floats keep their exact cases", {
  expect_like_base(c(x^5, x %% 0.75, x %/% 0.75, log10(10^abs(x)), gamma(abs(x) + 1)),
    x = c(3, -2, 7, 0, NA), type = "float"
  )
  expect_like_base(x^1.75 + lgamma(x) + digamma(x) + trigamma(x),
    x = c(0.01, 0.75, 4.5, 30, 1e6), type = "float", tolerance = 2e-6
  )
})
