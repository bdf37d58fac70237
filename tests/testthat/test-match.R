specials <- c(a = 0, b = NA, c = NaN, d = -0, e = Inf, f = NA, g = NaN, h = 1, i = 1)

repeats <- function(x, ...) list(unique(x, ...), duplicated(x, ...), anyDuplicated(x, ...))

test_that("match() and %in% tell NA from NaN but not -0 from 0", {
  expect_like_base(list(match(x, y), x %in% y), x = specials, y = c(NaN, -0, 1, 1))
  expect_like_base(match(x, c(1L, NA), nomatch = 0), x = specials)
  expect_like_base(match(specials, y), y = c(NA, TRUE, FALSE))
  expect_like_base(match(x, x, incomparables = c(NA, 1)), x = specials)
  expect_like_base(x %in% c(2, 3.5), x = matrix(1:4, 2))
  expect_like_base(list(match(x, numeric()), x %in% NULL), x = 1:3, launches = FALSE)
  expect_like_base(match(x, 1:3), x = numeric(), launches = FALSE)
  expect_like_base(match(x, c(0.5, NA)), x = c(NA, 0.25, 0.5), type = "float")
})

test_that("other types of table take the host route", {
  allow_host_route()
  expect_identical((to_device(1:3) %in% c("2", "x"))[], c(FALSE, TRUE, FALSE))
  expect_identical(match(factor(3:2), to_device(2:3))[], 2:1)
})

test_that("unique() and duplicated() keep the order of appearance", {
  set.seed(1)
  inputs <- list(specials, c(TRUE, NA, TRUE), 1:5, sample(3e4, 5e4, TRUE), round(rnorm(5e4), 2))
  for (x in inputs) {
    expect_like_base(list(repeats(x), repeats(x, fromLast = TRUE)), x = x)
    expect_like_base(match(x, y), x = x, y = rev(x)[c(TRUE, FALSE)])
  }
  expect_like_base(repeats(x, incomparables = NA), x = specials)
  expect_like_base(1 / unique(x), x = c(-0, 0))
  expect_like_base(repeats(x), x = numeric(), launches = FALSE)
})

test_that("matrices are compared by row or by column", {
  set.seed(2)
  x <- matrix(sample(c(0, 1, NA), 600, TRUE), 200, dimnames = list(1:200, letters[1:3]))
  expect_like_base(list(repeats(x), repeats(x, fromLast = TRUE)), x = x, downloads = Inf)
  expect_like_base(repeats(x), x = unname(x))
  expect_like_base(repeats(x, MARGIN = 2), x = t(x), downloads = Inf)
  expect_like_base(repeats(x), x = x[, 1, drop = FALSE], downloads = Inf)
  expect_like_base(repeats(x), x = array(c(1, 2, 1), 3, list(letters[1:3])))
})

test_that("floats compare and rank alike on either side of gpufuse.min_length", {
  skip_without_device()
  x <- gpuVector(c(0.1, 0.7, 0.7), type = "float")
  for (least in c(0, 1e4)) {
    withr::local_options(gpufuse.min_length = least)
    expect_identical((x %in% 0.1)[], c(TRUE, FALSE, FALSE))
    expect_identical(match(c(0.7, 0.1), x)[], 2:1)
    expect_identical(findInterval(x, c(0.1, 0.7))[], c(1L, 2L, 2L))
    expect_identical(c(outer(x, 0.7, "==")[]), c(FALSE, TRUE, TRUE))
    expect_identical(c(sweep(t(x), 1, 0.7, "==")[]), c(FALSE, TRUE, TRUE))
    expect_identical(gpu_type(rank(x)), "double")
  }
})

test_that("long integer vectors are matched whether their range is short or long", {
  withr::local_seed(5)
  top <- .Machine$integer.max
  for (values in list(c(-3:500, NA), c(top - 0:9), c(-top, 0L, top), NA_integer_)) {
    x <- values[sample.int(length(values), 2^20, TRUE)]
    y <- c(NA, -top, -4L, -3L, 500L, 501L, 502L, top)
    expect_like_base(
      list(unique(x), sum(duplicated(x, fromLast = TRUE)), match(y, x), sum(x %in% y[4:6])),
      x = x, y = y
    )
  }
})
