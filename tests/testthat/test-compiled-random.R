# The device is compared with the twin, and the twin, which needs no compiling, with exact
# distributions. Seeds are fixed, so no test fails by chance.

in_twin <- function(expr, n = 1, frame = parent.frame()) {
  call <- bquote(gpu_replicate(.(n), .(substitute(expr)), simplify = .(n > 1)))
  values <- on_host(seeded(eval(call, frame)))
  if (n > 1) values else values[[1]]
}

expect_frequencies <- function(counts, chances) {
  expect_gt(chisq.test(counts, p = chances, rescale.p = TRUE)$p.value, 1e-3)
}

family_cases <- alist(
  norm(1, 2), lnorm(0.5, 0.4), unif(-1, 3), exp(3), logis(1, 2), cauchy(1, 2), weibull(0.7, 2),
  gamma(0.4, 2), gamma(3, scale = 2), chisq(3), chisq(3, 2.5), beta(0.5, 2), beta(2, 3, 1.5), t(4),
  t(4, 1), f(3, 7), f(1, Inf), f(3, 7, 2), binom(1, 0.3), binom(12, 0.7), binom(500, 0.4), pois(3),
  pois(80), geom(0.2), nbinom(2.5, 0.3), nbinom(0.6, mu = 20)
)
call_of <- function(case, prefix, first) {
  as.call(c(as.name(paste0(prefix, case[[1]])), list(first), as.list(case)[-1]))
}

test_that("every family has its exact distribution", {
  expect_setequal(vapply(family_cases, function(case) as.character(case[[1]]), ""), families)
  for (case in family_cases) {
    x <- eval(bquote(in_twin(.(call_of(case, "r", 4e4)))))
    expect_identical(typeof(x), typeof(eval(call_of(case, "r", 1))))
    cuts <- unique(eval(call_of(case, "q", c(0.002, 1:19 / 20, 0.998))))
    chances <- diff(c(0, eval(call_of(case, "p", cuts)), 1))
    counts <- tabulate(findInterval(x, cuts, left.open = TRUE) + 1, length(chances))
    expect_frequencies(counts[chances > 0], chances[chances > 0])
  }
})

test_that("the device draws every family as the twin does", {
  draws <- as.call(c(quote(list), lapply(family_cases, call_of, "r", 3)))
  eval(bquote(expect_same_anywhere(gpu_replicate(50, .(draws)))))
})

test_that("parameters are recycled, and invalid ones give NA and R's warning", {
  means <- c(0, 100)
  k <- 70
  got <- expect_same_anywhere(gpu_replicate(4, {
    c(rnorm(3, means, 0), rnorm(means, 1:3, 0), rnorm(0), sum(rpois(k, 1:5)), rnorm(2, rnorm(2)))
  }))
  expect_identical(got[1:5, 1], c(0, 100, 0, 1, 2))
  f <- function(x) rpois(2, x)
  expect_warning(got <- gpu_map(f, c(0, -1)), "NAs produced")
  expect_identical(got, matrix(c(0L, 0L, NA, NA), 2))
  expect_warning(expect_identical(on_host(gpu_map(f, c(0, -1))), got), "NAs produced")
  expect_type(in_twin(rpois(1, 1e10)), "double")
  expect_error(in_twin(rnorm(-1)), "invalid arguments")
  expect_error(in_twin(rnorm(1, "a")), "invalid arguments")
})

test_that("samples have their exact distributions", {
  expect_frequencies(tabulate(in_twin(sample(7, 2e4, TRUE))), rep(1, 7))
  orders <- table(in_twin(sum(sample(4) * 4^(0:3)), 3000))
  expect_length(orders, 24)
  expect_frequencies(orders, rep(1, 24))
  long <- in_twin(sample(70), 1500)
  expect_true(all(apply(long, 2, sort) == 1:70))
  expect_frequencies(tabulate((long[1, ] - long[2, ]) %% 70), rep(1, 69))

  w <- c(1, 0, 2, 5)
  counts <- tabulate(in_twin(sample(4, 2e4, TRUE, w)))
  expect_identical(counts[2], 0L)
  expect_frequencies(counts[-2], w[-2])
  w <- c(1, 2, 5)
  pairs <- in_twin(sum((sample(3, 2, prob = w) - 1) * c(1, 3)) + 1, 2000)
  chances <- outer(w / (8 - w), w) * (1 - diag(3))
  expect_frequencies(tabulate(pairs, 9)[chances > 0], chances[chances > 0])

  counts <- in_twin(rmultinom(5000, 6, c(a = 1, b = 0, c = 2, d = 5)))
  expect_identical(dimnames(counts), list(letters[1:4], NULL))
  expect_true(all(colSums(counts) == 6) && all(counts["b", ] == 0))
  expect_frequencies(tabulate(counts["d", ] + 1), dbinom(0:6, 6, 5 / 8))
})

test_that("draws are independent within a call and between calls", {
  x <- in_twin(c(sample(9, 1, TRUE), runif(1), rnorm(3), sample(9, 1), rbinom(1, 1, 0.5)), 3000)
  x <- rbind(x, c(x[2, -1], x[2, 1]))
  expect_lt(max(abs(cor(t(x)) - diag(8))), 4 / sqrt(3000))
})

test_that("the device samples as the twin does", {
  x <- sqrt(1:100)
  n <- 9
  m <- 90
  w <- c(1, 0, 2, 5)
  expect_same_anywhere(gpu_replicate(30, list(
    sample(5), sample(n), sample(m, 3), sample(x), sample(x, replace = TRUE), sample(c(0.5, 2)),
    sample(0.5 + 1:4, 6, TRUE, w), sample(4, 3, prob = w), sample(4, 1, prob = w), sample(10, 0),
    sample(which(c(runif(2), 1) > 0.5), 1), sample.int(n, 2, TRUE), sample(10, 1)
  )))
})

test_that("rmultinom() and mvrnorm() are the same anywhere", {
  skip_if_not_installed("MASS")
  Sigma <- matrix(c(4, 1, 5, 1, 2, 3, 5, 3, 8), 3)
  mu <- c(a = 1, b = 2, c = 3)
  expect_same_anywhere(gpu_replicate(10, list(
    rmultinom(2, 40, c(a = 0.3, b = 0.1, c = 0.2)),
    MASS::mvrnorm(1, mu, Sigma), MASS::mvrnorm(4, mu, Sigma)
  )))
})

test_that("mvrnorm() has the given moments and MASS's shapes", {
  skip_if_not_installed("MASS")
  singular <- matrix(c(4, 1, 5, 1, 2, 3, 5, 3, 8), 3, dimnames = list(letters[1:3], NULL))
  x <- in_twin(MASS::mvrnorm(1e5, 1:3, singular))
  expect_equal(unname(cov(x)), unname(singular), tolerance = 0.02)
  expect_equal(x[, 1] + x[, 2], x[, 3])
  expect_identical(attributes(x[1:2, ]), attributes(MASS::mvrnorm(2, 1:3, singular)))
  expect_named(in_twin(MASS::mvrnorm(1, 1:3, singular)), letters[1:3])
  x <- in_twin(MASS::mvrnorm(9, 1:2, singular[1:2, 1:2], empirical = TRUE))
  expect_equal(unname(rbind(cov(x), colMeans(x))), rbind(c(4, 1), c(1, 2), 1:2))
  expect_error(in_twin(MASS::mvrnorm(1, 1:2, matrix(c(1, 2, 2, 1), 2))), "not positive definite")
})

test_that("the twin's samples take what base R's do, and refuse the same", {
  expect_setequal(in_twin(sample(letters)), letters)
  expect_identical(in_twin(sample(list(a = "b"))), list(a = "b"))
  expect_identical(in_twin(sample(0.5)), 0.5)
  expect_identical(in_twin(sample(integer())), integer())
  expect_gt(max(in_twin(sample(1e12, 5))), 2^31)
  for (bad in alist(
    sample(3, 4), sample(3, -1), sample(3, 2, prob = 1:2), sample(2, 1, prob = c(1, NA)),
    sample(2, 1, prob = c(1, -1)), sample(3, 2, prob = c(1, 0, 0)), rgamma(1, 1, 2, 3)
  )) {
    message <- conditionMessage(expect_error(eval(bad)))
    expect_error(eval(bquote(in_twin(.(bad)))), message, fixed = TRUE)
  }
})

test_that("a resample and a permutation take no memory", {
  skip_without_device()
  x <- sqrt(1:1e4)
  code <- cpp_translate_function(function(unused) {
    i <- sample(length(x), replace = TRUE)
    p <- sample(x)
    sum(x[i] * x[i]) + sum(p[1:5000])
  }, 1L)
  expect_no_match(code, "gf_reserve", fixed = TRUE)
})

test_that("the twin reaches helpers, arguments and lists, and leaves the rest alone", {
  noise <- function(k) if (k > 0) noise(k - 1) + stats::rnorm(1) else 0
  model <- list(size = 2, draw = function() rexp(1))
  sample <- c(3, 5, 8)
  f <- function(x, generate) {
    noise(2) + model$draw() + generate(1) + sample(sample, 1) + do.call("runif", list(1)) + x
  }
  expect_same_anywhere(gpu_map(f, 1:5, MoreArgs = list(generate = rlogis)))
  X <- matrix(as.double(1:6), 3)
  expect_same_anywhere(apply(to_device(X), 1, function(x, k) sample(x) + runif(k), k = 2))
  expect_same_anywhere(gpu_evaluator(function(x) sum(x) + rnorm(1))(X))

  expect_identical(seeded(c(gpu_map(function(x) x, 1), runif(1))), seeded(c(1, runif(1))))
  calls <- 0
  on_host(gpu_replicate(3, calls <<- calls + 1 + 0 * runif(1)))
  expect_identical(calls, 3)
  reseeding <- function(seed) {
    set.seed(seed)
    rnorm(1)
  }
  expect_identical(seeded(on_host(gpu_map(reseeding, 1:3))), seeded(sapply(1:3, reseeding)))
})

test_that("a search whose fitness draws is the same wherever that runs", {
  skip_without_device()
  allow_host_route()
  noisy <- function(x) -sum(x^2) + rnorm(1)
  only_in_r <- function(x) noisy(x) * nchar(Sys.Date() > 0) / 4
  compiled <- real_ga(noisy, maxiter = 4)
  expect_message(host <- real_ga(only_in_r, maxiter = 4), class = "gpufuse_not_compiled")
  expect_identical(c(compiled@evaluation, host@evaluation), c("compiled", "host"))
  expect_equal(host@summary, compiled@summary)
})

test_that("chunks and teams keep each call's numbers", {
  skip_without_device()
  x <- sqrt(1:2000)
  local({
    local_gpu()
    kernels <- kernels_of(expect_same_anywhere(gpu_replicate(3, mean(sample(x, replace = TRUE)))))
    expect_true("each_in_teams" %in% kernels)
  })
  f <- function(a) a + runif(1)
  a <- as.double(1:1e5)
  whole <- seeded(gpu_map(f, a))
  local_memory_limit(4e5)
  expect_gt(count("launches", chunked <- seeded(gpu_map(f, to_device(a))[])), 2)
  expect_identical(chunked, whole)
  expect_equal(seeded(gpu_replicate(1e5, runif(1))), whole - a, tolerance = 1e-9)
})

test_that("the objective stock_policy has base R's distribution", {
  withr::with_preserve_seed(source(test_path("cases", "objectives.R"), local = TRUE))
  stock_policy <- objectives$stock_policy$fn
  policies <- matrix(c(5, 50), 500, 2, byrow = TRUE)
  got <- expect_same_anywhere(gpu_evaluator(stock_policy, days = 60)(policies))
  expect_gt(t.test(got, seeded(apply(policies, 1, stock_policy, 60)))$p.value, 1e-3)
})
