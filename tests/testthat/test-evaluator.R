test_that("an evaluator keeps its kernel and data, and answers where the population is", {
  skip_without_device()
  withr::local_seed(1)
  y <- rnorm(5000)
  loss <- function(p, y) -sum((y - p[1])^2) / p[2]
  evaluate <- gpu_evaluator(loss, y = y)
  population <- matrix(runif(40), 20)
  want <- apply(population, 1, loss, y = y)
  expect_same(evaluate(population), want, 1e-13)
  expect_same(evaluate(population[3, ]), want[3], 1e-13)

  on_device <- gpuMatrix(population)
  evaluate(on_device)
  gpu_stats(reset = TRUE)
  values <- evaluate(on_device)
  expect_identical(
    gpu_stats()[c("compiles", "bytes_uploaded")], list(compiles = 0, bytes_uploaded = 0)
  )
  expect_gt(gpu_stats()$launches, 0)
  expect_true(is_gpu(values))
  expect_same(values[], want, 1e-13)
})

test_that("a small population is evaluated on the device with default options", {
  skip_without_device()
  withr::local_options(gpufuse.min_length = NULL)
  y <- sin(1:5000)
  evaluate <- gpu_evaluator(function(p, y) -sum((y - p[1])^2) / p[2], y = y)
  gpu_stats(reset = TRUE)
  expect_equal(evaluate(cbind(0, 1:2)), -sum(y^2) / 1:2)
  expect_gt(gpu_stats()$launches, 0)
  expect_identical(evaluate(matrix(0, 0, 2)), numeric())
})

test_that("an evaluator takes data frames, vectorized functions and ones that do not compile", {
  allow_host_route()
  population <- data.frame(a = c(1, 2), b = c(3L, 5L))
  expect_identical(gpu_evaluator(function(x) x[["b"]] - x[["a"]])(population), c(2, 3))
  expect_identical(gpu_evaluator(rowSums, vectorized = TRUE)(population), c(4, 7))
  expect_identical(suppressMessages(gpu_evaluator(function(x) nchar(x[1]))(population)), c(1, 1))
  expect_error(
    gpu_evaluator(function(x) x)(population), "one number", class = "gpufuse_error_fitness"
  )
})

test_that("an evaluator's errors name the user's call", {
  evaluate <- gpu_evaluator(function(x) sum(x))
  expect_identical(conditionCall(expect_error(evaluate("a"))), quote(evaluate("a")))
})
