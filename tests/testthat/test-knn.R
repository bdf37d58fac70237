all_pairs <- function(data, query, k) {
  n <- nrow(data)
  distances <- unname(as.matrix(dist(rbind(data, query))))
  diag(distances) <- Inf
  distances <- distances[if (is.null(query)) 1:n else -(1:n), 1:n, drop = FALSE]
  nearest <- function(f) matrix(apply(distances, 1, function(d) f(d)[1:k]), ncol = k, byrow = TRUE)
  list(index = nearest(order), distance = nearest(sort))
}

test_that("neighbours are those of comparing all pairs, on the device and on the host", {
  skip_without_device()
  set.seed(2)
  makers <- list(
    normal = rnorm, tied = function(n) sample(2L, n, TRUE), sorted = function(n) sort(runif(n)),
    apart = function(n) rnorm(n) + 1e9 * sample(2, n, TRUE), same = function(n) rep(1, n)
  )
  for (make in makers) {
    cols <- sample(c(1, 3, 9), 1)
    data <- matrix(make(700 * cols), ncol = cols)
    for (query in list(NULL, matrix(make(3 * cols), 3))) {
      k <- sample(c(1, 10, 40), 1)
      want <- all_pairs(data, query, k)
      expect_true("screen" %in% kernels_of(expect_identical(gpu_knn(data, query, k), want)))
      withr::with_options(
        list(gpufuse.min_length = Inf), expect_identical(gpu_knn(data, query, k), want)
      )
    }
  }
  expect_identical(gpu_knn(data[1:9, , drop = FALSE], k = 8)$index[9, ], 1:8)
})

test_that("queries go in batches on a GPU, and results stay there", {
  local_gpu()
  set.seed(3)
  data <- matrix(rnorm(1200), 400)
  withr::local_options(gpufuse.memory_limit = 1e6)
  launched <- kernels_of(found <- gpu_knn(gpuMatrix(data), k = 4))
  expect_gt(sum(launched == "empty_heaps"), 1)
  expect_s3_class(found$index, "gpuMatrix")
  expect_identical(to_host(found), all_pairs(data, NULL, 4))
})

test_that("data frames, names and no queries are taken, and bad input is named", {
  found <- gpu_knn(USArrests, USArrests[c("Ohio", "Utah"), ], 1)
  expect_identical(found$index, matrix(c(35L, 44L), dimnames = list(c("Ohio", "Utah"), NULL)))
  expect_identical(gpu_knn(1:5, integer(), 2)$distance, matrix(0, 0, 2))
  expect_error(gpu_knn(c(1, NA, 3), k = 1), "`data` must be finite.*Row 2 has NA")
  expect_error(gpu_knn(1:3, Inf, 1), "`query` must be finite")
  expect_error(gpu_knn(1:3, k = 3), "only 2 neighbours", class = "gpufuse_error_size")
  expect_error(gpu_knn(1:3, k = 1.5), "whole number", class = "gpufuse_error_argument")
  expect_error(gpu_knn(diag(3), diag(2), 1), "equally many columns")
  expect_error(gpu_knn(iris), "Species")
})

test_that("class::knn() gives the same votes, and draws the same random numbers", {
  skip_if_not_installed("class")
  set.seed(4)
  label <- factor(sort(sample(letters[1:4], 600, TRUE)))
  smooth <- matrix(rnorm(1800), 600) + as.integer(label)
  for (train in list(smooth, round(smooth, 1), round(smooth))) {
    test <- train[1:150 * 4, ] + 1
    expect_core(class::knn(train, test, label, 4, prob = TRUE), "screen")
    expect_core(class::knn(train, test, label, 5, l = 3, use.all = FALSE), "screen")
    expect_core(class::knn.cv(train, label, 2, prob = TRUE), "screen")
  }
  expect_core(class::knn(iris[1:4], unlist(iris[9, 1:4]), iris$Species), "screen")
  expect_core(class::knn(smooth[1:5, ], smooth, label[1:5], 9))
  expect_core(class::knn(replace(smooth, 1, NA), smooth, label))
  expect_core(class::knn(smooth, replace(smooth, 1, Inf), label))
  expect_core(class::knn(matrix(0, 1200), matrix(0), rep(1:2, 600)))
})
