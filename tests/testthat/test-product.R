test_that("t() transposes across tile edges and keeps names", {
  withr::local_seed(1)
  for (sizes in list(c(2, 3), c(17, 65), c(300, 257), c(3, 5000), c(5000, 3))) {
    expect_like_base(t(x), x = random_matrix(sizes[1], sizes[2]))
  }
  M <- structure(matrix(1:6, 2, dimnames = list(r = c("a", "b"), c = NULL)), unit = "m")
  expect_like_base(list(t(x), t(t(x)) + x), x = M)
  expect_like_base(t(x), x = c(a = 1, b = 2), launches = FALSE)
  expect_error(t(gpuArray(1:8, c(2, 2, 2))), "not a matrix", class = "gpufuse_error")
})

test_that("products agree with base R", {
  withr::local_seed(2)
  for (sizes in list(c(1, 1, 1), c(5, 3, 4), c(70, 129, 33), c(1, 200, 1), c(40, 1, 30))) {
    expect_like_base(
      list(
        a %*% b, crossprod(t(a), b), tcrossprod(a, t(b)), crossprod(a), tcrossprod(b), t(b) %*% t(a)
      ),
      a = random_matrix(sizes[1], sizes[2]), b = random_matrix(sizes[2], sizes[3]),
      tolerance = 1e-13, scaled = TRUE
    )
  }
})

test_that("vectors become rows or columns exactly when base R makes them so", {
  shapes <- list(
    2, c(1, 2), c(1, 2, 3), matrix(1), matrix(1:3, 1), matrix(1:3), matrix(1:6, 2), matrix(1:6, 3)
  )
  for (f in list(`%*%`, crossprod, tcrossprod)) {
    for (a in shapes) {
      for (b in shapes) {
        if (inherits(try(f(a, b), silent = TRUE), "try-error")) {
          expect_error(f(to_device(a), b), "non-conformable", class = "gpufuse_error_shape")
        } else {
          expect_like_base(f(x, y), x = a, y = b)
        }
      }
    }
  }
  expect_like_base(list(crossprod(x), tcrossprod(x)), x = c(a = 1, b = 2, c = 3))
})

test_that("products keep dimnames, spread NA, and take host, integer and empty operands", {
  M <- matrix(c(1, 2, 3, 4, 5, 6), 2, dimnames = list(r = c("a", "b"), c = c("x", "y", "z")))
  expect_like_base(list(x %*% t(M), crossprod(x), tcrossprod(x), x %*% 1:3, 1:2 %*% x), x = M)
  expect_like_base(list(x %*% 1:3, tcrossprod(x)), x = `rownames<-`(M, NULL))
  expect_like_base(x %*% y, x = matrix(c(1, NA, Inf, 0), 2), y = diag(2), nan = FALSE)
  expect_like_base(crossprod(x), x = matrix(c(TRUE, FALSE, TRUE, TRUE), 2))
  expect_like_base(
    list(x %*% y, y %*% x), x = matrix(0, 2, 0), y = matrix(0, 0, 2), launches = FALSE
  )
})

test_that("float products stay float", {
  withr::local_seed(3)
  result <- expect_like_base(
    x %*% x, x = random_matrix(9, 9), type = "float", tolerance = 1e-5, scaled = TRUE
  )
  expect_identical(gpu_type(result), "float")
})

test_that("a shape error names the call and both shapes", {
  A <- gpuMatrix(nrow = 10, ncol = 2)
  B <- gpuMatrix(nrow = 3, ncol = 5)
  error <- expect_error(A %*% B, "`A` is 10 x 2 and `B` is 3 x 5", class = "gpufuse_error_shape")
  expect_identical(conditionCall(error), quote(A %*% B))
  error <- expect_error(
    gpu_eval(A + B), "`A` is 10 x 2 and `B` is 3 x 5", class = "gpufuse_error_shape"
  )
  expect_identical(conditionCall(error), quote(A + B))
  expect_error(A * 1:21, "do not match", class = "gpufuse_error_shape")
})

test_that("a product of a matrix with itself is exactly symmetric, with or without weights", {
  withr::local_seed(4)
  for (sizes in list(c(301, 3), c(1500, 33), c(20000, 90), c(20001, 100), c(900, 130), c(40, 70))) {
    results <- expect_like_base(
      list(t(x) %*% x, t(x) %*% (w * x), crossprod(x * w, x), crossprod(x - 1), tcrossprod(t(x))),
      x = random_matrix(sizes[1], sizes[2]), w = runif(sizes[1]), tolerance = 1e-13, scaled = TRUE
    )
    for (result in to_host(results)) expect_identical(result, t(result))
  }
})

test_that("factors that vary by column, or two different matrices, are not taken as symmetric", {
  withr::local_seed(5)
  expect_like_base(
    list(
      crossprod(x, x * rep(1:6, each = 60)), crossprod(x, x * 1:120), crossprod(x, x * y),
      crossprod(x, w / x), crossprod(x + 1, y), tcrossprod(t(x) * 1:6, t(x))
    ),
    x = random_matrix(60, 6), y = random_matrix(60, 6), w = runif(60),
    tolerance = 1e-13, scaled = TRUE
  )
})

test_that("transposes, blocks and lazy tall factors are not stored", {
  skip_without_device()
  withr::local_seed(6)
  x <- to_device(random_matrix(5000, 20))
  w <- to_device(runif(5000))
  factors <- list(t(x), w * x, x[1:4000, 2:9], x - 1)
  expect_near(factors[[1]] %*% factors[[2]], t(x[]) %*% (w[] * x[]), 1e-13)
  expect_near(factors[[3]] %*% diag(8), x[][1:4000, 2:9], 1e-15)
  expect_near(factors[[4]] %*% 1:20, (x[] - 1) %*% 1:20, 1e-13)
  expect_identical(vapply(factors, cpp_location, ""), rep("lazy", 4))
})

test_that("NA and infinities reach only their own rows and columns, and survive zeros", {
  withr::local_seed(7)
  x <- random_matrix(700, 35)
  x[700, 35] <- NA
  x[3, 2] <- Inf
  expect_like_base(
    list(crossprod(x), crossprod(x, 0 * y), x %*% numeric(35), t(y) %*% x, x %*% diag(35)),
    x = x, y = runif(700), nan = FALSE, tolerance = 1e-13, scaled = TRUE
  )
})

test_that("products large enough for the backend's library agree with base R", {
  withr::local_seed(8)
  expect_like_base(
    list(a %*% b, crossprod(b), t(b) %*% (w * b)),
    a = random_matrix(515, 513), b = random_matrix(513, 511), w = runif(513),
    tolerance = 1e-13, scaled = TRUE
  )
})

test_that("a tall matrix times a few columns agrees with base R", {
  skip_without_device()
  withr::local_seed(9)
  rows <- 1024 * gpu_device()$compute_units + 3
  expect_like_base(
    list(x %*% b[, 1], x %*% b[, 2:4], (x - 1) %*% b, tcrossprod(x, t(b[])[1:3, ])),
    x = replace(random_matrix(rows, 7), rows, NA), b = random_matrix(7, 11),
    tolerance = 1e-14, scaled = TRUE, nan = FALSE
  )
})

test_that("a product has no dimnames when only the shared extent is named", {
  X <- matrix(c(1, 2, 3, 4, 5, 6), 3, dimnames = list(NULL, c("a", "b")))
  expect_like_base(list(X %*% c(1, 2), tcrossprod(X)), X = X)
})

test_that("small products run in base R", {
  withr::local_options(gpufuse.min_length = 1e4)
  x <- matrix(1:6, 2, dimnames = list(c("a", "b"), NULL))
  launched <- count("launches", result <- gpuMatrix(x) %*% c(1, 2, 3))
  expect_identical(list(launched, is_gpu(result), result[]), list(0, TRUE, x %*% c(1, 2, 3)))
})
