# The p-value of Pearson's test over 100 classes of equal probability and both far tails.
goodness_of_fit <- function(x, family, parameters) {
  law <- function(kind, at) {
    do.call(getExportedValue("stats", paste0(kind, family)), c(list(at), parameters))
  }
  breaks <- unique(law("q", c(5e-4, 1:99 / 100, 1 - 5e-4)))
  expected <- length(x) * diff(c(0, law("p", breaks), 1))
  observed <- tabulate(base::findInterval(x, breaks, left.open = TRUE) + 1, length(expected))
  possible <- expected > 0
  statistic <- sum(((observed - expected)^2 / expected)[possible])
  if (any(observed[!possible] > 0)) {
    0
  } else {
    stats::pchisq(statistic, sum(possible) - 1, lower.tail = FALSE)
  }
}

# Sets of parameters on both sides of every change of method.
generators <- list(
  unif = list(c(0, 1), c(-3, 8)),
  norm = list(c(0, 1), c(5, 0.01)),
  exp = list(1, 30),
  lnorm = list(c(1, 0.5)),
  gamma = list(c(0.05, 1), c(0.99, 2), c(1, 1), c(7.5, 0.1), c(1e7, 1)),
  chisq = list(1, 11),
  beta = list(c(0.1, 0.6), c(1, 1), c(0.5, 40), c(3000, 20)),
  t = list(0.5, 3, 1e4, Inf),
  binom = list(c(1, 0.3), c(5, 0.8), c(20, 0.49), c(20, 0.5), c(1e6, 1e-6), c(2e9, 0.7)),
  pois = list(0.1, 9.9, 10, 45, 1e9)
)

test_that("Philox gives its published answers", {
  expect_identical(cpp_philox(rep(0, 6)), c(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8))
  expect_identical(cpp_philox(rep(2^32 - 1, 6)), c(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd))
  expect_identical(
    cpp_philox(c(0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0)),
    c(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1)
  )
})

test_that("the device's uniform values are the top 53 bits of Philox's blocks", {
  key <- rev(floor(seeded(runif(2)) * 2^32))
  words <- matrix(sapply(0:49, function(block) cpp_philox(c(block, 0, 0, 0, key))), 2)
  expect_identical(seeded(gpu_runif(100))[], (words[2, ] * 2^21 + words[1, ] %/% 2^11) / 2^53)
})

for (family in names(generators)) {
  generator <- get(paste0("gpu_r", family))

  test_that(paste0("gpu_r", family, " fits its distribution, and the host draws the same values"), {
    withr::local_seed(7)
    for (parameters in lapply(generators[[family]], as.list)) {
      draw <- function(n) do.call(generator, c(n, parameters))
      launched <- count("launches", x <- draw(1e5)[])
      expect_identical(launched > 0, has_device)
      expect_gt(goodness_of_fit(x, family, parameters), 1e-4, label = toString(parameters))
      expect_lt(abs(stats::cor(base::rank(x)[-1], base::rank(x)[-1e5])), 0.015)
      expect_same(seeded(draw(1000))[][1:500], on_host(seeded(draw(500))), 1e-10)
    }
  })

  test_that(paste0("gpu_r", family, " treats degenerate and invalid parameters as stats does"), {
    values <- c(-Inf, -1, 0, 0.5, 1, 2, Inf, NA)
    grid <- unname(as.list(expand.grid(rep(list(values), length(generators[[family]][[1]])))))
    n <- length(grid[[1]])
    want <- suppressWarnings(replicate(50, do.call(paste0("r", family), c(n, grid))))
    expect_warning(got <- do.call(generator, c(n, grid))[], "NAs produced")
    expect_identical(is.na(got), is.na(want[, 1]))
    constant <- which(base::rowSums(want != want[, 1]) == 0)
    expect_equal(got[constant], want[constant, 1])
  })
}

test_that("set.seed() reproduces an array, and reading it does not change it", {
  skip_without_device()
  withr::local_seed(3)
  x <- gpu_rnorm(1000)
  y <- gpu_rnorm(1000)
  total <- sum(x)
  expect_identical(max(abs(x - x)), 0)
  expect_equal(total, sum(x[]), tolerance = 1e-14)
  for (n in c(1, 7, 100001)) expect_equal(seeded(sum(gpu_rnorm(n))), sum(seeded(gpu_rnorm(n))[]))
  expect_false(any(x[] %in% y[]))
  set.seed(3)
  expect_identical(gpu_rnorm(1000)[], x[])
})

test_that("a reduction of random values stores none of them", {
  skip_without_device()
  gpu_trim()
  gpu_stats(reset = TRUE)
  before <- gpu_memory()$used
  expect_equal(seeded(mean(gpu_runif(2e7)^2)), 1 / 3, tolerance = 1e-3)
  expect_lt(gpu_memory()$peak - before, 2^20)
  expect_identical(length(gpu_runif(1e11)), 1e11)
})

test_that("parameters are recycled to n, from the host or the device", {
  expect_identical(gpu_rnorm(5, c(1, 2), 0)[], c(1, 2, 1, 2, 1))
  expect_identical(gpu_rnorm(2, gpuVector(1:3), 0)[], c(1, 2))
  expect_identical(on_host(gpu_rnorm(5, c(1, 2), 0)), c(1, 2, 1, 2, 1))
  expect_length(gpu_runif(c(7, 7, 7)), 3)
  expect_identical(gpu_rpois(0, 1)[], integer())
  expect_warning(expect_true(all(is.na(gpu_rexp(2, numeric())[]))), "NAs produced")
  expect_warning(expect_identical(on_host(gpu_rpois(1, -1)), NA_integer_), "NAs produced")
})

test_that("counts are integers while they fit, and type chooses otherwise", {
  expect_identical(gpu_type(gpu_rbinom(3, 10, 0.5)), "integer")
  expect_identical(gpu_type(gpu_rbinom(3, 1e10, 0.5)), "double")
  expect_identical(gpu_type(gpu_rpois(3, 1e10)), "double")
  expect_identical(gpu_type(gpu_rpois(3, 1, type = "double")), "double")
  expect_identical(gpu_type(gpu_rnorm(3, gpuVector(1:3, type = "float"))), "float")
  expect_same(seeded(gpu_rnorm(100, type = "float"))[], seeded(gpu_rnorm(100))[], 1e-7)
})

test_that("uniform floats never round to an end of the interval", {
  draw <- function() seeded(gpu_runif(1000, 1, 1 + 2^-21, type = "float"))
  expect_setequal(draw()[], 1 + 1:3 * 2^-23)
  expect_identical(on_host(draw()), draw()[])
})

test_that("non-central values fit their distributions", {
  withr::local_seed(5)
  withr::local_options(gpufuse.min_length = Inf)
  expect_gt(goodness_of_fit(gpu_rchisq(5e4, 3, 2)[], "chisq", list(3, 2)), 1e-4)
  expect_gt(goodness_of_fit(gpu_rbeta(5e4, 3, 2, 4)[], "beta", list(3, 2, 4)), 1e-4)
  expect_gt(goodness_of_fit(gpu_rt(5e4, 5, -1)[], "t", list(5, -1)), 1e-4)
})

test_that("bad arguments are named", {
  expect_error(gpu_runif(-1), "`n` must be", class = "gpufuse_error_size")
  expect_error(gpu_runif(NA), "`n` must be", class = "gpufuse_error_size")
  expect_error(gpu_runif(1e300), "`n` must be at most", class = "gpufuse_error_size")
  expect_error(gpu_rexp(1, "a"), "`rate` must be numeric", class = "gpufuse_error_type")
  expect_error(gpu_rnorm(1, type = "integer"), "`type` must be one of", class = "gpufuse_error")
  expect_error(gpu_rgamma(1, 1, 2, 2), "not both", class = "gpufuse_error")
})

test_that("a non-central t with infinite degrees of freedom is normal", {
  expect_equal(
    withr::with_seed(1, gpu_rt(5, Inf, ncp = 2)[]), withr::with_seed(1, gpu_rnorm(5, 2)[])
  )
})

test_that("a missing argument gives a classed error that names it", {
  expect_error(gpu_rgamma(1), "`shape` is missing", class = "gpufuse_error_argument")
  expect_error(gpu_sample(), "`x` is missing", class = "gpufuse_error_argument")
  generators <- c("runif", "rnorm", "rexp", "rlnorm", "rchisq", "rbeta", "rt", "rbinom", "rpois")
  for (name in paste0("gpu_", c(generators, distribution_names))) {
    expect_error(get(name)(), "is missing", class = "gpufuse_error_argument")
  }
  with_default <- function(n = 3) gpu_runif(n)
  expect_length(with_default(), 3)
})
