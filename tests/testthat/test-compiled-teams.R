problems <- new.env()
withr::with_preserve_seed(sys.source(test_path("cases", "fitness.R"), problems))

# Runs `expr` on a GPU, which must choose a team for every compiled call.
expect_teams <- function(expr) {
  local_gpu()
  expect_identical(unique(grep("^each", kernels_of(expr), value = TRUE)), "each_in_teams")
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
  # This one needs scratch memory, which a team cannot share.
  overruns <- function(v) sapply(v, function(a) v[[400 * a + 1]])
  expect_error(apply(gpuMatrix(x), 1, overruns), "bounds")
})
