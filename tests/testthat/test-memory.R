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
  allow_host_route()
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

test_that("arrays spill to the host, least recently used first, and come back", {
  skip_without_device()
  bytes <- 8 * 2^15
  local_memory_limit(3.5 * bytes)
  before <- gpu_memory()$spilled
  arrays <- lapply(1:3, function(i) gpuVector(i + 0, 2^15))
  sum(arrays[[1]])
  arrays[[4]] <- gpuVector(4, 2^15)
  expect_identical(gpu_memory()$spilled - before, bytes)
  expect_identical(count("bytes_uploaded", sum(arrays[[1]]) + sum(arrays[[3]])), 0)
  expect_identical(count("bytes_uploaded", sum(arrays[[2]]) + sum(arrays[[2]])), bytes)
  expect_identical(vapply(arrays, sum, 0), 2^15 * 1:4)
  expect_lte(gpu_memory()$peak, getOption("gpufuse.memory_limit"))
  rm(arrays)
  expect_lte(gpu_trim()$spilled, before)
})

test_that("arrays spill when other code asks for a lazy array's values", {
  skip_without_device()
  allow_host_route()
  local_memory_limit(3.5 * 8 * 2^15)
  before <- gpu_memory()$spilled
  arrays <- lapply(1:3, function(i) gpuVector(i + 0, 2^15))
  lazy <- arrays[[3]] + 1
  expect_identical(.subset2(lazy, 2^15), 4)
  expect_gt(gpu_memory()$spilled, before)
  expect_identical(lapply(arrays, fetch), lapply(c(1, 2, 3), rep, 2^15))
})

test_that("a kernel's arrays stay on the device while it gets the rest", {
  skip_without_device()
  local_memory_limit(3.5 * 8 * 2^15)
  add <- gpu_kernel("
    __kernel void add(__global const double* a, __global const double* b, __global double* c) {
      c[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
    }")
  arrays <- lapply(1:6, function(i) gpuVector(i + 0, 2^15))
  for (i in 1:3) {
    sums <- add(arrays[[i]], arrays[[7 - i]], numeric(2^15), .global = 2^15)
    expect_identical(range(sums), c(7, 7))
  }
})

test_that("what cannot stream is a classed error that loses nothing", {
  skip_without_device()
  values <- withr::with_seed(1, rnorm(2^17))
  local_memory_limit(2^18)
  x <- gpuVector(values)
  small <- gpuVector(values[1:1000])
  refusal <- "no room for 1.049 MB.*of the 262.1 kB allowed are available"
  moved <- count("bytes_uploaded", {
    expect_error(sort(x + 1), refusal, class = "gpufuse_error_memory")
    expect_error(fft(x), class = "gpufuse_error_memory")
  })
  expect_lt(moved, 3 * 2^20)
  expect_error(gpuVector(length = 1e15), "host has no room", class = "gpufuse_error_memory")
  expect_identical(list(x[], small[]), list(values, values[1:1000]))
  withr::local_options(gpufuse.memory_limit = NULL)
  expect_identical(sort(x)[], sort(values))
})

test_that("spilled garbage is collected without gc()", {
  skip_without_device()
  local_memory_limit(2^21)
  x <- gpuVector(length = 2^20)
  most <- 0
  for (i in 1:60) {
    x <- gpu_eval(x + 1)
    most <- max(most, gpu_memory()$spilled)
  }
  expect_identical(range(x), c(60, 60))
  expect_lt(most, 45 * 2^23)
})

test_that("a bad option is named", {
  withr::local_options(gpufuse.min_length = "many")
  expect_error(gpuVector(1), "gpufuse.min_length", class = "gpufuse_error_argument")
})

test_that("a deep lazy chain compiles a bounded number of kernels, even if it never repeats", {
  skip_without_device()
  moves <- list(function(a) a + 1, rev, function(a) -a)
  order <- withr::with_seed(1, sample(3, 20000, replace = TRUE))
  run <- function(a) Reduce(function(a, k) moves[[k]](a), order, a)[]
  compiles <- count("compiles", got <- run(gpuVector(c(1, 2, 3))))
  expect_identical(got, run(c(1, 2, 3)))
  expect_lt(compiles, 25)
})

test_that("a failure while arrays spill or stream loses nothing, and shortages are retried", {
  local_faulty_device()
  values <- lapply(c(2^13, 2^13, 2^16), function(n) rep_len(1:7, n))
  local_memory_limit(50000)
  arrays <- lapply(values, to_device)
  work <- function(arrays) lapply(arrays, tabulate, 7)
  for (call in c("allocate", "transfer")) {
    cured <- 0
    for (n in 1:6) {
      gpu_trim()
      attempt <- with_faults(work(arrays), call, n, if (call == "allocate") n + 4 else n)
      if (inherits(attempt$result, "gpufuse_error")) next
      expect_identical(attempt$result, work(values))
      cured <- cured + attempt$reached
    }
    expect_identical(cured > 0, call == "allocate")
  }
  expect_identical(to_host(arrays), values)
})
