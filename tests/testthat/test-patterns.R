test_that("row(), col() and the triangles are made on the device", {
  expect_each_like_base(M = matrix(1:12 / 2, 3, dimnames = list(1:3, NULL)), x = c(2, 5), {
    row(M) * 10L + col(M)
    M[lower.tri(M)]
    upper.tri(M, diag = TRUE)
    lower.tri(x, TRUE)
    row(x)
    col(M, as.factor = TRUE)
    lower.tri(M[0, ])
    lower.tri(dist(M))
  })
  skip_without_device()
  large <- gpuMatrix(nrow = 300, ncol = 300)
  expect_lt(count("bytes_uploaded", expect_equal(sum(lower.tri(large)), choose(300, 2))), 4096)
})

test_that("embed() and toeplitz() are base R's", {
  expect_each_like_base(x = c(a = 1.5, b = NA, c = 3, d = 7), M = matrix(1:10, 5), {
    embed(x, 3)
    embed(M, 2)
    embed(M[, 1], 5)
    embed(x, 5)
    toeplitz(x)
    toeplitz(M[, 2])
    toeplitz(M)
  })
})

test_that("rle() finds runs, and counts each NA as one", {
  x <- withr::with_seed(1, sample(c(1, 1, 1, 2, NA), 500, TRUE))
  expect_like_base(unclass(rle(x)), x = x, downloads = Inf)
  expect_like_base(as.Date("2020-01-01") + rle(x)$lengths, x = c(1, 1, 2))
  expect_identical(rle(to_device(x) > 1), base::rle(x > 1))
  expect_like_base(unclass(rle(x)), x = c(a = 1L, b = 1L, c = 2L))
  expect_like_base(unclass(rle(x)), x = c(4, 4))
})

test_that("mahalanobis() measures rows on the device", {
  X <- withr::with_seed(2, matrix(rnorm(300), 100, dimnames = list(1:100, NULL)))
  expect_like_base(mahalanobis(X, colMeans(X), cov(X)), X = X, tolerance = 1e-12)
  expect_like_base(mahalanobis(X, FALSE, diag(3) + 1, TRUE), X = X, tolerance = 1e-12)
  expect_like_base(mahalanobis(x, 1:2, diag(2)), x = c(3, 5), launches = FALSE)
})
