problems <- new.env()
withr::with_preserve_seed(sys.source(test_path("cases", "fitness.R"), problems))

# Runs `expr` on a GPU, which must choose a team for every compiled call, or with `kernel`
# several work-groups.
expect_teams <- function(expr, kernel = "each_in_teams") {
  local_gpu()
  expect_identical(unique(grep("^each", kernels_of(expr), value = TRUE)), kernel)
}

test_that("a work-group for each call gives the same results", {
  case <- problems$cases$regression_loglik
  x <- withr::with_seed(1, problems$draw_candidates(case, 5))
  # A team needs data for each of its work-items.
  X <- rbind(case$args$X, case$args$X)
  y <- rep(case$args$y, 2)
  expect_teams(expect_applies(function(x) case$fn(x, X, y), x, tolerance = 1e-12))

  data <- c(withr::with_seed(2, rnorm(499)), NA)
  f <- function(p) {
    near <- data[abs(data - p[1]) < 1]
    c(
      sum(near, na.rm = TRUE), max(data * p[2], na.rm = TRUE), all(data < p[2]),
      prod(1 + data / 100, na.rm = TRUE), sum(data > p[1], na.rm = TRUE), min(data)
    )
  }
  expect_teams(expect_applies(f, cbind(c(0.5, 1, 2), c(1, -2, 5)), tolerance = 1e-12))

  # Only one work-item of the group meets this fault.
  table <- matrix(1:600, 300)
  rows <- c(1:299, 301)
  expect_teams(
    expect_error(gpu_map(function(a) sum(table[rows, a]), 1:2), "subscript out of bounds")
  )
})

test_that("a work-group shares the writing of a long result", {
  x <- matrix(withr::with_seed(3, runif(3 * 301)), 3)
  expect_teams(expect_applies(function(v) rev(v) / sum(v), x, tolerance = 1e-12))
  table <- matrix(1:600, 300)
  rows <- c(1:299, 301)
  expect_teams(expect_error(apply(gpuMatrix(x), 1, function(v) v[1] * table[rows, 1]), "bounds"))
  # This one writes scratch memory element by element, which a team cannot share.
  overruns <- function(v) sapply(v, function(a) v[[400 * a + 1]])
  expect_error(apply(gpuMatrix(x), 1, overruns), "bounds")
})

test_that("a team selects order statistics", {
  n <- 3001
  x <- withr::with_seed(4, rbind(
    rnorm(n), 1e9 + runif(n), rep(2, n), as.double(rpois(n, 2)), seq_len(n) / 7,
    c(NA, NaN, -Inf, Inf, rexp(n - 4)^9), c(rep(1, 1500), 1 + 1:1501 * 2^-52), rep(NA, n)
  ))
  # PoCL compiles slowly if a team has many loops with barriers, so these do not share a kernel.
  positive_median <- function(v) median(v[v > 0], na.rm = TRUE)
  quantiles <- function(v) quantile(c(v, 1), c(0, 0.1, 0.5, 1), na.rm = TRUE, names = FALSE)
  expect_teams(expect_applies(positive_median, x))
  expect_teams(expect_applies(quantiles, x))
  all_three <- function(v) c(median(v), positive_median(v), quantiles(v), mean(v, trim = 0.1))
  expect_applies(all_three, x)
})

test_that("a team sorts, and stores vectors", {
  x <- withr::with_seed(5, matrix(round(rnorm(3 * 2500), 1), 3))
  x[2, c(7, 900)] <- NA
  stored <- function(v) {
    for (turn in 1:2) v <- rev(v) / turn + v
    v[c(1, 7, 2500)]
  }
  ordered <- function(v) order(-v, decreasing = TRUE)
  expect_teams(expect_applies(stored, x))
  expect_teams(expect_applies(ordered, x))
  expect_applies(function(v) c(ordered(v), sort(v)[1:2498], rank(v > 0 | is.na(v))), x)
})

test_that("a team shares products and elimination", {
  X <- withr::with_seed(6, matrix(rnorm(400 * 17), 400))
  few <- X[, 1:3]
  x <- withr::with_seed(7, matrix(runif(2 * 400), 2))
  sums <- function(w) c(cov(w, X[, 1] + 1e6), var(w + 1e6), crossprod(X * w))
  solved <- function(w) solve(matrix(w, 20), 1:20)
  expect_teams(expect_applies(sums, x, tolerance = 1e-9))
  expect_teams(expect_applies(solved, x, tolerance = 1e-9))
  products <- function(w) c(crossprod(few, w - few %*% w[1:3]), t(X) %*% (few * w))
  expect_applies(products, x, tolerance = 1e-9)
})

test_that("a few long calls span several work-groups", {
  x <- withr::with_seed(8, matrix(rnorm(2 * 40001), 2))
  X <- cbind(1, x[1, ], x[2, ], x[1, ]^2)
  # The calls differ in their number of reductions.
  f <- function(v) c(crossprod(X + mean(v^2)), if (v[1] == x[1]) max(v[v < 0]) else 1)
  expect_teams(expect_applies(f, x, tolerance = 1e-10), "each_in_stages")
  expect_teams(expect_applies(function(v) v / sum(sqrt(v), na.rm = TRUE), x), "each_in_stages")
  rows <- c(1:40000, 40002)
  expect_teams(
    expect_error(gpu_map(function(a) sum(X[rows, a]), 1:2), "out of bounds"), "each_in_stages"
  )
})

test_that("a team shares a long least-squares fit, and loses no accuracy", {
  withr::local_seed(9)
  year <- 2000 + runif(600, 0, 20)
  X <- cbind(1, year)
  Y <- rbind(rnorm(600), 3 * year + rnorm(600))
  expect_teams(expect_applies(function(y) unname(coef(lm.fit(X, y))), Y, tolerance = 1e-10))
})

test_that("a team fits a wide model, whose small matrices it writes in step", {
  skip_without_device()
  skip_if(gpu_device()$type != "gpu", "PoCL cannot compile so many barriers")
  n <- 4200
  withr::local_seed(9)
  w <- c(0, runif(n - 1))
  for (p in c(9, 20)) {
    X <- matrix(rnorm(n * p), n)
    # The second response nearly lies in the span of the columns, and needs the second pass.
    Y <- rbind(c(rnorm(n - 1), NA), drop(X %*% 1:p) + 1e-3 * rnorm(n))
    fits <- function(y) c(coef(summary(lm(y ~ X, weights = w)))[-1, 1:2])
    expect_teams(expect_applies(fits, Y, tolerance = 1e-9))
  }
})
