test_that("svd() decomposes every shape", {
  withr::local_seed(1)
  for (sizes in list(c(1, 1), c(1, 5), c(5, 1), c(7, 7), c(3000, 9), c(9, 50), c(200, 140))) {
    x <- random_matrix(sizes[1], sizes[2])
    expect_like_lapack(with(svd(x), list(d, abs(u), abs(v))), x = x, tolerance = 1e-9)
    s <- to_host(svd(to_device(x)))
    expect_near(s$u %*% (s$d * t(s$v)), x, 1e-12)
  }
})

test_that("svd() gives as many vectors as are asked for", {
  withr::local_seed(2)
  x <- random_matrix(8, 3)
  for (counts in list(c(0, 0), c(2, 0), c(0, 1), c(8, 3))) {
    expect_like_lapack(
      list(lapply(svd(x, counts[1], counts[2]), dim), lapply(svd(t(x), counts[2], counts[1]), dim)),
      x = x
    )
  }
  expect_near(crossprod(svd(to_device(x), nu = 8)$u), diag(8), 1e-14)
})

test_that("singular and badly scaled matrices keep their singular values", {
  withr::local_seed(3)
  low_rank <- random_matrix(140, 5) %*% random_matrix(5, 140)
  for (x in list(low_rank, low_rank * 1e200, hilbert(140), matrix(0, 140, 140))) {
    expect_like_lapack(list(svd(x, 0, 0), norm(x, "2")), x = x, tolerance = 1e-13)
    s <- to_host(svd(to_device(x)))
    expect_near(crossprod(s$u), diag(140), 1e-12)
    expect_same(s$u %*% (s$d * t(s$v)), x, 1e-12, scaled = TRUE)
  }
})

test_that("symmetric eigenvalues descend, and come from the lower triangle", {
  withr::local_seed(4)
  for (n in c(1, 6, 140)) {
    a <- positive_definite(n) - diag(n)
    expect_like_lapack(
      list((e <- eigen(x))$values, abs(e$vectors), class(e), eigen(y, TRUE, only.values = TRUE)),
      x = a, y = a * lower.tri(a, diag = TRUE), tolerance = 1e-9
    )
  }
})

test_that("a general matrix takes the host route", {
  skip_without_device()
  allow_host_route()
  x <- matrix(c(1, 2, -3, 4), 2)
  expect_identical(count("host_fallbacks", got <- eigen(to_device(x))), 1)
  expect_identical(to_host(got), eigen(x))
})

test_that("bad input gets base R's errors", {
  expect_base_error(svd(x), "infinite or missing", x = matrix(c(1, Inf, 3), 3))
  expect_base_error(svd(x), "a dimension is zero", x = matrix(0, 0, 2))
  expect_base_error(eigen(x), "infinite or missing", x = diag(c(1, NA)))
  expect_base_error(eigen(x), "non-square", x = matrix(1:6, 2))
  expect_base_error(prcomp(x, scale. = TRUE), "constant/zero column", x = cbind(1:3, 1))
})

test_that("prcomp() gives base R's object, up to the components' signs", {
  unsigned <- function(p) {
    for (name in intersect(c("rotation", "x"), names(p))) p[[name]] <- abs(p[[name]])
    p
  }
  expect_like_lapack(
    list(
      unsigned(prcomp(x, scale. = TRUE)), unsigned(prcomp(x, rank. = 2, retx = FALSE)),
      unsigned(prcomp(x, center = FALSE, tol = 0.01)), summary(prcomp(x))$importance
    ),
    x = as.matrix(datasets::longley), tolerance = 1e-9
  )
})

test_that("float decompositions stay float", {
  withr::local_seed(5)
  x <- positive_definite(140)
  expect_like_lapack(list(svd(x)$d, eigen(x)$values), x = x, type = "float", tolerance = 1e-4)
  expect_identical(gpu_type(svd(to_device(x[, 1:5], "float"))$u), "float")
})

test_that("small float matrices have the tolerances of large ones", {
  skip_without_device()
  for (least in c(0, 1e6)) {
    withr::local_options(gpufuse.min_length = least)
    rounded <- to_device(matrix(c(1, 2, 2 + 2^-22, -5), 2), "float")
    expect_equal(eigen(rounded)$values, eigen(matrix(c(1, 2, 2, -5), 2))$values, tolerance = 1e-6)
    expect_error(solve(to_device(matrix(1:9 / 10, 3), "float")), "singular")
  }
})

test_that("the device's own decompositions are accurate on clustered and graded spectra", {
  skip_without_device()
  withr::local_seed(6)
  n <- 70
  wilkinson <- diag(abs(seq_len(n) - n / 2)) + (abs(outer(1:n, 1:n, "-")) == 1)
  rotation <- qr.Q(qr(random_matrix(n, n)))
  cases <- list(
    matrix(3), random_matrix(2, 2), random_matrix(270, 270), diag(n), matrix(1, n, n), wilkinson,
    hilbert(n), rotation %*% (1:2 * t(rotation)),
    random_matrix(n, n) * tcrossprod(10^-seq(0, 200, length.out = n))
  )
  # On a CPU, eigen() and svd() leave such small matrices to R's LAPACK.
  for (a in cases) {
    n <- nrow(a)
    expect_factors <- function(x, d, u, v) {
      expect_near(matrix(u[], n) %*% (d * t(matrix(v[], n))), x, 1e-12)
      for (vectors in list(u, v)) expect_near(crossprod(matrix(vectors[], n)), diag(n), 1e-12)
      expect_false(is.unsorted(-d))
    }
    with(cpp_symmetric_eigen(to_device(a + t(a)), n, TRUE), expect_factors(a + t(a), d, u, u))
    with(cpp_singular_values(to_device(a), n, TRUE), expect_factors(a, d, u, v))
  }
})
