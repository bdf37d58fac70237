test_that("numericDeriv() and nls() see the parameters that they change", {
  allow_host_route()
  derivative <- function(b) {
    attr(numericDeriv(quote(sum(b^2 * 1:3)), "b", list2env(list(b = b))), "gradient")
  }
  expect_equal(derivative(gpuVector(c(1, 2, 3))), derivative(c(1, 2, 3)), tolerance = 1e-6)
  t <- 1:20 / 10
  y <- 2 * exp(-t) + sin(1:20) / 100
  fit <- function(b) {
    fetch(coef(nls(y ~ sum(b * 1:0) * exp(sum(b * 0:1) * t), start = list(b = b))))
  }
  expect_equal(fit(gpuVector(c(1, -0.5))), fit(c(1, -0.5)), tolerance = 1e-6)
})

test_that("an array that has only been read is not uploaded again", {
  skip_without_device()
  allow_host_route()
  x <- gpuVector(as.double(1:1e5))
  uploaded <- count("bytes_uploaded", for (i in 1:3) expect_identical(.colSums(x, 1e5, 1), sum(x)))
  expect_lt(uploaded, 1000)
})

skip_without_device()
folder <- withr::local_tempdir()
file.copy(test_path("clients", "pointer.c"), folder)
built <- callr::rcmd("SHLIB", "pointer.c", wd = folder)
skip_if(built$status != 0, "no C compiler")
routines <- dyn.load(file.path(folder, paste0("pointer", .Platform$dynlib.ext)))
take_pointer <- function(x, read_only = FALSE) .Call(routines$take_pointer, x, read_only)
write_value <- function(position, value) .Call(routines$write_value, position, value)

test_that("each write through a pointer that C code has kept reaches the device", {
  allow_host_route()
  for (read_only in c(FALSE, TRUE)) {
    for (n in c(3, 1e5)) {
      x <- gpuVector(0, n)
      take_pointer(x, read_only)
      earlier <- x + 1
      for (i in 1:3) {
        write_value(c(1, n, 2)[i], i)
        expect_identical(sum(x), sum(1:i) + 0)
      }
      expect_identical(sum(earlier), n)
      expect_lt(count("bytes_uploaded", sum(x)), 1000)
    }
  }
})

test_that("every kind of use sees such a write", {
  kernel <- gpu_kernel(
    "__kernel void first(__global const double* x, __global double* y) { y[0] = x[0]; }"
  )
  x <- gpuMatrix(0, 2, 2)
  uses <- alist(
    x[1], x[[1]], (x + 0)[1], t(x)[1], (x %*% diag(2))[1], max(x), x[x > 0][1], deepcopy(x)[1],
    kernel(x, 0, .global = 1)[], gpu_map(function(v) v + x[1], 0), `attr<-`(x, "a", 1)[1] * 1,
    `dim<-`(x, NULL)[1], gpuVector(x)[1]
  )
  take_pointer(x)
  for (i in seq_along(uses)) {
    sum(x)
    write_value(1, i)
    expect_identical(as.double(eval(uses[[i]])), as.double(i), label = deparse(uses[[i]]))
  }
})

test_that("a float array becomes double when a write is no float", {
  x <- gpuVector(0, 3, type = "float")
  take_pointer(x)
  write_value(1, 0.5)
  expect_identical(list(gpu_type(x), sum(x)), list("float", 0.5))
  write_value(1, 0.1)
  expect_identical(list(gpu_type(x), sum(x)), list("double", 0.1))
})
