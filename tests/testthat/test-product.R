random_matrix <- function(rows, cols) matrix(rnorm(rows * cols), rows, cols)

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
      list(a %*% b, crossprod(t(a), b), tcrossprod(a, t(b)), crossprod(a), tcrossprod(b), t(b) %*% t(a)),
      a = random_matrix(sizes[1], sizes[2]), b = random_matrix(sizes[2], sizes[3]),
      tolerance = 1e-13, scaled = TRUE
    )
  }
})

test_that("vectors become rows or columns exactly when base R makes them so", {
  shapes <- list(2, c(1, 2), c(1, 2, 3), matrix(1), matrix(1:3, 1), matrix(1:3), matrix(1:6, 2), matrix(1:6, 3))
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
  expect_like_base(x %*% y, x = matrix(c(1, NA, Inf, 0), 2), y = diag(2), nan = FALSE)
  expect_like_base(crossprod(x), x = matrix(c(TRUE, FALSE, TRUE, TRUE), 2))
  expect_like_base(list(x %*% y, y %*% x), x = matrix(0, 2, 0), y = matrix(0, 0, 2), launches = FALSE)
})

test_that("float products stay float", {
  withr::local_seed(3)
  result <- expect_like_base(x %*% x, x = random_matrix(9, 9), type = "float", tolerance = 1e-5, scaled = TRUE)
  expect_identical(gpu_type(result), "float")
})

test_that("a shape error names the call and both shapes", {
  A <- gpuMatrix(nrow = 10, ncol = 2)
  B <- gpuMatrix(nrow = 3, ncol = 5)
  error <- expect_error(A %*% B, "`A` is 10 x 2 and `B` is 3 x 5", class = "gpufuse_error_shape")
  expect_identical(conditionCall(error), quote(A %*% B))
  error <- expect_error(gpu_eval(A + B), "`A` is 10 x 2 and `B` is 3 x 5", class = "gpufuse_error_shape")
  expect_identical(conditionCall(error), quote(A + B))
  expect_error(A * 1:21, "do not match", class = "gpufuse_error_shape")
})
