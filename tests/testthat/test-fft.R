# Only a missing library excuses a transform. With one, a transform that declines fails its test.
skip_without_fft <- function() {
  skip_without_device()
  if (gpu_device()$backend == "opencl") {
    skip_if_not(cpp_build()$vkfft, "built without VkFFT")
  } else {
    libraries <- cpp_libraries()
    skip_if_not(nzchar(libraries$path[libraries$name == "cuFFT"]), "cuFFT is not installed")
  }
}

expect_transform <- function(expr, ..., type = NULL) {
  skip_without_fft()
  eval.parent(substitute(expect_complex_like_base(expr, ...,
    tolerance = if (is.null(type)) 1e-12 else 1e-5, scaled = TRUE, type = type
  )))
}

# A CPU driver takes a second or more to compile each plan.
thorough <- gpu_device()$type == "gpu"

test_that("fft takes any length", {
  for (n in c(2, 60, 101, if (thorough) c(3, 4096, 4099, 8192, 30030, 2^20))) {
    expect_transform(fft(z), z = random_complex(n))
  }
  for (n in c(60, 101, if (thorough) c(4099, 2^20))) {
    expect_transform(fft(z, inverse = TRUE), z = random_complex(n))
  }
  expect_transform(fft(z), z = random_complex(60), type = "float")
})

test_that("a long transform of prime length is undone by its inverse", {
  skip_without_fft()
  n <- if (thorough) 1000003 else 1031
  z <- gpuVector(random_complex(n))
  f <- fft(z)
  expect_equal(f[2], sum(z[] * exp(-2i * pi * (seq_len(n) - 1) / n)), tolerance = 1e-10)
  expect_lt(max(Mod(fft(f, inverse = TRUE) / n - z)), 1e-12)
})

test_that("real and lazy inputs keep their attributes and their values", {
  x <- stats::setNames(1:60, paste0("t", 1:60))
  expect_transform(list(fft(x), fft(x > 9), fft(x / 7)), x = x)
  expect_transform(
    {
      w <- z * 2i
      list(fft(w), fft(z), fft(z), w, z)
    },
    z = random_complex(60)
  )
  expect_identical(gpu_type(fft(gpuVector(x, type = "float"))), "complex float")
  expect_true(all(is.na(fft(gpuVector(c(NA, 1:59))))))
})

test_that("real arrays of even height give the whole complex transform", {
  shapes <- list(4, c(12, 5), c(6, 4, 3), if (thorough) c(202, 8), if (thorough) c(4, 2, 3, 5))
  for (shape in Filter(length, shapes)) {
    x <- array(Re(random_complex(prod(shape))), shape)
    expect_transform(list(fft(x), x + 0i), x = x)
  }
  expect_transform(fft(x, inverse = TRUE), x = Re(random_complex(120)))
  expect_transform(fft(x), x = Re(random_complex(120)), type = "float")
  if (thorough) expect_transform(fft(x), x = Re(random_complex(3e6)))
})

test_that("fft transforms every axis of a matrix or an array", {
  shapes <- list(c(6, 5), c(1, 60, 1), c(2, 3, 4, 5), if (thorough) c(87, 61), if (thorough) 7:3)
  for (shape in Filter(length, shapes)) {
    z <- array(random_complex(prod(shape)), shape, lapply(shape, seq_len))
    expect_transform(fft(z), z = z)
    if (thorough) expect_transform(fft(z, inverse = TRUE), z = z, type = "float")
  }
})

test_that("mvfft transforms each column", {
  for (n in c(12, if (thorough) c(101, 20000))) {
    z <- matrix(random_complex(n * 7), n, dimnames = list(NULL, letters[1:7]))
    expect_transform(list(mvfft(z), mvfft(Re(z), inverse = TRUE)), z = z)
  }
  expect_error(mvfft(gpuVector(1:3)), "series required", class = "gpufuse_error_shape")
})

test_that("transforms of length 0 and 1 change only the type", {
  expect_identical(fft(gpuVector(c(a = 2)))[], c(a = 2 + 0i))
  expect_identical(mvfft(gpuMatrix(1:3, 1))[], matrix(1:3 + 0i, 1))
  expect_identical(fft(gpuVector(numeric()))[], complex())
})

test_that("a transform leaves the locale alone", {
  skip_without_fft()
  before <- Sys.getlocale()
  fft(gpuVector(1:4))
  expect_identical(Sys.getlocale(), before)
})
