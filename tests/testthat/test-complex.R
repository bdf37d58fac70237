parts <- c(0, 1, -2.5, 1e-310, 1e150, Inf, -Inf, NaN)
special <- c(complex(real = rep(parts, 8), imaginary = rep(parts, each = 8)), NA)

test_that("complex data makes a device array that reads as a plain vector", {
  z <- matrix(random_complex(6), 2, dimnames = list(c("a", "b"), NULL))
  x <- gpuMatrix(z)
  expect_identical(x[], z)
  expect_identical(gpu_type(x), "complex")
  expect_s3_class(x, c("gpuMatrix", "gpuArray", "matrix", "array", "complex"), exact = TRUE)
  expect_identical(as.complex(x), as.complex(z))
  expect_identical(unclass(x)[[5]], z[[5]])
  expect_identical(unserialize(serialize(x, NULL))[], z)
  expect_output(print(x), "2 x 3 complex")
  expect_identical(gpuVector(2i, 3)[], rep(2i, 3))
  expect_identical(gpuVector(length = 2, type = "complex")[], complex(2))
  expect_identical(gpuVector(gpuVector(1:2), type = "complex")[], c(1 + 0i, 2))
  expect_error(gpuVector(z, type = "integer"), class = "gpufuse_error_type")
})

test_that("complex floats stay floats until they meet doubles", {
  x <- gpuVector(c(0.5 + 1i, 2i), type = "float")
  expect_identical(gpu_type(x), "complex float")
  expect_identical(x[], c(0.5 + 1i, 2i))
  expect_identical(gpu_type(x * 0.1i + 1:2), "complex float")
  expect_identical(gpu_type(Mod(x)), "float")
  expect_identical(gpu_type(Re(x) * 1i), "complex float")
  expect_identical(gpu_type(x + gpuVector(c(1, 2))), "complex")
})

test_that("arithmetic gives base R's values", {
  a <- matrix(random_complex(600), 20, dimnames = list(letters[1:20], NULL))
  b <- random_complex(20, seed = 2)
  for (type in list(NULL, "float")) {
    expect_complex_like_base(
      -(a + b) * Conj(a) / (b - 2i) + k * x - sqrt(a) * exp(b) + log(a) + a^-3 + b^a,
      a = a, b = b, k = 1:600, x = Re(a), type = type,
      tolerance = if (is.null(type)) 1e-13 else 1e-4
    )
  }
  expect_complex_like_base(t(a * b + a), a = a, b = b)
  expect_complex_like_base(x * 1i, x = c(one = 1, two = NA, three = -3))
})

test_that("infinite and missing parts follow base R", {
  a <- rep(special, length(special))
  b <- rep(special, each = length(special))
  expect_complex_like_base(a * b, a = a, b = b)
  expect_like_base((a == b) + 2L * (a != b), a = a, b = b)
  ordinary <- abs(Re(a)) != 1e-310 & abs(Im(a)) != 1e-310 & abs(Re(b)) != 1e-310 &
    abs(Im(b)) != 1e-310
  expect_complex_like_base(a / b, a = a[which(ordinary)], b = b[which(ordinary)], tolerance = 1e-15)
  expect_complex_like_base(list(sqrt(z), exp(z), log(z)), z = special, tolerance = 1e-13)
  expect_complex_like_base(z^k, z = c(1i, 0, 0, 0, NA, 2 + 1i), k = c(2, 0, 2, -1, 0, 5))
  expect_like_base(is.na(z) + 2L * is.nan(z) + 4L * is.finite(z) + 8L * is.infinite(z), z = special)
})

test_that("the Complex group takes complex and real arrays", {
  z <- matrix(c(special, random_complex(7)), 8)
  expect_like_base(list(Re(z), Im(z), Mod(z), abs(z), Arg(z)), z = z, tolerance = 1e-13)
  expect_like_base(list(Re(x), Im(x), Mod(x), Arg(x), Conj(x)), x = c(a = -2, b = 0, c = NA, d = 3))
})

test_that("complex() joins parts on the device", {
  expect_complex_like_base(
    list(
      complex(real = x, imaginary = 1:2), complex(7, imaginary = x),
      complex(modulus = x, argument = 2), complex(argument = x)
    ),
    x = c(a = 1, b = -2.5, c = 4), tolerance = 1e-15
  )
  expect_identical(gpu_type(complex(1, gpuVector(1, type = "float"), 0.1)), "complex float")
})

test_that("sums and means drop a number when either part is missing", {
  z <- c(
    random_complex(3000), complex(real = NA, imaginary = 5), complex(real = 7, imaginary = NaN)
  )
  expect_complex_like_base(
    list(sum(z, na.rm = TRUE), mean(z, na.rm = TRUE), sum(z), mean(w), sum(w, 1i)),
    z = z, w = z[1:3000], tolerance = 1e-14
  )
  expect_complex_like_base(sum(z, na.rm = TRUE), z = c(Inf, 1i, -Inf, NA))
  expect_like_base(c(anyNA(z), anyNA(w)), z = z, w = z[1:3000])
})

test_that("what the device cannot do with complex numbers takes the host route", {
  skip_without_device()
  z <- matrix(random_complex(4), 2)
  x <- gpuMatrix(z)
  for (f in list(prod, cumsum, sin, round, function(x) x %*% x, function(x) x & x)) {
    expect_error(f(x), class = "gpufuse_error_fallback")
    withr::with_options(list(gpufuse.fallback = "allow"), expect_equal(f(x)[], f(z)))
  }
  allow_host_route()
  for (f in list(max, floor, dnorm, function(x) x < x, function(x) x %% 2)) {
    expect_error(f(x), class = "gpufuse_error")
  }
})

test_that("small complex arrays stay on the host", {
  withr::local_options(gpufuse.min_length = 100)
  expect_identical(count("launches", x <- Conj(gpuVector(1:3) * 1i)[]), 0)
  expect_identical(x, Conj(1:3 * 1i))
})
