# Comparisons among several groups or strata in compiled functions.

# P(range of k normals / s <= q), where df s^2 is chi-squared. Both integrands are smooth and vanish
# at their ends, so the trapezoid rule converges very quickly. The outer one is over log(s).
define_helper("studentized_range", function(q, k, df) {
  stopifnot("`nmeans` or `df` is out of range" = k >= 2 & k <= 30 & df >= 4 & df <= 2000 & q < Inf)
  z <- (-28:28) / 4
  below <- pnorm(z)
  step <- min(0.12, 0.5 / sqrt(df))
  total <- mass <- 0
  for (t in (-60:16) * step) {
    weight <- exp(df * (t - expm1(2 * t) / 2))
    if (weight < 1e-13) next
    mass <- mass + weight
    inside <- below - pnorm(z - max(q, 0) * exp(t))
    total <- total + weight * k / 4 * sum(dnorm(z) * inside^(k - 1))
  }
  min(total / mass, 1)
})

define("ptukey", "Distributions", "stats", compiled = function(q, nmeans, df, lower.tail = TRUE) {
  p <- vapply(as.double(q), studentized_range, 0, one_number(nmeans), one_number(df))
  0 * q + if (lower.tail) p else 1 - p
})

define("qtukey", "Distributions", "stats", compiled = function(p, nmeans, df) {
  if (.is_constant(p) && .is_constant(nmeans) && .is_constant(df)) {
    return(.in_r("range_quantile", p, nmeans, df))
  }
  stopifnot("`p` is not one probability" = length(p) == 1 && p > 0.5 && p < 1)
  # Student's t and Bonferroni's inequality bound it.
  ends <- sqrt(2) * qt((1 - p) / c(1, nmeans^2) / 2, df, lower.tail = FALSE) - c(0.01, 0)
  uniroot(function(q) studentized_range(q, nmeans, df) - p, ends, tol = 1e-9)$root
})

range_quantile <- function(p, nmeans, df) stats::qtukey(p, nmeans, df)

pair_names <- function(levels) {
  pairs <- utils::combn(levels, 2)
  paste(pairs[2, ], pairs[1, ], sep = "-")
}

define("TukeyHSD", "Tests", "stats", compiled = function(x, conf.level = 0.95) {
  state <- state_of(x)
  if (!inherits(x, "aov") || length(state$variables) != 2 || !state$intercept) {
    stop("it needs a result of aov() with one factor")
  }
  if (state$is_weighted || state$has_offset) stop("the model has weights or an offset")
  groups <- state$variables[[2]]
  if (!is.factor(groups) && !is.character(groups)) stop("the variable is not a factor")
  groups <- as.factor(groups)
  stopifnot("a row is left out" = length(groups) == state$count && all(state$used))
  k <- nlevels(groups)
  means <- as.vector(tapply(state$response[[1]], groups, mean))
  sizes <- tabulate(groups, k)
  pairs <- combn(k, 2)
  gaps <- means[pairs[2, ]] - means[pairs[1, ]]
  errors <- sqrt(residual_variance(x) / 2 * (1 / sizes[pairs[1, ]] + 1 / sizes[pairs[2, ]]))
  half <- qtukey(conf.level, k, x$df.residual) * errors
  p <- ptukey(abs(gaps) / errors, k, x$df.residual, lower.tail = FALSE)
  table <- cbind(diff = gaps, lwr = gaps - half, upr = gaps + half, "p adj" = p)
  rownames(table) <- .in_r("pair_names", levels(groups))
  structure(setNames(list(table), state$terms), class = c("TukeyHSD", "multicomp"))
})

define("pairwise.t.test", "Tests", "stats",
  forces = "g",
  compiled = function(x, g, p.adjust.method = "holm", pool.sd = TRUE) {
    x <- test_sample(x)
    groups <- factor(g)
    k <- nlevels(groups)
    stopifnot("a value is missing" = !anyNA(x) && !anyNA(groups) && length(x) == length(groups))
    sizes <- tabulate(groups, k)
    means <- as.vector(tapply(x, groups, mean))
    variances <- as.vector(tapply(x, groups, var))
    stopifnot("a group is too small or constant" = variances > 0 & k > 1)
    if (pool.sd) variances[] <- sum((sizes - 1) * variances) / (length(x) - k)
    p <- matrix(NA_real_, k - 1L, k - 1L, dimnames = list(levels(groups)[-1], levels(groups)[-k]))
    lower <- lower.tri(p, diag = TRUE)
    i <- row(p)[lower] + 1L
    j <- col(p)[lower]
    shares <- variances / sizes
    spreads <- shares^2 / (sizes - 1)
    welch <- (shares[i] + shares[j])^2 / (spreads[i] + spreads[j])
    t <- (means[i] - means[j]) / sqrt(shares[i] + shares[j])
    p[lower] <- p.adjust(2 * pt(-abs(t), if (pool.sd) length(x) - k else welch), p.adjust.method)
    structure(class = "pairwise.htest", .lazy_list(
      method = not_computed(), data.name = not_computed(), p.value = p,
      p.adjust.method = not_computed()
    ))
  }
)

define("friedman.test", "Tests", "stats", compiled = function(y) {
  if (!.has_columns(y) || is.list(y)) stop("it needs a matrix")
  stopifnot("the matrix is too small, or has missing values" = min(dim(y)) > 1 && !anyNA(y))
  k <- ncol(y)
  centred <- apply(unname(y), 1, rank) - (k + 1) / 2
  statistic <- (k - 1) * sum(rowSums(centred)^2) / sum(centred^2)
  chi_squared_test(c("Friedman chi-squared" = statistic), k - 1)
})

# Conover, Johnson and Johnson (1981), Technometrics 23, 351.
define("fligner.test", "Tests", "stats", compiled = function(x, g = NULL, data = NULL) {
  groups <- in_groups(x, g, data)
  centred <- groups$y - groups$each(groups$y, median)[groups$places()]
  scores <- qnorm((1 + rank(abs(centred)) / (length(centred) + 1)) / 2)
  statistic <- sum(groups$sizes * (groups$each(scores, mean) - mean(scores))^2) / var(scores)
  chi_squared_test(c("Fligner-Killeen:med chi-squared" = statistic), length(groups$sizes) - 1)
})

# Mantel and Haenszel (1959), with the interval of Robins, Breslow and Greenland (1986).
define("mantelhaen.test", "Tests", "stats",
  compiled = function(x, y = NULL, z = NULL, correct = TRUE, conf.level = 0.95) {
    if (!is.null(y)) x <- table(x, y, z)
    stopifnot("the table is not 2 by 2 by k" = length(dim(x)) == 3 && all(dim(x)[1:2] == 2))
    cells <- matrix(checked_counts(x), 4)
    n <- colSums(cells)
    stopifnot("a stratum is too small" = n > 1 & length(n) > 1)
    row <- cells[1, ] + cells[3, ]
    column <- cells[1, ] + cells[2, ]
    excess <- abs(sum(cells[1, ] - row * column / n))
    variance <- sum(row * (n - row) * column * (n - column) / (n^2 * (n - 1)))
    statistic <- (excess - if (correct && excess >= 0.5) 0.5 else 0)^2 / variance
    r <- cells[1, ] * cells[4, ] / n
    s <- cells[2, ] * cells[3, ] / n
    same <- (cells[1, ] + cells[4, ]) / n
    error <- sqrt(sum((same / sum(r) + (1 - same) / sum(s)) * (r / sum(r) + s / sum(s))) / 2)
    ends <- sum(r) / sum(s) * exp(c(-1, 1) * qnorm((1 + conf.level) / 2) * error)
    as_test(.lazy_list(
      statistic = c("Mantel-Haenszel X-squared" = statistic), parameter = c(df = 1),
      p.value = pchisq(statistic, 1, lower.tail = FALSE),
      conf.int = structure(ends, conf.level = conf.level),
      estimate = c("common odds ratio" = sum(r) / sum(s)), null.value = c("common odds ratio" = 1),
      alternative = "two.sided", method = not_computed(), data.name = not_computed()
    ))
  }
)

# Armitage (1955), Biometrics 11, 375.
define("prop.trend.test", "Tests", "stats",
  forces = "score", compiled = function(x, n, score = seq_along(x)) {
    stopifnot("the lengths differ" = length(n) == length(x) & length(score) == length(x))
    p <- sum(x) / sum(n)
    centred <- score - sum(n * score) / sum(n)
    statistic <- sum(x * centred)^2 / (p * (1 - p) * sum(n * centred^2))
    stopifnot("the counts are constant, or a group is empty" = is.finite(statistic) & n > 0)
    chi_squared_test(c("X-squared" = statistic), 1)
  }
)

# Two counts are binomial, given their sum.
define("poisson.test", "Tests", "stats",
  compiled = function(x, T = 1, r = 1, alternative = "two.sided", conf.level = 0.95) { # nolint
    counts <- checked_counts(x)
    time <- as.double(T) # nolint: T_and_F_symbol_linter.
    stopifnot("`T` or `r` does not fit" = length(time) <= length(counts) && all(time > 0, r > 0))
    if (.known(length(counts), "the number of counts") == 2) {
      rate_ratio_test(counts, time * c(1, 1), one_number(r), alternative, conf.level)
    } else {
      rate_test(one_number(counts), time, one_number(r), alternative_of(alternative), conf.level)
    }
  }
)

define_helper("rate_test", function(k, time, r, alternative, level) {
  expected <- r * time
  outcomes <- 0:ceiling(2 * max(k, 4 * expected) + 50)
  lower <- function(alpha) if (k == 0) 0 else qgamma(alpha, k) / time
  upper <- function(alpha) qgamma(1 - alpha, k + 1) / time
  as_test(.lazy_list(
    statistic = c("number of events" = k), parameter = c("time base" = time),
    p.value = switch(alternative,
      less = ppois(k, expected),
      greater = ppois(k - 1, expected, lower.tail = FALSE),
      no_more_likely(dpois(outcomes, expected), dpois(k, expected))
    ),
    conf.int = bounded_interval(alternative, checked_level(level), lower, upper, 0, Inf),
    estimate = c("event rate" = k / time), null.value = c("event rate" = r),
    alternative = alternative, method = "Exact Poisson test", data.name = not_computed()
  ))
})

define_helper("rate_ratio_test", function(counts, time, r, alternative, level) {
  share <- r * time[[1]] / (r * time[[1]] + time[[2]])
  test <- binom.test(counts, p = share, alternative = alternative, conf.level = level)
  ratio <- function(p) as.vector(p / (1 - p)) * time[[2]] / time[[1]]
  as_test(.lazy_list(
    statistic = c(count1 = counts[[1]]), parameter = c("expected count1" = sum(counts) * share),
    p.value = test$p.value, conf.int = structure(ratio(test$conf.int), conf.level = level),
    estimate = c("rate ratio" = ratio(test$estimate)), null.value = c("rate ratio" = r),
    alternative = test$alternative, method = "Comparison of Poisson rates",
    data.name = not_computed()
  ))
})
