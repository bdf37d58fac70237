# Data four times the memory limit.

draws <- function(n, seed = 1) withr::with_seed(seed, rnorm(n))

test_that("element-wise work streams", {
  expect_streams(
    x = draws(60001), y = draws(60001, 2), few = c(1, 2, 3), tolerance = 0,
    {
      x
      x * y + 1
      x > y
      suppressWarnings(x * few)
      x[-1] - x[-60001]
      ifelse(x > 0, x, x[5])
    }
  )
})

test_that("reductions stream", {
  x <- round(draws(60001), 1)
  expect_streams(
    x = x, gaps = replace(x, c(7, 59000), NA), k = as.integer(10 * x),
    {
      sum(dnorm(x))
      mean(x + 1e9)
      var(x)
      range(x)
      which.max(x)
      which.min(gaps)
      c(sum(gaps), sum(gaps, na.rm = TRUE))
      sum(k)
      any(x > 3)
      tabulate(k, 30)
    }
  )
})

test_that("compensation carries from chunk to chunk", {
  expect_streams(x = c(1e16, rep(1, 6e4), -1e16), tolerance = 0, {
    sum(x)
  })
})

test_that("margins and products stream, whatever the shape", {
  for (rows in c(30000, 250, 3)) {
    cols <- 60000 / rows
    expect_streams(
      X = matrix(draws(60000), rows), b = draws(cols, 2), y = draws(rows, 3),
      {
        colSums(X)
        rowMeans(X)
        max.col(X, "first")
        X %*% b
        crossprod(X, y)
        t(X)
        X * y
        if (nrow(X) >= 250) crossprod(X) else tcrossprod(X)
      }
    )
  }
})

test_that("statistics of a tall matrix stream", {
  expect_streams(
    X = matrix(draws(60000), 5000), w = draws(5000, 2)^2, B = matrix(draws(36, 3), 12),
    {
      X %*% B
      scale(X)[, ]
      cor(X)
      crossprod(X, X * w)
      isSymmetric(crossprod(X)[], tol = 0)
    }
  )
})

test_that("running results stream", {
  expect_streams(x = replace(draws(60000), 59000, NA), X = matrix(draws(60000), 300), {
    cumsum(x)
    cummax(x)
    cumsum(x > 0)
    apply(X, 2, cumsum)
  })
})

test_that("order statistics stream, with ties and missing values", {
  x <- draws(60000)
  expect_streams(
    x = x, tied = replace(round(x), 1:50000, NA), k = as.integer(x * 1000), X = matrix(x, 300),
    {
      median(x)
      quantile(x, c(0, 0.001, 0.25, 0.5, 0.9, 1))
      c(median(tied), median(tied, na.rm = TRUE))
      quantile(k, 1:9 / 10, type = 6)
      apply(X, 2, median)
    }
  )
})

test_that("look-ups, groups and compiled functions stream", {
  x <- draws(60000)
  expect_streams(x = x, X = matrix(x, 2000), g = rep_len(c(3L, 1L, 1L, 2L), 2000), {
    findInterval(x, c(-1, 0, 2))
    round(x) %in% c(0, 2)
    unique(round(x))
    duplicated(round(x), fromLast = TRUE)
    rowsum(X, g)
    apply(X, 1, function(row) c(row[1] - row[30], sum(row^2)))
  })
  local_memory_limit(120000)
  mapped <- gpu_map(function(a, b) if (a > 0) a else b, gpuVector(x), 2)
  expect_identical(mapped[], ifelse(x > 0, x, 2))
  expect_equal(gpu_dnorm(x), dnorm(x))
})

test_that("subscripts and assignment stream", {
  at <- withr::with_seed(1, sample(c(1:60010, NA), 5000))
  expect_streams(
    x = draws(60000), X = matrix(draws(60000), 5000), at = at, tolerance = 0,
    {
      x[59999]
      rev(x)
      x[at]
      x[-c(5, 900, 59000)]
      (x + 1)[at][at]
      x[x > 0]
      which(x > 2)
      X[c(9, 2, 4000), ]
      X[2:4999, 3:11]
      sort(X[1:500, 7])
      c(x, x)
      rbind(X, X)
      replace(x, 3:4, c(0, 1))
      replace(x, c(50000, 8, 900), NA)
      `[<-`(X, , 2, value = 0)
    }
  )
})

test_that("random index maps give the same elements in chunks", {
  skip_without_device()
  withr::local_seed(3)
  values <- array(draws(48000), c(40, 30, 40))
  local_memory_limit(2 * length(values))
  x <- to_device(values)
  stretch <- function(n) seq(sample(3, 1), n - sample(3, 1), by = sample(2, 1))
  for (i in 1:4) {
    order <- sample(3)
    at <- lapply(dim(values)[order], function(n) sort(stretch(n), runif(1) < 0.3))
    f <- function(a) aperm(a * 2, order)[at[[1]], at[[2]], at[[3]]]
    expect_identical(f(x)[], f(values))
  }
})

test_that("random numbers do not depend on the chunks", {
  skip_without_device()
  draw <- function() withr::with_seed(1, gpu_eval(gpu_rnorm(60001)))
  want <- draw()[]
  local_memory_limit(120000)
  x <- draw()
  expect_gte(gpu_memory()$spilled, 8 * 60001)
  expect_identical(x[], want)
  expect_lt(count("bytes_uploaded", capture.output(print(x), str(x * 2))), 1000)
})

test_that("lm() reads lazy arrays that are larger than the device", {
  skip_without_device()
  host <- draws(60000)
  noise <- draws(60000, 2)
  local_memory_limit(120000)
  x <- gpuVector(host)
  y <- 1 + 2 * x + gpuVector(noise)
  z <- x^2
  allow_host_route()
  expect_equal(
    unname(coef(lm(y ~ x + z))), unname(coef(lm(I(1 + 2 * host + noise) ~ host + I(host^2))))
  )
})

test_that("a warning from any chunk is raised", {
  skip_without_device()
  local_memory_limit(120000)
  x <- gpuVector(c(-1, rep(1, 60000)))
  expect_warning(sum(sqrt(x)), "NaNs produced")
  expect_warning(sqrt(x)[], "NaNs produced")
})

test_that("repeated positions, counts and medians of short columns stream", {
  at <- withr::with_seed(1, sample(30000, 60000, TRUE))
  expect_streams(x = draws(60000), X = matrix(draws(60000), 3), at = at, tolerance = 0, {
    `[<-`(x, at, value = -x)
    `[<-`(X, c(1, 1), at %% 20000L + 1L, value = x)
    rep(x, at %% 3L)
    apply(X, 2, median)
  })
})

test_that("parts that fill the device leave room for a lazy one", {
  skip_without_device()
  values <- as.double(1:2^14)
  local_memory_limit(4 * 8 * 2^14)
  parts <- lapply(1:4, function(i) gpuVector(values))
  expect_identical(do.call(c, c(parts, list(-parts[[1]])))[], c(rep(values, 4), -values))
})
