# Arrays past 32-bit positions. These need a device with 48 GB, and 40 GB of host memory.

skip_if(!nzchar(Sys.getenv("GPUFUSE_TEST_HUGE")), "GPUFUSE_TEST_HUGE is not set")
skip_without_device()
withr::local_options(gpufuse.memory_limit = 42e9)

# The period is prime, so a position that wraps round at a power of two reads another value.
period <- 1009
pattern <- as.integer((seq_len(period) * 37) %% 101 - 50)
value_at <- function(i) pattern[(i - 1) %% period + 1]
sum_to <- function(n, values = pattern) {
  n %/% period * sum(as.double(values)) + c(0, cumsum(as.double(values)))[n %% period + 1]
}
patterned <- function(n, type) {
  gpu_trim()
  gpu_eval(rep_len(gpuVector(pattern, type = type), n))
}
edge <- 2^32
n <- edge + 70001
probes <- c(1, edge / 2 + -1:2, edge + -1:2, n)

test_that("a vector of more than 2^32 elements is reduced and subscripted", {
  x <- patterned(n, "integer")
  expect_identical(length(x), n)
  expect_equal(sum(x), sum_to(n), tolerance = 0)
  expect_equal(sum(x > 0), sum_to(n, pattern > 0), tolerance = 0)
  expect_equal(mean(x * 0.5), sum_to(n) / n / 2, tolerance = 1e-14)
  expect_equal(var(x), (sum_to(n, pattern^2) - sum_to(n)^2 / n) / (n - 1), tolerance = 1e-12)
  expect_identical(x[probes][], value_at(probes))
  expect_identical(x[gpuVector(probes)][], value_at(probes))
  expect_identical(x[n], value_at(n))
  expect_identical(x[(edge - 5):(edge + 5)][], value_at((edge - 5):(edge + 5)))
  expect_identical(rev(x)[probes][], value_at(n + 1 - probes))
  expect_identical(x[-1][probes[-10]][], value_at(probes[-10] + 1))
  expect_identical(tail(x, 3)[], value_at(n - 2:0))
  expect_identical(gpu_eval(x * 2L)[probes][], 2L * value_at(probes))
  expect_output(print(x), formatC(n, format = "f", digits = 0, big.mark = ","))

  x[c(edge + 7, n - 1)] <- c(1000L, -1000L)
  expect_equal(c(which.max(x), which.min(x)), c(edge + 7, n - 1), tolerance = 0)
  expect_identical(range(x), c(-1000L, 1000L))
  expect_equal(which(abs(x) > 100)[], c(edge + 7, n - 1), tolerance = 0)
  expect_identical(x[abs(x) > 100][], c(1000L, -1000L))
  expect_identical(cummax(x)[edge + 6:7][], c(50L, 1000L))
})

test_that("a vector of more than 2^32 elements has a median and running sums", {
  x <- patterned(n, "float")
  expect_equal(median(x), median(pattern), tolerance = 0)
  expect_equal(cumsum(x)[probes][], sum_to(probes), tolerance = 1e-6)
})

test_that("random numbers do not repeat after 2^32", {
  u <- withr::with_seed(1, gpu_runif(n))
  expect_false(any(u[1:1000] == u[edge + 1:1000]))
  expect_equal(mean(u), 0.5, tolerance = 1e-4)
})

test_that("more than 2^32 doubles, which exceed OpenCL's largest buffer, are reduced", {
  x <- patterned(n, "double")
  expect_identical(sum(x * x), sum_to(n, pattern^2))
  expect_identical(x[probes][], as.double(value_at(probes)))
})

test_that("a matrix of more than 2^31 elements has margins, subscripts and products", {
  # With this height, element (i, j) is pattern[i + 3 (j - 1)].
  rows <- period * ceiling(edge / 2 / 32 / period) + 3
  cols <- 33
  X <- patterned(rows * cols, "double")
  dim(X) <- c(rows, cols)
  top <- outer(seq_len(period), seq_len(cols), function(i, j) 1 * value_at(i + 3 * (j - 1)))
  repeats <- rows %/% period + (seq_len(period) <= 3)
  some <- c(1, 2, rows - 1, rows)
  sample <- top[(some - 1) %% period + 1, ]
  b <- seq_len(cols) - 7

  expect_identical(X[some, ][], sample)
  expect_identical(t(X)[, some][], t(sample))
  expect_identical(X[cbind(rows, cols)], sample[4, cols])
  expect_identical(colSums(X)[], colSums(top * repeats))
  expect_identical(rowSums(X)[some][], rowSums(sample))
  expect_identical(max.col(X, "first")[some][], max.col(sample, "first"))
  expect_identical((X %*% b)[some][], drop(sample %*% b))
  expect_identical((X %*% cbind(b, -b))[some, 2][], drop(sample %*% -b))
  expect_identical(crossprod(X)[], crossprod(top, top * repeats))
  expect_identical(drop(crossprod(X, X[, cols])[]), colSums(top * top[, cols] * repeats))
  expect_identical(gpu_eval(t(X))[, some][], t(sample))
  expect_identical((X %*% diag(cols))[some, ][], sample)
  expect_identical(apply(X, 2, cumsum)[rows, ][], colSums(top * repeats))
  X[rows, cols] <- 1e6
  expect_equal(which.max(X), rows * cols, tolerance = 0)
})
