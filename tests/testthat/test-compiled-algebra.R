candidates <- withr::with_seed(1, matrix(stats::rnorm(30 * 9), 30))

test_that("small systems are solved as R solves them", {
  labelled <- matrix(c(0, 2, 1, 3), 2, dimnames = list(c("r", "s"), c("u", "v")))
  expect_compiled(candidates,
    solve(matrix(x, 3), 1:3), solve(matrix(x, 3)), solve(matrix(x, 3), matrix(x[6:1], 3)),
    solve(labelled, x[1:2])["v"], solve(labelled)["u", "s"], det(matrix(x, 3)),
    det(matrix(c(0, 0, x[1:2]), 2)),
    tolerance = 1e-10
  )
})

test_that("a singular system gets R's error", {
  skip_without_device()
  singular <- function(x) sum(solve(matrix(c(x[1:2], 2 * x[1:2]), 2), 1:2))
  expect_error(apply(to_device(candidates), 1, singular), "singular", class = "gpufuse_error")
})

test_that("norms, runs and intervals match R's", {
  expect_compiled(candidates,
    norm(matrix(x, 3)), norm(matrix(x, 3), "I"), norm(matrix(x, 3), "F"), norm(matrix(x, 3), "M"),
    norm(x, "2"), rle(x > 0)$lengths, rle(round(x))$values,
    findInterval(c(x, NA, 0), c(-1, 0, 0, 1))
  )
})

test_that("systems are solved in registers, private memory and scratch", {
  f <- function(x) {
    square <- function(n) matrix(sin(seq_len(n * n)^2 + x[1]), n)
    n <- 3 + (x[2] > 0)
    c(
      solve(square(8), x[1:8]), solve(square(11)), solve(square(20), cbind(1:20, x[2])),
      sum(solve(square(n), x[seq_len(n)])), det(square(9)), det(square(18)), solve(x[1], x[2])
    )
  }
  expect_applies(f, candidates[1:4, ], tolerance = 1e-9)
  local_gpu()
  expect_applies(function(x) solve(matrix(x, 3), 3:1), candidates, tolerance = 1e-10)
})
