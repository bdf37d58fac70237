clean <- rbind(c(3, 1, 4, 1.5, 5, 2), c(2, 6, -1, 0, 2, 2), c(1, 2, 3, 4, 5, 6))
awkward <- rbind(clean, c(2, NA, -0.5, 7, 1, 3), c(1, 3, Inf, -Inf, NaN, 0))

test_that("operators keep R's types, NA and recycling", {
  expect_compiled(
    awkward,
    x + 1:2, x * c(1, 2, 3, 4), -x %/% 2, x %% 1.5, x^3, 2^x, x[1:2] / x, x > 2 | x < 0,
    !(x > 1) & NA, as.integer(x) * 1000000000L, (x > 2) + TRUE, -(x > 2), 7L %/% as.integer(x),
    x[0] + 1, xor(x > 1, x > 3), is.na(x), ifelse(x > 2, 1L, 0.5), ifelse(x > 2, NA, x),
    pmin(x, 2), pmax(x, 1:3, 2, na.rm = TRUE), as.logical(x), round(x / 3, 1), log(abs(x), 3),
    sqrt(x), abs(as.integer(x)), floor(1:2), x[1] > 1 && x[2] > 1, x[2] > 1 || x[1] > 1
  )
})

test_that("summaries follow R's rules for NA and for types", {
  expect_compiled(
    awkward,
    sum(x), sum(x, 1:3, na.rm = TRUE), sum(x > 1), sum(), prod(x),
    prod(c(x[1], 1e200, 1e200, 1e-300)),
    mean(x, na.rm = TRUE), mean(x[x > 100]), min(x), max(x, 2L, na.rm = TRUE), max(x > 1),
    range(x), any(x > 5), all(x > 0), all(x > -9, na.rm = TRUE), cumsum(x), cumsum(x > 1),
    cumprod(x), cummax(x), cummin(-x), which.max(x), which(x > 1), anyNA(x), sum(x[x > 1]^2),
    sum(c(1e16, x[1], -1e16)), order(x), order(x, decreasing = TRUE), sort(x), median(x)
  )
})

test_that("subscripts of every kind select what R selects", {
  expect_compiled(
    awkward,
    x[-1], x[-c(1, 3)], x[-x[1]], x[-(1:x[1])], x[-which(x >= 1)], x[c(TRUE, FALSE)], x[x > 1],
    x[x[1]], x[x[1] + 5], x[c(0, 2, NA, 9)], x[(x[1] - 1):4], x[x[1]:0], x[2.9], x[], x[[x[1]]],
    x[c(x[1], NA, 7)], rev(x)[seq_len(x[1] - 1)], head(x, -x[1]), tail(x, x[1]), diff(x, 2),
    diff(x[x > 1]), diff(x, differences = 2), c(a = 1, b = x[2])["b"], x[NULL], x[NA]
  )
})

test_that("vectors and matrices are built as R builds them", {
  weights <- matrix(c(0.5, -1, 2, 0, 1, 3), 3)
  expect_compiled(
    clean,
    c(x[1:2], 1L, TRUE, NULL, x[x > 2], 0), rep(x[1:2], x[1]), rep(1:2, each = 2, length.out = 7),
    rep(x[1:2], c(2, x[1])), seq(1, 9, by = x[1]), seq(0.5, x[1], length.out = 4), numeric(x[1]),
    matrix(x, 2), matrix(x, ncol = 2, byrow = TRUE), t(matrix(x, x[1])), matrix(x, 2)[, -1],
    matrix(x, 3)[seq_len(x[1]), ], matrix(x, 2)[cbind(2:1, x[1])], matrix(x, 2) %*% weights,
    x[1:3] %*% weights, x %*% x, crossprod(matrix(x, 3), weights), cbind(1, x[1:2], diag(2)),
    rbind(x[1:3], 1:3), embed(x, 3), outer(x[1:2], 1:3, "-"), rowSums(matrix(x, 2)),
    colMeans(matrix(x, 2) * 1:2), diag(matrix(x, 2)), matrix(0, ncol = x[1]),
    drop(matrix(x, 1))
  )
})

test_that("statistics and distributions match R's", {
  expect_compiled(
    clean,
    var(x), var(x, x^2), sd(x),
    cor(x, 1:6), weighted.mean(x, 6:1), rank(x), duplicated(x), unique(x),
    match(x, 1:3), tabulate(abs(x)), dnorm(x, 1:2, x[1], TRUE), plogis(x, lower.tail = FALSE),
    stats::dexp(x, 2), qunif(0.3, max = x[1]), dgamma(x[1], 2, scale = 3), atan2(x, 2),
    quantile(x, c(0.1, 0.5)), setdiff(x, 1:2), union(x, 7), sweep(matrix(x, 2), 2, 1:3, "/"),
    `diag<-`(matrix(x, 2), 0),
    tolerance = 1e-12
  )
})

test_that("assignment into vectors, matrices and lists is R's", {
  `second<-` <- function(y, value) replace(y, 2, value)
  expect_compiled(
    awkward,
    replace(x, x > 2, 0), replace(x, -1, 1:5), replace(x, 1:4, c(0, 1)), replace(1:3, x[1], 0.5),
    replace(x, 8, 1), replace(x, 6:1, x), replace(NULL, x[1], 1L),
    {
      y <- x
      x[1] <- 0
      second(x) <- 9
      c(x, y)
    },
    {
      m <- matrix(0L, 2, 3)
      m[2, ] <- x[1:3]
      m[, x[1]][1] <- -1
      m[cbind(1, 2)] <- 7
      m
    },
    {
      state <- list(n = 0L, seen = x[1:2])
      for (i in seq_len(x[1])) {
        state$n <- state$n + i
        state$seen[2] <- i
      }
      state[["more"]] <- 1
      unlist(state)
    },
    {
      dim(x) <- c(3, 2)
      x[-1, ]
    }
  )
})

test_that("functions that call functions simplify as R does", {
  expect_compiled(
    clean,
    sapply(1:3, function(i) x[i] * i), sapply(x[1:3], function(v) c(v, -v)),
    sapply(1:2, function(i) seq_len(x[1]) + i), sapply(x, function(v) if (v > 5) 0.5 else 1L),
    vapply(x, function(v, k) v > k, NA, k = 2), apply(matrix(x, 2), 1, max),
    apply(matrix(x, 2), 2, function(v) v / sum(v)), mapply(function(a, b) a - b, x, 1:2),
    unlist(lapply(1:3, seq_len)), sapply(list(x, 1:2), sum), do.call(rbind, list(x, x)),
    Reduce("+", x), Reduce(function(a, b) 2 * a + b, x, 0), switch(x[1], 10, x, 30L),
    switch("b", a = 1, b = , c = x[2], 4)
  )
})

test_that("long vectors work as short ones do", {
  x <- withr::with_seed(1, matrix(round(rnorm(3 * 300), 1), 3))
  x[3, c(5, 200)] <- NA
  other <- seq_len(150) / 7
  f <- function(x) {
    grown <- c()
    for (v in x[1:40]) if (!is.na(v) && v > 0) grown <- c(grown, v)
    c(
      x[order(x, decreasing = TRUE)] + other, order(x), cumsum(x[-(2:100)]), sum(grown),
      median(x, na.rm = TRUE), x[-length(x)] - x[-1], sum(x[c(TRUE, FALSE, FALSE)], na.rm = TRUE)
    )
  }
  expect_applies(f, x, scaled = TRUE)
})

test_that("a compiled product is as accurate as an array's, and only its result can overflow", {
  # Plain multiplication of this many factors is off by about 1e-14.
  x <- withr::with_seed(1, matrix(exp(rnorm(3 * 30000, sd = 0.1)), 3))
  x[2, ] <- x[2, ] * rep(c(-2^100, 2^-100), each = 15)
  x[3, 1:4] <- c(1e308, 1e308, 5e-324, 1e-290)
  expect_applies(function(v) prod(v), x, tolerance = 1e-15)
  expect_like_base(apply(x, 1, prod), x = x, tolerance = 1e-15)
})
