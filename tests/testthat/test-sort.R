# Long enough for two levels of buckets on a CPU, and for one on a GPU.
long <- 70001

# Inputs that stress the splitters and the bins.
awkward <- function(n) {
  set.seed(n)
  list(
    normal = rnorm(n),
    ties = round(rnorm(n)),
    some_ties = sample(runif(n / 60 + 1), n, TRUE),
    constant = rep(2.5, n),
    ascending = seq_len(n) / 7,
    descending = -seq_len(n) / 7,
    close = 1 + sample(n) * 2^-52,
    wide = rnorm(n) * 10^runif(n, -320, 307),
    special = sample(c(NA, NaN, Inf, -Inf, 0, -0, 1, 5e-324), n, TRUE),
    integer = sample(c(NA, -1L, 1L) * .Machine$integer.max - 0L, n, TRUE) %/% sample(n),
    counts = rpois(n, 30),
    logical = sample(c(TRUE, FALSE, NA), n, TRUE)
  )
}

test_that("sort() and order() are exact and stable on awkward inputs of any length", {
  for (n in c(1, 40, 961, 3841, long)) {
    for (x in awkward(n)) {
      expect_like_base(list(sort(x), sort(x, TRUE, na.last = TRUE)), x = x)
      expect_like_base(list(order(x), order(x, decreasing = TRUE, na.last = FALSE)), x = x)
    }
  }
})

test_that("a sort with several levels of buckets is exact", {
  set.seed(1)
  x <- c(rnorm(8e5), numeric(1e5), round(runif(4e5), 4))
  expect_like_base(sort(x), x = x)
  expect_like_base(order(x), x = x)
})

test_that("zeros keep their signs in their order", {
  for (n in c(40, long)) expect_like_base(1 / sort(x), x = awkward(n)$ties)
})

test_that("floats sort as floats", {
  for (x in c(awkward(40)[c("special", "normal")], awkward(long)[c("special", "normal")])) {
    sorted <- expect_like_base(sort(x, TRUE, na.last = TRUE), x = x, type = "float")
    expect_identical(gpu_type(sorted), "float")
    expect_like_base(order(x), x = x, type = "float")
  }
})

test_that("sort() treats names, shapes and its options as base R does", {
  x <- c(a = 3, b = NA, c = 1, d = NaN, e = 3)
  for (last in c(TRUE, FALSE, NA)) {
    expect_like_base(list(sort(x, na.last = last), sort(x, TRUE, last)), x = x)
    expect_like_base(sort(x, na.last = last), x = unname(x))
  }
  expect_like_base(sort(x), x = matrix(4:1, 2, dimnames = list(1:2, 1:2)))
  expect_like_base(sort(x), x = array(3:1, 3, list(k = letters[1:3])))
  expect_like_base(sort(x), x = c(a = NA))
  expect_like_base(sort(x, partial = 2), x = c(a = 3, b = 2, c = 1))
  expect_like_base(sort(x, method = "quick"), x = c(3, 2, 1))
  expect_like_base(list(sort(x), order(x), rank(x)), x = numeric(), launches = FALSE)
  expect_like_base(sort(x, index.return = TRUE), x = c(a = 3, b = NA, c = 1))
  expect_like_base(sort(x, index.return = TRUE, na.last = TRUE), x = c(3, NA, 1))
  expect_error(sort(to_device(1:3), NA), class = "gpufuse_error")
  expect_error(sort(to_device(1:3), partial = 4), "outside bounds")
})

test_that("order() takes several keys, from the host too", {
  inputs <- awkward(5000)
  a <- factor(inputs$counts %% 3)
  for (last in c(TRUE, FALSE, NA)) {
    expect_like_base(order(x, a, y, na.last = last), x = inputs$logical, y = inputs$special)
  }
  expect_like_base(
    order(x, y, decreasing = c(TRUE, FALSE), method = "radix"),
    x = inputs$counts, y = inputs$ties
  )
  expect_error(order(to_device(1:3), 1:2), "lengths differ", class = "gpufuse_error")
  allow_host_route()
  expect_identical(order(to_device(c(1, 1, 0)), c("b", "a", "c"))[], 3:1)
})

test_that("rank() has every ties method and every place for NA", {
  x <- c(a = 2, b = NA, c = 2, d = NaN, e = 0, f = -0, g = -Inf)
  for (ties in c("average", "first", "last", "min", "max", "random")) {
    seeded <- function(...) withr::with_seed(1, rank(..., ties.method = ties))
    for (last in list(TRUE, FALSE, NA, "keep")) expect_like_base(seeded(x, last), x = x)
    expect_like_base(seeded(x), x = awkward(5000)$counts)
  }
  for (x in awkward(20000)) expect_like_base(rank(x), x = x)
  expect_like_base(rank(x), x = matrix(4:1, 2))
  expect_like_base(xtfrm(x), x = c(a = TRUE, b = NA, c = FALSE))
  expect_error(rank(to_device(1:3), ties.method = "none"), class = "gpufuse_error")
})

test_that("columns of any length are sorted and ranked apart", {
  skip_without_device()
  set.seed(2)
  for (rows in c(1, 2, 13, 16, 100, 832, 833, 960, 3328, 3840, 3841, 20000)) {
    count <- rows * (2 + 6000 %/% rows)
    x <- matrix(sample(c(NA, NaN, -0, round(rnorm(rows), 3)), count, TRUE), rows)
    expect_same(cpp_sort(x, rows, FALSE)[], c(apply(x, 2, sort, na.last = TRUE)))
    expect_same(cpp_order(list(x), rows, FALSE, TRUE)[], c(apply(x, 2, order)))
    expect_same(cpp_rank(x, rows, "average", TRUE)[], c(apply(x, 2, rank, "keep")))
  }
})

test_that("ranks of a column too long for the cache are in their places", {
  x <- withr::with_seed(6, sample(c(1:5000, NA), 2^21 + 77, TRUE))
  counts <- tabulate(x)
  skip_without_device()
  expect_identical(rank(gpuVector(x), "keep")[], (cumsum(counts) - (counts - 1) / 2)[x])
})
