random_points <- function(rows, cols, seed = 1) {
  withr::with_seed(seed, matrix(round(rnorm(rows * cols), 1), rows))
}

# A CPU driver takes a second or more to compile each kernel.
thorough <- gpu_device()$type == "gpu"

dist_methods <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")

test_that("Euclidean distances have base R's bits across the edges of tiles", {
  tolerance <- if (R.version$arch == "x86_64") 0 else 1e-15
  large <- if (thorough) list(c(1100, 19))
  for (shape in c(list(c(2, 1), c(17, 65), c(64, 16), c(65, 17), c(131, 3)), large)) {
    expect_like_base(dist(x), x = random_points(shape[1], shape[2]) + 1e8, tolerance = tolerance)
  }
})

test_that("every method leaves out what base R leaves out", {
  x <- random_points(if (thorough) 70 else 15, 4)
  x[1:7, ] <- rbind(
    c(0, 0, 1, NA), c(0, Inf, -1, 1), c(0, Inf, 2, NaN), c(NA, NA, NA, 2), 0, c(0, -Inf, 0, 0), 0
  )
  for (method in dist_methods) expect_like_base(dist(x, method, p = 3), x = x, tolerance = 1e-15)
  for (p in c(if (thorough) 1, 2.5)) {
    expect_like_base(dist(x, "min", p = p), x = random_points(70, 4), tolerance = 1e-14)
  }
  if (thorough) expect_like_base(dist(x, "max"), x = random_points(70, 4))
})

test_that("floats stay floats, and integers become doubles", {
  d <- expect_like_base(dist(x), x = random_points(70, 9), type = "float", tolerance = 1e-6)
  expect_identical(gpu_type(d), "float")
  expect_like_base(dist(x, diag = TRUE), x = c(a = 1L, b = NA, c = .Machine$integer.max, d = -5L))
})

test_that("the result is a device array that works as a dist", {
  x <- as.matrix(USArrests)
  d <- expect_like_base(dist(x, upper = TRUE), x = x, tolerance = 1e-15)
  plain <- stats::dist(x, upper = TRUE)
  expect_s3_class(d, "dist")
  expect_identical(cpp_location(d), "device")
  full <- expect_like_base(as.matrix(dist(x)^2), x = x, tolerance = 1e-15)
  expect_s3_class(full, "gpuMatrix")
  expect_like_base(as.matrix(dist(x)), x = c(1, 5))
  expect_like_base(sum((dist(x) - 2 * plain)^2), x = x, tolerance = 1e-14)
  expect_like_base(dist(dist(x)), x = x[1:9, ], tolerance = 1e-15)
  expect_identical(capture.output(print(d, n = 50)), capture.output(plain))
  expect_output(print(d, n = 3), "Arizona.*The first 3 of 50 points")
  expect_identical(hclust(d)[1:4], hclust(plain)[1:4])
  allow_host_route()
  expect_equal(abs(cmdscale(d)), abs(cmdscale(plain)))
})

test_that("dist takes no, one and empty points", {
  for (x in list(matrix(0, 0, 2), matrix(1, 1, 2), matrix(0, 3, 0))) {
    expect_like_base(dist(x), x = x, launches = FALSE)
  }
  expect_like_base(as.matrix(dist(x)), x = 1, launches = FALSE)
})

test_that("host data and small arrays give what stats::dist gives", {
  got <- dist(USArrests[1:4, ], "man", upper = TRUE)
  expect_identical(got, local(dist(USArrests[1:4, ], "man", upper = TRUE), asNamespace("stats")))
  expect_error(dist(1:3, "none"), "invalid distance method")
  withr::local_options(gpufuse.min_length = 1000)
  d <- expect_like_base(dist(x, "mink", p = 3), x = random_points(5, 2), launches = FALSE)
  expect_s3_class(as.matrix(d), "gpuMatrix")
})

test_that("distance compares the rows of two matrices", {
  across <- function(x, y, ...) {
    unname(
      as.matrix(stats::dist(rbind(x, y), ...))[seq_len(nrow(x)), -seq_len(nrow(x)), drop = FALSE]
    )
  }
  x <- random_points(300, 5)
  for (rows in c(if (thorough) 1, 70)) {
    y <- random_points(rows, 5, seed = 2)
    expect_gt(count("launches", d <- distance(gpuMatrix(x), y)), -!has_device)
    expect_s3_class(d, "gpuMatrix")
    expect_same(d[], across(x, y), 1e-15)
  }
  y[3, 2] <- NA
  expect_same(distance(x, y, "sqEuclidean"), across(x, y)^2, 1e-15)
  withr::local_options(gpufuse.min_length = Inf)
  expect_same(distance(x, y, "manhattan"), across(x, y, "manhattan"))
  named <- distance(data.frame(a = 1:2, row.names = c("p", "q")), c(r = 4), "sq")
  expect_identical(named, matrix(c(9, 4), dimnames = list(c("p", "q"), "r")))
})

test_that("bad arguments are named", {
  x <- gpuMatrix(1:6, 3)
  expect_error(dist(x, "m"), "invalid distance method", class = "gpufuse_error_argument")
  expect_error(dist(x, "minkowski", p = 0), "`p`", class = "gpufuse_error_argument")
  expect_error(distance(x, t(x)), "3 x 2 and `t\\(x\\)` is 2 x 3", class = "gpufuse_error_shape")
  expect_error(distance(x, iris), "y\\$Species", class = "gpufuse_error_type")
})

test_that("matrix functions read distances as their square matrix", {
  withr::local_seed(9)
  expect_like_lapack(
    list(
      svd(d <- dist(x))$d, eigen(d)$values, prcomp(d)$sdev, qr(d)$rank, solve(d),
      scale(d)[, 1:8], norm(d, "2")
    ),
    x = random_matrix(8, 3), tolerance = 1e-9
  )
})

test_that("distances of floats survive squares that a float cannot hold", {
  skip_without_device()
  for (size in c(1e20, 1e-25)) {
    expect_like_base(dist(x), x = diag(2) * size, type = "float", tolerance = 1e-6)
    mixed <- rbind(diag(2) * size, 1, c(NA, 0))
    expect_like_base(dist(x), x = mixed, type = "float", tolerance = 1e-6)
    found <- distance(matrix(0, 1, 2), to_device(diag(2) * size, "float"))
    expect_same(found[], matrix(size, 1, 2), tolerance = 1e-6)
  }
})

test_that("functions of points and images name a missing argument", {
  for (f in c(distance, gpu_nearest_segment, gpu_convolve, gpu_canny)) {
    expect_error(f(), "is missing", class = "gpufuse_error_argument")
  }
})
