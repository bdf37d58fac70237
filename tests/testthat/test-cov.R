observations <- function(rows, cols, seed = 1, missing = 0) {
  withr::with_seed(seed, {
    x <- matrix(round(rnorm(rows * cols), 1) + round(rnorm(rows)), rows)
    x[sample(length(x), missing)] <- NA
    colnames(x) <- paste0("v", seq_len(cols))
    x
  })
}

expect_association <- function(expr, ..., tolerance = 1e-13) {
  eval.parent(substitute(expect_like_base(expr, ..., tolerance = tolerance, scaled = TRUE)))
}

awkward <- cbind(
  a = c(1, 2, 4, 7), b = 0.1, c = c(1, NA, 3, 9), d = c(1, NaN, 5, 2), e = c(1, Inf, 2, 3)
)

test_that("cov and cor give base R's values and names for every shape", {
  x <- observations(700, 9)
  y <- unname(observations(700, 3, seed = 2))
  expect_association(
    list(cov(x), cov(x, y), cov(v, x), cov(v, w)), x = x, y = y, v = y[, 1], w = 1:700
  )
  expect_association(
    list(cor(x), cor(y, x), cor(x, v), cor(v, w)), x = x, y = y, v = y[, 1], w = 1:700
  )
  expect_association(cor(x, data.frame(y)), x = x)
  expect_association(cor(x), x = x > 0)
})

test_that("correlations are symmetric, within -1 and 1, and exactly 1 on the diagonal", {
  x <- observations(300, 4)
  x <- cbind(x, x * 3.7, -x)
  for (use in c("everything", "pairwise")) {
    r <- cor(gpuMatrix(x), use = use)[]
    expect_identical(r, t(r))
    expect_identical(unname(diag(r)), rep(1, 12))
    expect_lte(max(abs(r)), 1)
    x[1, 1] <- NA
  }
})

test_that("a large mean costs no digits", {
  x <- observations(3000, 3) * 10
  for (use in c("everything", "pairwise")) {
    shifted <- gpuMatrix(round(x) + 1e9)
    expect_same(cov(shifted, use = use)[], cov(round(x), use = use), 1e-12)
    expect_same(cor(shifted, shifted[, 1], use = use)[], cor(round(x), round(x[, 1]), use), 1e-12)
    x[1:2000, 2] <- NA
  }
})

test_that("missing, infinite and constant columns follow base R for every use", {
  for (use in c("everything", "complete.obs", "na.or.complete", "pairwise.complete.obs")) {
    for (f in list(cov, cor)) {
      expect_association(f(x, use = use), x = awkward)
      expect_association(f(x, x, use = use), x = awkward)
      expect_association(f(x, y, use = use), x = awkward, y = c(2, 1, NA, 5))
      expect_association(f(y, x, use = use), x = awkward, y = c(2, 1, 0, 5))
      expect_association(f(x, use = use), x = awkward[, 1:2])
      expect_association(f(x, use = use), x = awkward[1, , drop = FALSE])
    }
    expect_association(cor(x, use = use, method = "spearman"), x = awkward)
  }
  expect_association(cor(x, use = "na.or.complete"), x = awkward[2, , drop = FALSE])
  expect_warning(cor(gpuMatrix(awkward)), "the standard deviation is zero")
})

test_that("pairwise results hold across tiles and splits", {
  for (shape in list(c(2000, 5), c(70, 41), c(900, 35))) {
    x <- observations(shape[1], shape[2], missing = shape[1])
    expect_association(cor(x, use = "pairwise"), x = x)
    expect_association(cov(x, y, use = "pairwise"), x = x, y = x[, 3:1])
  }
})

test_that("Spearman's correlation ranks the rows that are used", {
  x <- observations(200, 4, missing = 30)
  y <- observations(200, 2, seed = 2, missing = 9)
  for (use in c("complete", "pairwise")) {
    expect_association(cor(x, NULL, use, "s"), x = x)
    expect_association(
      list(cor(x, y, use, "s"), cor(v, w, use, "s")),
      x = x, y = y, v = x[, 1], w = y[, 1]
    )
  }
  expect_association(cov(x, method = "spearman"), x = observations(200, 4))
})

test_that("floats stay floats", {
  x <- observations(700, 5) + 100
  r <- expect_association(cor(x), x = x, type = "float", tolerance = 1e-5)
  expect_identical(gpu_type(r), "float")
  x[3, 2] <- NA
  expect_association(cov(x, use = "pairwise"), x = x, type = "float", tolerance = 1e-5)
  expect_association(cov(x), x = x, type = "float", tolerance = 1e-5)
})

test_that("base R's errors are raised", {
  x <- gpuMatrix(awkward)
  expect_error(cor(x, use = "all.obs"), "missing observations", class = "gpufuse_error")
  expect_error(cov(x[2, , drop = FALSE], use = "c"), "no complete", class = "gpufuse_error")
  expect_error(cor(x, use = "some"), "invalid 'use'", class = "gpufuse_error")
  expect_error(cor(x, method = "other"), "should be one of", class = "gpufuse_error")
  expect_error(cor(x, 1:3), "`x` is 4 x 5 and `1:3` is of length 3", class = "gpufuse_error")
  expect_error(cor(gpuVector(1:3)), "supply both", class = "gpufuse_error")
  expect_error(cov(x, use = "p", method = "s"), "cannot handle", class = "gpufuse_error")
})

test_that("Kendall's tau and empty data go to base R", {
  allow_host_route()
  x <- observations(20, 3)
  expect_identical(cor(gpuMatrix(x), method = "kendall")[], cor(x, method = "kendall"))
  expect_identical(cov(gpuMatrix(x[0, ]))[], cov(x[0, ]))
  expect_identical(cor(gpuVector(numeric()), numeric()), NA_real_)
})

test_that("correlations of floats do not depend on the columns' units", {
  withr::local_seed(11)
  for (unit in c(1e20, 1e-22, 1e-25)) {
    x <- random_matrix(30, 3) * rep(c(1, unit, 1), each = 30)
    expect_like_base(
      list(
        cor(x), cor(x, x[, 2:3]), cor(x, x[, 2]), cor(gaps, use = "complete"),
        cor(gaps, use = "pairwise")
      ),
      x = x, gaps = replace(x, 2, NA), type = "float", tolerance = 1e-5, scaled = TRUE
    )
    expect_identical(gpu_type(cor(to_device(x, "float"))), "float")
  }
})

test_that("values whose squares leave the range of doubles get base R's results", {
  skip_without_device()
  allow_host_route()
  x <- cbind(c(1, 2, 4, 8, 3), c(2, 1, 7, 3, NA))
  for (size in c(1e200, 1e-160, 1e-200)) {
    expect_like_base(cor(x, 1:3), x = c(1, 2, 4) * size, tolerance = 1e-14)
    expect_like_base(cor(y, x), x = x * size, y = x, tolerance = 1e-14)
    expect_like_base(cor(x, use = "pairwise"), x = x * size, tolerance = 1e-14)
  }
  x <- cbind(rep(c(-1, 1), 20), 1:40 / 40) * 1e154
  expect_like_base(list(var(x), cov(x[, 1], x[, 1])), x = x, tolerance = 1e-14, downloads = Inf)
})
