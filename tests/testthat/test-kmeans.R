set.seed(1)
blobs <- matrix(rnorm(5 * 4, sd = 2), 5)[sample(5, 900, TRUE), ] + rnorm(3600)

test_that("Lloyd's algorithm gives base R's clusters", {
  expect_core(kmeans(blobs, blobs[1:20, ], 100, algorithm = "Lloyd"), "assign", 1e-12, TRUE)
  expect_core(kmeans(blobs, 3, 50, nstart = 2, algorithm = "Forgy"), "assign", 1e-12, TRUE)
  expect_core(kmeans(blobs, 7, 2, algorithm = "Lloyd"), "assign", 1e-12, TRUE)
  expect_core(kmeans(blobs, 1)[-6], "assign", 1e-12, TRUE)
  expect_core(kmeans(USArrests, 4, algorithm = "Lloyd"), "assign", 1e-12, TRUE)
  expect_core(kmeans(blobs[, 1], c(-1, 0, 1), algorithm = "Lloyd"), "assign", 1e-12, TRUE)
})

test_that("ties, far clusters and empty ones are settled as in base R", {
  grid <- matrix(sample(4L, 1500, TRUE), 500)
  expect_core(kmeans(grid, unique(grid)[1:9, ], 50, algorithm = "Lloyd")[-6], "assign", 1e-12)
  apart <- blobs / 1000 + 1e5 * (1:900 %% 2)
  expect_core(kmeans(apart, apart[1:6, ], 50, algorithm = "Lloyd")$cluster, "assign")
  starts <- rbind(blobs[1:2, ], 1e60)
  expect_core(kmeans(blobs, starts, 50, algorithm = "Lloyd"), "assign", 1e-12, TRUE)
})

test_that("from random starts, the result is one at which Hartigan and Wong's algorithm stops", {
  skip_without_device()
  ratios <- vapply(1:6, function(seed) {
    x <- if (seed == 1) round(blobs[1:60, ]) else blobs
    set.seed(seed)
    expect_true("assign" %in% kernels_of(fit <- with_gpu(kmeans(x, 12))))
    again <- kmeans(x, fit$centers)
    expect_equal(fit[c(1:7, 9)], again[c(1:7, 9)], tolerance = 1e-12)
    set.seed(seed)
    fit$tot.withinss / kmeans(x, 12, 50)$tot.withinss
  }, 0)
  expect_lt(mean(ratios), 1.02)
})

test_that("the sequential algorithms and bad input are left to base R", {
  expect_core(kmeans(blobs, blobs[1:5, ]), tolerance = 1e-12)
  expect_core(kmeans(blobs, 4, 50, algorithm = "MacQueen"), tolerance = 1e-12)
  expect_core(kmeans(replace(blobs, 7, NA), 3))
  expect_core(kmeans(replace(blobs, 7, Inf), 3, algorithm = "Lloyd"))
  expect_core(kmeans(blobs, blobs[c(1, 1), ]))
  expect_core(kmeans(blobs[1:3, ], 3))
  expect_core(kmeans(blobs))
})

test_that("a device matrix is clustered where it is", {
  expect_like_base(with_gpu(kmeans(x, blobs[1:3, ], 50, algorithm = "Lloyd")$size),
    x = blobs, downloads = 4e3
  )
})
