x <- c(1.5, NA, -2, 4, 0, 7, NaN, 9, -3, 11)
M <- matrix(as.double(1:30), 5)
L <- matrix(as.double(1:6), 2, dimnames = list(c("a", "b"), c("x", "y", "z")))

test_that("assignment into a vector gives base R's answers", {
  expect_each_like_base(x = x, v = c(10, 20, 30), {
    `[<-`(x, 2:4, v)
    `[<-`(x, 9:2, 1:2 + 0)
    `[<-`(x, -1, v)
    `[<-`(x, -4, v)
    `[<-`(x, 3, 0)
    `[<-`(x, c(5, 1, 9), v)
    `[<-`(x, c(0, 1, 2, 7), v)
    `[<-`(x, 1:4, v)
    `[<-`(x, c(TRUE, FALSE), 1:5 + 0)
    `[<-`(x, c(1, NA), 5)
    `[<-`(x, NA_integer_, 5)
    `[<-`(x, 0, numeric())
    `[<-`(x, , 1:2 + 0)
    `[<-`(x, c(1, NA, 3), v)
    `[<-`(x, x > 0, 1:7)
    `[<-`(x, 1:2, numeric())
    `[<-`(x, 1, NULL)
    `[<-`(x, -1:1, 0)
    replace(x, !is.na(x) & x > 5, v)
  })
})

test_that("the last of repeated positions wins", {
  set.seed(1)
  i <- sample(50, 5000, replace = TRUE)
  expect_like_base(`[<-`(x, i, v), x = numeric(60), i = i, v = rnorm(5000), downloads = 64)
  expect_each_like_base(M = M, {
    `[<-`(M, c(2, 2, 2), 1:3 + 0)
    `[<-`(M, c(1, 3, 1), c(2, 2), 1:6 + 0)
    `[<-`(M, cbind(c(1, 2, 1), 3), 1:3 + 0)
  })
})

test_that("a vector grows, and its type widens", {
  expect_each_like_base(x = c(a = 1, b = 2), n = 1:4, M = L, {
    `[<-`(x, 5, 9)
    `[<-`(x, c(FALSE, FALSE, FALSE), 9)
    `[<-`(x, c("q", "a", "q", "", ""), 1:5 + 0)
    `[<-`(n, "k", 7L)
    `[<-`(n, 2, 0.5)
    `[<-`(n, 0, 0.5)
    `[<-`(n > 2, 1, 5L)
    `[<-`(M, 8, 1)
    `[[<-`(x, 4, 1)
    `[[<-`(x, "z", 1)
    `[[<-`(M, "b", 2, 0)
    `[[<-`(M, 3, 2, 0)
    `[[<-`(x, 1, 1:2)
    `[[<-`(x, 0, 1)
  })
})

test_that("assignment into a matrix or an array gives base R's answers", {
  expect_each_like_base(M = M, L = L, A = array(as.double(1:27), c(3, 3, 3)), {
    `[<-`(M, 2:5, 2:6, M[1:4, 1:5] * 2)
    `[<-`(M, 5:2, 6:2, 1:20 + 0)
    `[<-`(M, -1, , 0)
    `[<-`(M, 1, , M[2, ])
    `[<-`(M, , 6, 100)
    `[<-`(M, , , 1:2 + 0)
    `[<-`(M, M[, 1] > 3, , 0)
    `[<-`(M, c(1, NA), 1, 0)
    `[<-`(M, 1:2, 1:2, 1:3)
    `[<-`(M, 6, 1, 0)
    `[<-`(M, c(1, NA), 1, 1:2)
    `[<-`(L, "b", c("z", "x"), c(8, 9))
    `[<-`(L, L > 2, 0)
    `[<-`(A, , -1, , 0)
    `diag<-`(L, c(8, 9))
    `diag<-`(L, 1:3)
  })
})

test_that("one value under a mask is a lazy select", {
  expect_like_base(replace(x, x < 0, NA), x = x)
  d <- gpuVector(x)
  expect_equal(count("launches", d[d < 0] <- 0), 0)
})

test_that("arrays are values", {
  a <- gpuMatrix(M)
  row <- a[1, ]
  b <- a
  for (j in 1:6) b[, j] <- j
  expect_identical(list(a[], row[], b[]), list(M, M[1, ], col(M) + 0))
})

test_that("complex values move like any others", {
  expect_each_like_base(z = complex(real = 1:6, imaginary = 6:1), {
    z[c(5, NA, 2)]
    `[<-`(z, -1, 1i)
    c(z, 2.5)
  })
})

test_that("floats stay floats beside host numbers", {
  f <- gpuVector(c(1, 2, 3), type = "float")
  f[2] <- 0.1
  expect_identical(gpu_type(f), "float")
})

test_that("other types of value take the host route", {
  allow_host_route()
  expect_identical(`[<-`(gpuVector(1:2), 2, "a"), c("1", "a"))
  expect_identical(`[<-`(gpuVector(1:2), 2, list(5)), list(1L, 5))
})

test_that("a stencil step takes two kernels and no transfer", {
  skip_without_device()
  step <- function(u, i = 2:9, j = 2:11) {
    u[i, j] <- u[i, j] + 0.2 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j])
    u
  }
  u <- volcano[1:10, 1:12]
  d <- gpuMatrix(u)
  before <- gpu_stats()
  d <- step(d)
  change <- unlist(gpu_stats()) - unlist(before)
  expect_equal(unname(change[c("launches", "bytes_uploaded", "bytes_downloaded")]), c(2, 0, 0))
  expect_identical(d[], step(u))
})

test_that("random subscripts read and write as in base R", {
  set.seed(3)
  draw <- function(n) {
    switch(sample(5, 1),
      sample(n, 1):sample(n, 1),
      sample(0:n, 4, replace = TRUE),
      -sample(n + 1, 2),
      sample(c(TRUE, FALSE), n, replace = TRUE),
      sample(n + 1, 3)
    )
  }
  for (trial in 1:40) {
    i <- draw(5)
    j <- draw(6)
    do.call(expect_each_like_base, list(M = M, bquote({
      M[.(i), .(j)]
      `[<-`(M, .(i), .(j), seq_along(M[.(i), .(j)]) + 0.5)
    })))
  }
})

test_that("most of a large array is assigned in any order, and the last value still wins", {
  withr::local_seed(7)
  x <- runif(2^20)
  i <- c(sample(2^20, 2^20 - 1, TRUE), 2^20 + 3)
  expect_like_base(`[<-`(x, i, 1:4), x = x, i = i)
  i <- sample(2048, 1500, TRUE)
  expect_like_base(`[<-`(M, i, , -M[1:1500, ]), M = matrix(x, 2048), i = i)
  expect_like_base(`[<-`(M, i, j, 1:1500), M = matrix(x, 2048), i = i, j = sample(512, 600, TRUE))
})

test_that("nothing can be assigned to any part of an empty array", {
  expect_like_base(`[<-`(x, 1, value = x), x = matrix(0, 0, 3), launches = FALSE)
  expect_like_base(`[<-`(x, c(TRUE, NA), value = x), x = logical(), launches = FALSE)
})
