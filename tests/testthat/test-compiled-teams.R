problems <- new.env()
withr::with_preserve_seed(sys.source(test_path("cases", "fitness.R"), problems))

test_that("a work-group for each call gives the same results", {
  cpp_force_teams(TRUE)
  withr::defer(cpp_force_teams(FALSE))
  case <- problems$cases$regression_loglik
  x <- withr::with_seed(1, problems$draw_candidates(case, 20))
  expect_applies(function(x) case$fn(x, case$args$X, case$args$y), x, tolerance = 1e-12)

  data <- c(withr::with_seed(2, rnorm(499)), NA)
  f <- function(p) {
    near <- data[abs(data - p[1]) < 1]
    c(
      sum(near, na.rm = TRUE), max(data * p[2], na.rm = TRUE), all(data < p[2]),
      prod(1 + data / 100, na.rm = TRUE), sum(data > p[1], na.rm = TRUE), min(data)
    )
  }
  expect_applies(f, cbind(c(0.5, 1, 2), c(1, -2, 5)), tolerance = 1e-12)

  # Only one work-item of the group meets this fault.
  table <- matrix(1:600, 300)
  rows <- c(1:299, 301)
  expect_error(gpu_map(function(a) sum(table[rows, a]), 1:2), "subscript out of bounds")
})

test_that("a work-group shares the writing of a long result", {
  cpp_force_teams(TRUE)
  withr::defer(cpp_force_teams(FALSE))
  x <- matrix(withr::with_seed(3, runif(3 * 301)), 3)
  expect_applies(function(v) rev(v) / sum(v), x, tolerance = 1e-12)
  overruns <- function(v) sapply(v, function(a) v[[400 * a + 1]])
  expect_error(apply(gpuMatrix(x), 1, overruns), "bounds")
})
