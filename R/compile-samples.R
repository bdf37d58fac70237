# Tests in compiled functions that compare groups, or a sample with a distribution.

define("var.test", "Tests", "stats", compiled = function(x, ...) {
  if (.is_formula(x)) f_test_of_formula(x, ...) else f_test(x, ...)
})

define_helper("f_test_of_formula", function(formula, data = NULL, subset, ...) {
  test_by_group(formula, data, .expression(subset), function(x, y, group) f_test(x, y, ...))
})

define_helper("f_test", function(x, y, ratio = 1, alternative = "two.sided", conf.level = 0.95) {
  stopifnot("`ratio` is not one positive number" = length(ratio) == 1 && ratio > 0 && ratio < Inf)
  alternative <- alternative_of(alternative)
  level <- checked_level(conf.level)
  x <- test_sample(x)
  y <- test_sample(y)
  df1 <- sum(is.finite(x)) - 1L
  df2 <- sum(is.finite(y)) - 1L
  estimate <- var(x[is.finite(x)]) / var(y[is.finite(y)])
  stopifnot("the data are too few or constant" = is.finite(estimate))
  statistic <- estimate / unname(ratio)
  below <- pf(statistic, df1, df2)
  lower <- function(alpha) estimate / qf(1 - alpha, df1, df2)
  upper <- function(alpha) estimate / qf(alpha, df1, df2)
  as_test(.lazy_list(
    statistic = c(F = statistic), parameter = c("num df" = df1, "denom df" = df2),
    p.value = switch(alternative, less = below, greater = 1 - below, 2 * min(below, 1 - below)),
    conf.int = bounded_interval(alternative, level, lower, upper, 0, Inf),
    estimate = c("ratio of variances" = estimate),
    null.value = c("ratio of variances" = unname(ratio)),
    alternative = alternative, method = "F test to compare two variances",
    data.name = not_computed()
  ))
})

# The values `y` without NA, the size of each group, each(f), which gives f() of each group, and
# places(), which gives each value's group.
# The arguments are a formula and its data, a list of samples, or values and their groups.
define_helper("in_groups", function(x, g = NULL, data = NULL) {
  if (.is_formula(x)) {
    if (is.null(data)) data <- g
    frame <- model_frame(list(formula = x, columns = names(data)), data)
    .expand("group_formula_code", x, frame$variables)
    in_groups(frame$vectors[[1]], frame$vectors[[2]])
  } else if (is.list(x)) {
    stopifnot("a sample is empty" = lengths(x) > 0)
    in_groups(unlist(x, use.names = FALSE), rep(seq_along(x), lengths(x)))
  } else {
    x <- test_sample(x)
    keys <- as.double(.codes(g))
    stopifnot("the values and the groups differ in length" = length(x) == length(keys))
    kept <- !is.na(x) & !is.na(keys)
    present <- unique(keys[kept])
    stopifnot("there is only one group" = length(present) > 1)
    each <- function(values, f) vapply(present, function(key) f(values[keys[kept] == key]), 0)
    places <- function() match(keys[kept], present)
    list(y = x[kept], sizes = each(x[kept], length), each = each, places = places)
  }
})

define("kruskal.test", "Tests", "stats", compiled = function(x, g = NULL, data = NULL) {
  groups <- in_groups(x, g, data)
  ranks <- rank(groups$y)
  n <- length(ranks)
  between <- sum(groups$sizes * (groups$each(ranks, mean) - (n + 1) / 2)^2)
  stopifnot("all values are tied" = rank_spread(ranks) > 0)
  statistic <- (n - 1) * between / rank_spread(ranks)
  chi_squared_test(c("Kruskal-Wallis chi-squared" = statistic), length(groups$sizes) - 1L)
})

define_helper("group_variances", function(groups) {
  variances <- groups$each(groups$y, var)
  stopifnot("a group is too small, constant or not finite" = variances > 0 & variances < Inf)
  variances
})

define("bartlett.test", "Tests", "stats", compiled = function(x, g = NULL, data = NULL) {
  groups <- in_groups(x, g, data)
  variances <- group_variances(groups)
  df <- groups$sizes - 1
  excess <- sum(df * log(sum(df * variances) / sum(df) / variances))
  statistic <- excess / (1 + (sum(1 / df) - 1 / sum(df)) / (3 * (length(df) - 1)))
  as_test(chi_squared_test(c("Bartlett's K-squared" = statistic), length(df) - 1)[c(1:3, 5, 4)])
})

# Welch (1951), Biometrika 38, 330.
define("oneway.test", "Tests", "stats",
  compiled = function(formula, data = NULL, var.equal = FALSE) {
    if (!.is_formula(formula)) stop("`formula` is not a formula")
    groups <- in_groups(formula, data)
    n <- groups$sizes
    k <- length(n)
    means <- groups$each(groups$y, mean)
    variances <- group_variances(groups)
    weights <- n / if (var.equal) sum((n - 1) * variances) / (sum(n) - k) else variances
    statistic <- sum(weights * (means - sum(weights * means) / sum(weights))^2) / (k - 1)
    df <- sum(n) - k
    if (!var.equal) {
      imbalance <- sum((1 - weights / sum(weights))^2 / (n - 1)) / (k^2 - 1)
      statistic <- statistic / (1 + 2 * (k - 2) * imbalance)
      df <- 1 / (3 * imbalance)
    }
    as_test(.lazy_list(
      statistic = c(F = statistic), parameter = c("num df" = k - 1, "denom df" = df),
      p.value = pf(statistic, k - 1, df, lower.tail = FALSE),
      method = not_computed(), data.name = not_computed()
    ))
  }
)

# The polynomial with these coefficients, the constant first.
define_helper("polynomial", function(x, ...) sum(c(...) * x^(seq_along(c(...)) - 1)))

# Royston (1992), Statistics and Computing 2, 117, and (1995), Applied Statistics 44, 547.
define("shapiro.test", "Tests", "stats", compiled = function(x) {
  x <- sort(test_sample(x))
  n <- length(x)
  stopifnot("there are not 4 to 5,000 values" = n > 3 & n <= 5000)
  stopifnot("the values are equal or not finite" = is.finite(sum(x)) && x[[n]] - x[[1]] > 1e-10)
  i <- seq_len(n)
  scores <- qnorm((i - 0.375) / (n + 0.25))
  outer <- scores[n - 0:1] / sqrt(sum(scores^2)) + c(
    polynomial(1 / sqrt(n), 0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    polynomial(1 / sqrt(n), 0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633)
  )
  ends <- if (n > 5) 2L else 1L
  depth <- pmin(i, n + 1L - i)
  scale <- sqrt((1 - 2 * sum(outer[1:ends]^2)) / sum(scores[depth > ends]^2))
  w <- cor(x, ifelse(depth > ends, scores * scale, sign(scores) * outer[pmin(depth, 2L)]))^2
  z <- if (n > 11) {
    centre <- polynomial(log(n), -1.5861, -0.31082, -0.083751, 0.0038915)
    (log(1 - w) - centre) / exp(polynomial(log(n), -0.4803, -0.082676, 0.0030302))
  } else {
    centre <- polynomial(n, 0.544, -0.39978, 0.025054, -0.0006714)
    spread <- exp(polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322))
    (-log(max(0.459 * n - 2.273 - log(1 - w), 0)) - centre) / spread
  }
  stopifnot("the statistic is at the end of its range" = is.finite(z))
  as_test(.lazy_list(
    statistic = c(W = w), p.value = pnorm(-z), method = "Shapiro-Wilk normality test",
    data.name = not_computed()
  ))
})

define("ks.test", "Tests", "stats",
  compiled = function(x, y, ..., alternative = "two.sided", exact = NULL) {
    alternative <- alternative_of(alternative)
    x <- sort(test_sample(x))
    stopifnot("a sample is empty" = length(x) > 0)
    found <- if (is.numeric(y)) {
      if (length(list(...)) > 0) stop("two samples take no further arguments")
      smirnov_test(x, sort(test_sample(y)), alternative, exact)
    } else {
      kolmogorov_test(x, match.fun(y)(x, ...), alternative, exact)
    }
    label <- switch(alternative, two.sided = "D", greater = "D^+", less = "D^-")
    result <- .lazy_list(
      statistic = `names<-`(found$statistic, label), p.value = min(max(found$p_value(), 0), 1),
      alternative = not_computed(), method = not_computed(), data.name = not_computed(),
      data = not_computed(), exact = found$exact
    )
    structure(result, class = c("ks.test", "htest"))
  }
)

define_helper("signed_gap", function(gap, alternative) {
  switch(alternative, two.sided = abs(gap), greater = gap, less = -gap)
})

define_helper("kolmogorov_test", function(x, cdf, alternative, exact) {
  n <- length(x)
  stopifnot("the distribution function fails" = length(cdf) == n && !anyNA(cdf))
  has_ties <- is.unsorted(x, strictly = TRUE)
  if (has_ties) warning("the sample has ties")
  gaps <- seq_len(n) / n - cdf
  d <- max(signed_gap(gaps, alternative), signed_gap(gaps - 1 / n, alternative))
  is_exact <- if (is.null(exact)) n < 100 && !has_ties else exact
  list(statistic = d, exact = is_exact, p_value = function() {
    if (!is_exact) {
      kolmogorov_limit(sqrt(n) * d, alternative)
    } else if (alternative == "two.sided") {
      1 - kolmogorov_exact(d, n)
    } else {
      # Birnbaum and Tingey (1951).
      j <- 0:floor(n * (1 - d))
      stopifnot("the statistic is 0" = d > 0)
      d * sum(exp(lchoose(n, j) + (n - j) * log(1 - d - j / n) + (j - 1) * log(d + j / n)))
    }
  })
})

# Below 1, R takes one term of the series, which is right to four decimals.
define_helper("kolmogorov_limit", function(z, alternative) {
  if (alternative != "two.sided") {
    exp(-2 * z^2)
  } else if (z < 1) {
    if (z > 0) 1 - sqrt(2 * pi) / z * exp(-pi^2 / (8 * z^2)) else 1
  } else {
    terms <- 2 * exp(-2 * (1:5 * z)^2)
    sum(c(1, -1, 1, -1, 1) * terms * (c(1, terms[1:4]) > 1e-6))
  }
})

# P(D < d) by Durbin's matrix, as Marsaglia, Tsang and Wang (2003) give it. It is applied to a
# vector `n` times, each with a share of the factor n! / n^n.
define_helper("kolmogorov_exact", function(d, n) {
  stopifnot("the sample is too large for an exact test" = n <= 500)
  k <- floor(n * d) + 1
  m <- 2 * k - 1
  h <- k - n * d
  inverse <- 1 / cumprod(c(1, seq_len(m)))
  edge <- h^seq_len(m) * inverse[-1]
  corner <- max(2 * h - 1, 0)^m * inverse[[m + 1]]
  v <- as.double(seq_len(m) == k)
  for (step in seq_len(n)) {
    v <- step / n * vapply(seq_len(m), function(i) {
      j <- seq_len(min(i + 1L, m))
      total <- sum(inverse[i + 2L - j] * v[j]) - edge[[i]] * v[[1]]
      if (i < m) total else total - sum(rev(edge) * v) + corner * v[[1]]
    }, 0)
  }
  v[[k]]
})

# The gaps between the two distribution functions are counted in steps of 1 / (m n).
define_helper("smirnov_test", function(x, y, alternative, exact) {
  m <- as.double(length(x))
  n <- as.double(length(y))
  stopifnot("a sample is empty" = n > 0)
  ascending <- order(c(x, y))
  pooled <- c(x, y)[ascending]
  ends_run <- c(pooled[-1] != pooled[-length(pooled)], TRUE)
  gap <- max(signed_gap(cumsum(ifelse(ascending <= m, n, -m)), alternative)[ends_run])
  is_exact <- if (is.null(exact)) m * n < 10000 else exact
  if (!all(ends_run)) {
    stopifnot("a one-sided test has ties" = alternative == "two.sided")
    if (!is_exact) warning("the samples have ties")
  }
  # The chance that a random path through the lattice reaches that gap.
  exact_p <- function() {
    inside <- c(1, numeric(n))
    reached <- 0
    for (i in 0:m) {
      for (j in 0:n) {
        if (i + j == 0) next
        chance <- (if (i > 0) inside[[j + 1]] * (m - i + 1) else 0) +
          (if (j > 0) inside[[j]] * (n - j + 1) else 0)
        chance <- chance / (m + n - i - j + 1)
        leaves <- ends_run[[i + j]] && signed_gap(i * n - j * m, alternative) >= gap
        if (leaves) reached <- reached + chance
        inside[j + 1] <- if (leaves) 0 else chance
      }
    }
    reached
  }
  list(statistic = gap / (m * n), exact = is_exact, p_value = function() {
    if (is_exact) exact_p() else kolmogorov_limit(gap / sqrt(m * n * (m + n)), alternative)
  })
})
