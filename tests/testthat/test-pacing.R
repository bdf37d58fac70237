skip_without_device()

test_that("work that is cut into slices gives base R's results", {
  cpp_set_brief_work(1e4)
  withr::defer(cpp_set_brief_work(0))
  set.seed(1)
  x <- runif(7e5)
  m <- matrix(runif(600 * 530), 600)
  expect_like_base(x * 2 + 1, x = x)
  expect_like_base(sum(x * x), x = x, tolerance = 1e-14)
  expect_like_base(rowSums(m), m = m, tolerance = 1e-14)
  expect_like_base(sort(x), x = x, downloads = Inf)
  expect_like_base(as.vector(dist(m)), m = m[, 1:9], downloads = Inf)
  expect_like_base(gpu_map(function(v) v * v + 1, x), x = x)
  expect_like_base(crossprod(m), m = m, tolerance = 1e-13)
  if (gpu_device()$type == "gpu") {
    m <- matrix(runif(1100^2), 1100) + diag(1100) * 50
    expect_like_base(
      list(m %*% m, crossprod(m), tcrossprod(m), solve(m, t(m))),
      m = m, tolerance = 1e-11, scaled = TRUE, downloads = Inf
    )
  }
})
