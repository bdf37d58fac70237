test_that("code that knows nothing of the device reads the right values", {
  allow_host_route()
  mpg <- gpuVector(mtcars$mpg) * 1
  expect_equal(coef(lm(mpg ~ wt, list(mpg = mpg, wt = mtcars$wt))), coef(lm(mpg ~ wt, mtcars)))
  expect_identical(paste(gpuVector(1:3) * 2L), c("2", "4", "6"))
  expect_identical(letters[gpuVector(1:3) + 1L], c("b", "c", "d"))
  expect_identical(data.frame(x = gpuVector(1:3))$x[], 1:3)
})

test_that("an array is a value", {
  host <- c(1, 2, 3)
  a <- gpuVector(host)
  lazy <- a + host
  b <- a
  b[1] <- 0
  host[2] <- 99
  expect_identical(
    list(a[], b[], lazy[], (b * 2)[]), list(c(1, 2, 3), c(0, 2, 3), c(2, 4, 6), c(0, 4, 6))
  )
})

test_that("changes in place by other packages reach neither earlier results nor a stale buffer", {
  skip_if_not_installed("data.table")
  table <- data.table::data.table(v = c(1, 2, 3))
  lazy <- gpuVector(c(1, 1, 1)) + table$v
  data.table::set(table, 1L, "v", 50)
  expect_identical(lazy[], c(2, 3, 4))

  table <- data.table::setDT(list(v = gpuVector(c(1, 2, 3))))
  expect_identical(sum(table$v), 6)
  data.table::set(table, 1L, "v", 50)
  expect_identical(sum(table$v), 55)
})

test_that("values cross the bus once, however they are read", {
  skip_without_device()
  x <- gpuVector(as.double(1:5000))
  expect_identical(count("bytes_downloaded", for (value in x) stopifnot(value > 0)), 40000)
  .colSums(x, 5000, 1)
  expect_lte(count("bytes_uploaded", c(sum(x), sum(x), sum(x))), 40000)
})

test_that("an array that R has wrapped stays on the device", {
  skip_without_device()
  x <- gpuVector(as.double(1:5000))
  y <- x
  attr(y, "unit") <- "m"
  moved <- count("bytes_downloaded", expect_identical(sum(y), 12502500))
  expect_lt(moved, 100)
  expect_null(attr(x, "unit"))
})

test_that("a class that has leaked onto a host vector is harmless", {
  allow_host_route()
  leaked <- stats::dlogis(gpuVector(c(0.1, 0.2), type = "float"))
  expect_identical(gpu_type(leaked), "double")
  expect_identical((leaked * 1)[], stats::dlogis(gpuVector(c(0.1, 0.2), type = "float")[]))
  text <- structure(c("a", "b"), class = class(gpuVector(1)))
  expect_identical(max(text), "b")
  expect_identical((text == "a")[], c(TRUE, FALSE))
  expect_output(print(text), '"a" "b"')
})

test_that("a saved array holds its plain values", {
  file <- withr::local_tempfile()
  saveRDS(gpuMatrix(c(0.5, 2), 1, type = "float") * 2, file)
  expect_identical(gpu_type(readRDS(file)), "float")
  expect_identical((readRDS(file) + 1)[], matrix(c(2, 5), 1))
  expect_identical(callr::r(function(file) as.vector(readRDS(file)), list(file)), c(1, 4))
})

test_that("the bridge protects what it allocates", {
  run <- function() {
    x <- gpuMatrix(c(1, 2, 3, 4), 2, type = "float", dimnames = list(c("a", "b"), NULL))
    list((t(x) * 2)[], sum(x), gpu_dnorm(c(a = 1, b = 2)))
  }
  want <- run()
  gctorture2(200)
  withr::defer(gctorture2(0))
  expect_identical(run(), want)
})
