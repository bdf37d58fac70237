test_that("rowsum agrees with base R for few and many groups, and repeats its result", {
  withr::local_seed(3)
  for (shape in list(c(2, 2), c(32, 2), c(33, 5000), c(1025, 3), c(70001, 2))) {
    x <- matrix(runif(prod(shape)), shape[1])
    for (groups in c(1, 5, 64, 65, 20000)) {
      g <- sample(groups, shape[1], TRUE, prob = seq_len(groups)^-1)
      expect_like_base(rowsum(x, g), x = x, g = g, tolerance = 1e-13, downloads = 2e5)
    }
  }
  x <- to_device(x)
  for (g in list(g, g %% 7L)) expect_identical(rowsum(x, g)[], rowsum(x, g)[])
})

test_that("rowsum labels and orders groups of every type as base R does", {
  x <- cbind(a = 1:6 / 2, b = c(1, NA, 3, Inf, -Inf, 6))
  numbers <- list(
    c(7L, -2L, 7L, 0L, -2L, 7L), c(2e9L, -2e9L, 1L, 1L, 2e9L, 1L), c(2.5, 1, 2.5, -1, 1, 1),
    c(2L, NA, 1L, NA, 2L, 1L), c(2, NaN, NA, 1, NaN, 2), c(TRUE, FALSE, TRUE, TRUE, TRUE, FALSE),
    matrix(c(2L, 2L, 1L, 1L, 1L, 3L))
  )
  others <- list(
    c("b", "a", "b", "C", "a", "a"), factor(c(3, 1, 3, 9, 1, 1), c(9, 5, 3, 1)),
    factor(c("b", NA, "a", "a", "b", NA), c("b", "a")), as.Date("2020-01-01") + c(2, 1, 2, 2, 0, 1)
  )
  for (reorder in c(TRUE, FALSE)) {
    for (g in numbers) expect_like_base(rowsum(x, g, reorder), x = x, g = g, nan = FALSE)
    for (g in others) expect_like_base(rowsum(x, g, reorder), x = x, nan = FALSE)
  }
  expect_like_base(rowsum(x, g, na.rm = TRUE), x = x, g = numbers[[1]])
  expect_like_base(rowsum(c(a = 1, b = 2, c = 4), g), g = c(2L, 1L, 2L))
  expect_like_base(base::rowsum(x, 1:2), x = c(1, 2))
})

test_that("rowsum keeps the type of its input, and checks it", {
  x <- c(.Machine$integer.max, 1L, 2L, 3L, NA, 4L)
  g <- rep(1:3, each = 2)
  expect_like_base(list(rowsum(x, g), rowsum(x, g, na.rm = TRUE)), x = x)
  expect_like_base(rowsum(x, 1:300 %% 99L, na.rm = TRUE), x = c(NA, 2:300))
  sums <- expect_like_base(rowsum(x, g), x = sin(1:6), type = "float", tolerance = 1e-7)
  expect_identical(gpu_type(sums), "float")
  expect_error(rowsum(gpuVector(1:3), 1:2), "2 elements", class = "gpufuse_error")
  expect_error(rowsum(gpuVector(c(TRUE, NA)), 1:2), "numeric", class = "gpufuse_error")
})

test_that("each of many groups keeps the digits of its own scale, and its special values", {
  withr::local_seed(4)
  g <- sample(3000, 20000, TRUE)
  x <- (runif(20000) - 0.1) * 10^(g %% 600 - 310) * (-1)^g
  expect_like_base(rowsum(x, g) / rowsum(abs(x), g) + 2,
    x = x, g = g, tolerance = 1e-14, downloads = 1e5
  )
  special <- list(
    c(1e10, -1e10, 0.125), c(Inf, 1), c(-Inf, -Inf), c(Inf, -Inf), c(NA, 1), c(2, NaN), c(0, -0),
    c(-5e-324, -5e-324), c(1.5e308, 1.5e308), c(-2^32, 2^-20, 2^32)
  )
  x <- c(unlist(special), 1:70)
  g <- c(rep(seq_along(special), lengths(special)), 101:170)
  expect_like_base(list(rowsum(x, g), rowsum(x, g, na.rm = TRUE)), x = x, g = g, downloads = 1e4)
})
