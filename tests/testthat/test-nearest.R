test_that("short, long, clustered and far segments give the answer of all pairs", {
  skip_without_device()
  withr::local_seed(1)
  points <- matrix(runif(800, -0.2, 1.2), ncol = 2)
  for (m in c(1, 2, 3, 64, 500)) expect_nearest(points, random_segments(m, 0.03))
  expect_nearest(points, random_segments(100, 1))
  expect_nearest(points, random_segments(200, 0))
  expect_nearest(points, random_segments(200, 0.03), max_distance = 0.02)

  town <- rbind(random_segments(300, 1e-5, 1e-3), random_segments(50, 0.1), c(-1e3, -1e3, 1e3, 1e3))
  expect_nearest(rbind(points, points / 1000, points * 1e4), town)
  origin <- c(512345.678, 5412345.678)
  expect_nearest(
    sweep(points * 100, 2, origin, "+"), sweep(random_segments(300, 5, 100), 2, rep(origin, 2), "+")
  )
})

test_that("the first of equally near segments wins", {
  skip_without_device()
  withr::local_seed(2)
  points <- unname(as.matrix(expand.grid(0:24 / 2, 0:24 / 2))) + 4e6
  from <- matrix(sample(0:12, 300, TRUE), ncol = 2) + 4e6
  lattice <- cbind(from, from + sample(-2:2, 300, TRUE))
  got <- expect_nearest(points, lattice)
  first <- function(d) which(d <= min(d) + 1e-9)[1]
  expect_identical(got$segment, apply(points, 1, function(p) first(distances_to(p, lattice))))

  one_way <- random_segments(100, 0.1)
  both_ways <- rbind(one_way, one_way[, c(3, 4, 1, 2)])
  expect_lte(max(expect_nearest(matrix(runif(400), ncol = 2), both_ways)$segment), 100)
  expect_identical(unique(expect_nearest(points, matrix(7, 40, 4))$segment), 1L)
})

test_that("missing points, and those beyond max_distance, give NA rows", {
  points <- cbind(c(1, NA, 1, Inf, 1, 7, NaN), c(2, 0, 2.5, 0, 0, 0, 1))
  want <- data.frame(segment = 1L, distance = c(2, 0, 2), x = c(1, 1, 5), y = 0)
  want <- want[c(1, NA, NA, NA, 2, 3, NA), ]
  rownames(want) <- NULL
  expect_identical(gpu_nearest_segment(points, rbind(c(0, 0, 5, 0)), 2), want)
  expect_identical(gpu_nearest_segment(points, rbind(c(0, 0, 5, 0)), 0)$x, replace(want$x, -5, NA))
  expect_identical(gpu_nearest_segment(points, matrix(0, 0, 4))$segment, rep(NA_integer_, 7))
  expect_identical(gpu_nearest_segment(points[0, ], diag(4)), want[0, ])

  withr::local_options(gpufuse.min_length = 1e4)
  expect_equal(count("launches", small <- gpu_nearest_segment(points, rbind(c(0, 0, 5, 0)), 2)), 0)
  expect_identical(small, want)
})

test_that("data frames, integers and device arrays are taken", {
  skip_without_device()
  points <- cbind(x = c(1:20, NA), y = 21:1)
  segments <- cbind(x1 = c(0L, 9L), y1 = c(3L, 30L), x2 = c(25L, 11L), y2 = c(1L, 8L))
  want <- gpu_nearest_segment(points + 0, segments + 0)
  expect_identical(gpu_nearest_segment(points, segments), want)
  expect_identical(gpu_nearest_segment(data.frame(points), data.frame(segments)), want)
  expect_identical(gpu_nearest_segment(data.frame(points)[2:1], segments[, c(1, 3, 2, 4)]), want)
  expect_identical(gpu_nearest_segment(gpuMatrix(points + 0), gpuMatrix(segments + 0)), want)

  many <- gpuMatrix(as.double(1:2e4), ncol = 2)
  expect_lt(count("bytes_downloaded", gpu_nearest_segment(many, segments + 0)), 1024)
})

test_that("points beyond the device's memory go through in chunks", {
  skip_without_device()
  withr::local_seed(3)
  points <- matrix(runif(4e5), ncol = 2)
  segments <- random_segments(20, 0.1)
  want <- gpu_nearest_segment(points, segments)
  withr::local_options(gpufuse.memory_limit = gpu_trim()$used + 2e6)
  bar <- capture.output(type = "message", {
    got <- gpu_nearest_segment(points, segments, progress = TRUE)
  })
  expect_identical(got, want)
  expect_match(paste(bar, collapse = ""), "100%")
})

test_that("bad shapes and non-finite segments are errors", {
  p <- diag(2)
  s <- diag(4)
  expect_error(gpu_nearest_segment(1:2, s), "2 columns", class = "gpufuse_error_shape")
  expect_error(gpu_nearest_segment(p, p), "4 columns", class = "gpufuse_error_shape")
  expect_error(gpu_nearest_segment(data.frame(x = "a", y = 1), s), "points\\$x")
  for (bad in c(NA, NaN, -Inf, 1e200)) {
    expect_error(gpu_nearest_segment(p, replace(s, 7, bad)), "Row 3")
  }
  expect_error(gpu_nearest_segment(p, gpuMatrix(replace(s, 7, NA))), "Row 3")
  for (bad in list(-1, NA, 1:2, "1")) expect_error(gpu_nearest_segment(p, s, bad), "max_distance")
})

test_that("far outliers and tiny coordinates change no answer", {
  skip_without_device()
  withr::local_seed(4)
  points <- matrix(runif(400), ncol = 2)
  segments <- random_segments(300, 0.03)
  want <- gpu_nearest_segment(points, segments)
  for (far in c(1e3, -1e12, 1e70)) {
    expect_identical(gpu_nearest_segment(points, rbind(segments, far * c(1, 1, 1.5, 1))), want)
  }
  expect_nearest(rbind(points, points * 1e8), rbind(segments, c(0.5, 0.5, 1e9, 3e8)))

  for (min_length in c(0, Inf)) {
    withr::local_options(gpufuse.min_length = min_length)
    for (unit in 2^c(-270, -900)) {
      tiny <- gpu_nearest_segment(points * unit, segments * unit)
      tiny[-1] <- tiny[-1] / unit
      expect_identical(tiny, want)
    }
  }
})
