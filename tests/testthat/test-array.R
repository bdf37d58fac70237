test_that("every type makes the round trip, in one chunk or many", {
  withr::local_seed(1)
  for (n in c(0, 1, 5, 131072, 131073, 1000003)) {
    for (pool in list(c(pi, -1e300, NA, NaN, Inf), c(1:9, NA), c(TRUE, FALSE, NA))) {
      x <- sample(pool, n, TRUE)
      expect_same(gpuVector(x)[], x)
    }
    x <- sample(c(0.5, 1:9, NA), n, TRUE)
    expect_same(gpuVector(x, type = "float")[], x, nan = FALSE)
  }
})

test_that("the class ends with the plain value's own", {
  for (x in list(c(1, 2), 1:2, c(TRUE, NA), diag(2), array(1:8, c(2, 2, 2)))) {
    ours <- c(if (is.matrix(x)) "gpuMatrix" else if (!is.array(x)) "gpuVector", "gpuArray")
    typed <- if (!is.array(x)) switch(typeof(x), integer = "gpuInteger", logical = "gpuLogical")
    expect_identical(class(to_device(x)), c(typed, ours, .class2(x)))
  }
})

test_that("constructors shape data as base R does", {
  labels <- list(c("a", "b"), NULL)
  expect_identical(gpuMatrix(1:6, 2)[], matrix(1:6, 2))
  expect_identical(gpuMatrix(1:6, ncol = 2, byrow = TRUE)[], matrix(1:6, ncol = 2, byrow = TRUE))
  expect_identical(gpuMatrix(1:2, 2, 3, dimnames = labels)[], matrix(1:2, 2, 3, dimnames = labels))
  expect_identical(gpuMatrix(nrow = 2, ncol = 3)[], matrix(0, 2, 3))
  expect_identical(gpuMatrix(nrow = 0, ncol = 3)[], matrix(0, 0, 3))
  expect_identical(gpuVector(length = 3, type = "integer")[], integer(3))
  expect_identical(gpuVector(NA, 2, "double")[], c(NA_real_, NA))
  expect_identical(gpuArray(1:8, c(2, 2, 2))[], array(1:8, c(2, 2, 2)))
  expect_identical(gpuVector(c(a = 1, b = 2))[], c(a = 1, b = 2))
  expect_identical(as.gpuMatrix(c(a = 1, b = 2))[], as.matrix(c(a = 1, b = 2)))
  expect_identical(as.gpuVector(gpuMatrix(1:4, 2))[], 1:4)
})

test_that("data frames, tables and time series are taken as their numbers", {
  expect_identical(gpuMatrix(mtcars)[], as.matrix(mtcars))
  expect_identical(gpuArray(Titanic)[], unclass(Titanic))
  expect_identical(gpuVector(Nile)[], as.vector(Nile))
})

test_that("types convert as in base R", {
  x <- c(1.9, -1.9, 0, NA)
  for (from in list(x, gpuVector(x))) {
    expect_identical(as.gpuVector(from, "integer")[], as.integer(x))
    expect_identical(as.gpuVector(from, "logical")[], as.logical(x))
    expect_identical(gpu_type(as.gpuVector(from, "float")), "float")
  }
  expect_warning(gpuVector(gpuVector(c(1, 3e9)), type = "integer")[], "integer range")
})

test_that("x[] and the as.*() functions give plain objects", {
  M <- matrix(c(1, 2, 3, 4), 2, dimnames = list(c("a", "b"), NULL))
  x <- gpuMatrix(M, type = "float")
  expect_identical(list(x[], as.matrix(x), as.vector(x), as.numeric(x)), list(M, M, c(M), c(M)))
})

test_that("bad input gets a classed error that names the cause", {
  expect_error(gpuVector(letters), "character", class = "gpufuse_error_type")
  expect_error(gpuVector(list(1)), "list", class = "gpufuse_error_type")
  expect_error(gpuVector(factor("a")), "factor", class = "gpufuse_error_type")
  expect_error(gpuVector(NULL), "NULL", class = "gpufuse_error_type")
  expect_error(gpuMatrix(iris), "Species", class = "gpufuse_error_type")
  expect_error(gpuVector(length = -1), "`length`.*-1", class = "gpufuse_error_size")
  expect_error(gpuMatrix(1, NA, 2), "`nrow`", class = "gpufuse_error_size")
  expect_error(gpuMatrix(1:5, 2, 2), "5 elements", class = "gpufuse_error_shape")
  expect_error(gpuMatrix(1:4, 2, dimnames = list(1:3)), "dimnames", class = "gpufuse_error")
  expect_error(gpuVector(1, type = "half"), "\"half\"", class = "gpufuse_error_argument")
  expect_error(gpuVector(), "`data`", class = "gpufuse_error_argument")
  expect_error(gpuMatrix(nrow = 1e7, ncol = 1e7), class = "gpufuse_error_memory")
  expect_identical(sum(gpuVector(1:4)), 10L)
})

test_that("print and str fetch only what they show", {
  skip_without_device()
  x <- gpuMatrix(1:1e6, 1000, dimnames = list(NULL, paste0("v", 1:1000))) * 2L
  expect_lt(count("bytes_downloaded", shown <- capture.output(print(x, n = 2), str(x))), 200)
  expect_identical(shown[1], "<gpuMatrix: 1,000 x 1,000 integer>")
  expect_identical(shown[2:4], capture.output(print(x[][1:2, 1:10])))
  expect_identical(shown[6], " gpuMatrix integer [1:1000, 1:1000] 2 4 6 8 10 ...")
})

test_that("short arrays print whole, wherever they are", {
  for (min_length in c(0, 100)) {
    withr::local_options(gpufuse.min_length = min_length)
    for (x in list(c(a = 1.5, b = NA), integer(), matrix(1:6, 2), array(1:8, c(2, 2, 2)))) {
      expect_identical(capture.output(to_device(x))[-1], capture.output(x))
    }
  }
})
