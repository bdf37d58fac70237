# expect_like_base() with little work allowed in a launch, which must then go in more slices. A
# twin of the device counts them: gpu_stats() counts the slices of a launch as one.
expect_sliced <- function(expr, ..., tolerance = 0) {
  call <- substitute(expect_like_base(expr, ..., tolerance = tolerance, downloads = Inf))
  frame <- parent.frame()
  withr::defer(cpp_set_brief_work(0))
  launches <- vapply(c(whole = 1e15, sliced = 1e4), FUN.VALUE = 0, function(work) {
    cpp_set_brief_work(work)
    cpp_inject("launch")
    eval(call, frame)
    cpp_inject()
  })
  expect_gt(launches[["sliced"]], launches[["whole"]], label = deparse1(substitute(expr)))
}

test_that("a long launch goes in slices, and gives base R's results", {
  skip_without_device()
  # A slice fills the device, so a large GPU poses as a small one.
  if (gpu_device()$type == "gpu") local_plain_gpu() else local_faulty_device()
  set.seed(1)
  x <- runif(7e5)
  m <- matrix(runif(600 * 530), 600)
  expect_sliced(x * 2 + 1, x = x)
  expect_sliced(sum(x * x), x = x, tolerance = 1e-14)
  expect_sliced(rowSums(m), m = m, tolerance = 1e-14)
  expect_sliced(sort(x), x = x)
  expect_sliced(as.vector(dist(m)), m = m[, 1:9])
  expect_sliced(gpu_map(function(v) v * v + 1, x), x = x)
  expect_sliced(crossprod(m), m = m, tolerance = 1e-13)
})

test_that("large products and solves go in blocks of columns", {
  skip_if(gpu_device()$type != "gpu", "a CPU device takes too long")
  cpp_set_brief_work(1e4)
  withr::defer(cpp_set_brief_work(0))
  set.seed(1)
  m <- matrix(runif(1100^2), 1100) + diag(1100) * 50
  expect_like_base(
    list(m %*% m, crossprod(m), tcrossprod(m), solve(m, t(m))),
    m = m, tolerance = 1e-11, scaled = TRUE, downloads = Inf
  )
})
