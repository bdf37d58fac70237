test_that("memory follows arrays, and gpu_trim gives it back", {
  skip_without_device()
  before <- gpu_trim()$used
  x <- gpuVector(length = 2^20)
  expect_identical(gpu_memory()$used - before, 8 * 2^20)
  rm(x)
  gc()
  expect_gte(gpu_memory()$cached, 8 * 2^20)
  expect_identical(gpu_trim()[c("used", "cached")], list(used = before, cached = 0))
})

test_that("a loop's garbage is collected within the limit, without gc()", {
  skip_without_device()
  limit <- gpu_trim()$used + 2e7
  withr::local_options(gpufuse.memory_limit = limit)
  gpu_stats(reset = TRUE)
  x <- gpuVector(length = 2^18)
  for (i in 1:60) x <- gpu_eval(x + 1)
  expect_identical(range(x), c(60, 60))
  expect_lte(gpu_memory()$peak, limit)
})

test_that("garbage is collected when only other code computes the arrays", {
  skip_without_device()
  x <- gpuVector(1, 2^15)
  withr::local_options(gpufuse.memory_limit = gpu_trim()$used + 2e6)
  for (i in 1:30) expect_identical(.subset2(x + i, 1), 1 + i)
  for (i in 1:30) expect_identical(.subset2(abs(x), 1), 1)
})

test_that("a lazy chain does not pin every temporary that went into it", {
  skip_without_device()
  withr::local_options(gpufuse.memory_limit = gpu_trim()$used + 8e7)
  total <- 0
  for (i in 1:25) total <- total + gpuVector(1, 2^19)
  expect_identical(range(total), c(25, 25))
})

test_that("running out of memory is a classed error that loses nothing", {
  skip_without_device()
  withr::local_options(gpufuse.memory_limit = gpu_trim()$used + 1.2e7)
  x <- gpuVector(1, 2^20)
  y <- x + 1
  expect_error(gpu_eval(y), "no room for 8.389 MB", class = "gpufuse_error_memory")
  expect_error(paste(y), class = "gpufuse_error_memory")
  expect_identical(sum(y), 2^21)
  withr::local_options(gpufuse.memory_limit = NULL)
  expect_identical(y[], rep(2, 2^20))
})

test_that("a bad option is named", {
  withr::local_options(gpufuse.min_length = "many")
  expect_error(gpuVector(1), "gpufuse.min_length", class = "gpufuse_error_argument")
})
