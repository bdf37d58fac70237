edges <- c(0, -0, 1, -1, 0.5, -2.5, 3, 1e-310, 1e300, -1e300, Inf, -Inf, NA, NaN)
whole <- c(0L, 1L, -1L, 2L, -7L, 46341L, .Machine$integer.max, -.Machine$integer.max, NA)
truth <- c(TRUE, FALSE, NA)

# Every pair but NA with NaN, where base R's answer depends on the platform.
pairs_of <- function(a, b) {
  grid <- expand.grid(x = a, y = b)
  grid[!(is.na(grid$x) & is.na(grid$y) & is.nan(grid$x) != is.nan(grid$y)), ]
}

test_that("arithmetic on doubles gives R's bits", {
  withr::local_seed(1)
  p <- rbind(pairs_of(edges, edges), data.frame(x = rnorm(3000), y = rnorm(3000)))
  expect_like_base(list(x + y, x - y, x * y, x / y, x * y + x, -x), x = p$x, y = p$y)
  for (divisor in c(0.1, 3, -7e-200, 1e-310, 0, Inf)) expect_like_base(x / divisor, x = p$x)
  expect_like_base(x^2, x = p$x)
})

test_that("powers follow R's special cases and are exact for whole numbers", {
  p <- pairs_of(edges, setdiff(edges, c(1e300, -1e300)))
  expect_like_base(x^y, x = p$x, y = p$y, tolerance = 1e-15)
  p <- pairs_of(c(2, 3, 5, 7, 10, -3), as.double(0:18))
  expect_like_base(x^y, x = p$x, y = p$y)
  tens <- cumprod(rep(10, 22))
  expect_identical((10^to_device(-22:22))[], c(rev(1 / tens), 1, tens))
})

test_that("%% and %/% take the divisor's sign", {
  p <- pairs_of(
    c(-7, -1, -1e-20, 0, 0.3, 1, 5.5, 1e15, Inf, NA), c(-3, -0.25, 0, 2, 7, Inf, -Inf, NA)
  )
  p <- p[!(is.na(p$x) & p$y %in% 0), ]
  expect_like_base(list(x %% y, x %/% y), x = p$x, y = p$y)
  p <- pairs_of(seq(-5, 5, by = 0.1), c(0.1, 0.2, -0.3))
  expect_like_base(list(x %% y, x %/% y), x = p$x, y = p$y)
})

test_that("integer arithmetic stays integer, and overflows to NA with a warning", {
  p <- pairs_of(whole, whole)
  for (operator in c(`+`, `-`, `*`, `%%`, `%/%`, `/`)) {
    expect_like_base(operator(x, y), x = p$x, y = p$y)
  }
  expect_like_base(list(-x, +x, x + x, x * 0.5), x = truth)
  expect_like_base(x^y, x = c(2L, NA, 1L, NA), y = c(-1L, 0L, NA, 2L))
})

test_that("comparisons and logic propagate NA", {
  p <- pairs_of(edges, edges)
  expect_like_base(list(x == y, x != y, x < y, x <= y, x > y, x >= y, x & y, !x), x = p$x, y = p$y)
  p <- pairs_of(whole, truth)
  expect_like_base(list(x == y, x > y, x < 0.5, x & y, x | y, !y), x = p$x, y = p$y)
})

test_that("tests of missing and infinite values keep only the shape", {
  x <- structure(matrix(edges, 2, dimnames = list(c("a", "b"), NULL)), unit = "m")
  expect_like_base(list(is.na(x), is.nan(x), is.finite(x), is.infinite(x)), x = x)
  expect_like_base(list(is.na(x), is.nan(x) | is.infinite(x), is.finite(x)), x = c(a = 1L, b = NA))
})

test_that("the shorter operand is recycled, on either side", {
  withr::local_seed(2)
  for (sizes in list(c(12, 3), c(3000, 1500), c(2, 5000), c(700, 7), c(10, 4), c(5, 1))) {
    a <- runif(sizes[1])
    b <- runif(sizes[2])
    expect_like_base(x - y, x = a, y = b)
    expect_like_base(x - b, x = a)
  }
  expect_like_base((x + 1:2) * 1:3 - 1:4, x = as.double(1:24))
})

test_that("attributes follow base R", {
  M <- matrix(c(1, 2, 3, 4, 5, 6), 2, dimnames = list(r = c("a", "b"), NULL))
  named <- stats::setNames(c(1, 2, 3, 4, 5, 6), letters[1:6])
  tagged <- structure(c(6, 5, 4, 3, 2, 1), unit = "m")
  operands <- list(M, unname(M), named, rev(named), tagged, array(tagged, 6, list(LETTERS[1:6])))
  for (a in operands) {
    for (b in operands) {
      if (is.array(a) && is.array(b) && !identical(dim(a), dim(b))) next
      expect_like_base(list(x + y, x > y), x = a, y = b)
    }
    expect_like_base(list(-x, c(k = 2) * x), x = a)
  }
  expect_like_base(x * y, x = matrix(2), y = named)
})

test_that("empty operands give empty results of the right type", {
  expect_like_base(
    list(x + 1, x > y, -x, sqrt(x), is.na(x)), x = integer(), y = 1:3, launches = FALSE
  )
  expect_like_base(x * 2, x = matrix(0, 0, 3), launches = FALSE)
})

test_that("floats stay floats beside host numbers and integers, and not beside doubles", {
  x <- gpuVector(c(0.1, 2, NA), type = "float")
  for (result in list(x * 0.1, c(1, 2, 3) + x, x / gpuVector(1:3), x^2, sqrt(x), -x)) {
    expect_identical(gpu_type(result), "float")
  }
  expect_identical(gpu_type(x + gpuVector(c(1, 2, 3))), "double")
  expect_identical(gpu_type(x > 1), "logical")
  expect_like_base(
    x * 3 + x / 7 - x^3 + x %% 2, x = c(0.1, 0.4, NA), type = "float", tolerance = 1e-6
  )
})

test_that("operands of other classes take the host route", {
  allow_host_route()
  x <- gpuVector(c(1, 2))
  expect_identical((x == "1")[], c(TRUE, FALSE))
  expect_identical((x + NULL)[], numeric())
  expect_error(x + "a", "non-numeric", class = "gpufuse_error")
})

test_that("an operator beside another class gives base R's value, or on R 4.2 an error", {
  skip_if_not_installed("bit64")
  allow_host_route()
  others <- list(
    factor(c(10, 20)), factor(c(10, 20), ordered = TRUE), as.Date("2020-01-01"), ts(1:2),
    as.POSIXct("2020-01-01", "UTC"), as.difftime(1, units = "days"), data.frame(a = 1:2),
    bit64::as.integer64(1:2)
  )
  outcome <- function(f, a, b) tryCatch(suppressWarnings(fetch(f(a, b))), error = identity)
  operators <- c(`+`, `==`, `<`, compiler::cmpfun(function(a, b) a * b))
  for (values in list(c(10, 21), 1:2)) {
    for (other in others) {
      for (f in c(operators, lapply(operators, function(f) function(a, b) f(b, a)))) {
        got <- outcome(f, other, gpuVector(values))
        want <- outcome(f, other, values)
        if (getRversion() < "4.3.0") {
          expect_match(conditionMessage(got), "`x[]`", fixed = TRUE)
          expect_s3_class(got, "gpufuse_error_type")
        } else if (inherits(want, "error")) {
          expect_s3_class(got, "error")
        } else {
          expect_identical(got, want)
        }
      }
    }
  }
  if (getRversion() < "4.3.0") expect_warning(factor(1) + Sys.Date(), "Incompatible methods")
})

test_that("a small comparison leaves R's shared TRUE alone", {
  withr::local_options(gpufuse.min_length = 100)
  expect_true(is_gpu(gpuVector(2) > 0))
  expect_null(attributes(2 > 0))
})

test_that("host numbers count as floats beside a float array, wherever the work runs", {
  allow_host_route()
  original <- gpu_device()
  withr::defer(gpu_use(original))
  check <- function() {
    x <- gpuVector(c(0.1, 0.7), type = "float")
    expect_identical((x == c(0.1, 0.7))[], c(TRUE, TRUE))
    expect_identical((c(a = 0.1, b = 0.7) - x)[], c(a = 0, b = 0))
    expect_identical((dunif(x, 0.7, 1) > 0)[], c(FALSE, TRUE))
    expect_identical(gpu_punif(x[], 0.1, 0.7, type = "float"), c(0, 1))
    expect_identical(log(x, c(0.1, 0.7))[], c(1, 1))
    expect_identical(match(x, c(0.7, 0.1))[], 2:1)
    expect_identical(findInterval(x, c(0.1, 0.7))[], 1:2)
  }
  check()
  withr::with_options(list(gpufuse.min_length = 100), check())
  gpu_use("none")
  check()
})

test_that("a symbol as an operand is not evaluated", {
  allow_host_route()
  expect_identical((gpuVector(1:2) == quote(unbound))[], c(FALSE, FALSE))
})

test_that("log() takes its arguments by name in either order", {
  expect_like_base(log(base = 2, x = x), x = c(8, 32))
  expect_like_base(log(base = 2, x), x = c(8, 32))
})

test_that("integers are compared with a whole number as integers", {
  k <- c(-3L, NA, 2L, .Machine$integer.max)
  expect_like_base((k > 2) + 2L * (-3 >= k) + 4L * (k == 2147483647) + 8L * (k & 0), k = k)
  expect_like_base((k > 2.5) + 2L * (k > -2147483648) + 4L * (k < 2147483648), k = k)
  expect_no_match(gpu_explain(gpuVector(k) > 2)$source, "double")
})

test_that("a square has the type of any other power", {
  two <- gpuVector(2, type = "float")
  expect_identical(gpu_type(gpuVector(1:3)^two), "float")
  expect_identical(gpu_type(gpuVector(c(1, 2))^two), "double")
  expect_identical(gpu_type(gpuVector(1:3, type = "float")^gpuVector(2)), "double")
})
