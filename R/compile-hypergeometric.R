# Distributions that compiled functions have although device arrays do not.

define_helper("check_urn", function(m, n, k) {
  sizes <- c(m, n, k)
  stopifnot("the urn is not valid" = all(sizes >= 0 & sizes == floor(sizes)) && all(k <= m + n))
})

define("dhyper", "Distributions", "stats", compiled = function(x, m, n, k, log = FALSE) {
  check_urn(m, n, k)
  stopifnot("a count is fractional or missing" = x == floor(x))
  # As a ratio of binomial densities, it has no large logarithms that cancel.
  p <- k / pmax(m + n, 1)
  logs <- dbinom(x, m, p, TRUE) + dbinom(k - x, n, p, TRUE) - dbinom(k, m + n, p, TRUE)
  if (log) logs else exp(logs)
})

define("phyper", "Distributions", "stats", compiled = function(q, m, n, k, lower.tail = TRUE) {
  check_urn(m, n, k)
  if (is.array(q)) stop("it needs a vector")
  tails <- mapply(function(q, m, n, k) {
    counts <- max(k - n, 0):min(k, m)
    chosen <- (counts <= floor(q + 1e-7)) == lower.tail
    if (all(chosen)) 1 else min(sum(dhyper(counts, m, n, k) * chosen), 1)
  }, as.double(q), as.double(m), as.double(n), as.double(k))
  .named_like(tails, q + m + n + k)
})

# The quantiles of uniform draws. The helper sums the densities, and R has its own function.
urn_quantiles <- function(p, m, n, k) {
  if (length(p) == 0) {
    return(integer())
  }
  fitted <- function(x) rep_len(round(x), length(p))
  as.integer(stats::qhyper(p, fitted(m), fitted(n), fitted(k)))
}

define_helper("urn_quantiles", function(p, m, n, k) {
  check_urn(m, n, k)
  vapply(seq_along(p), function(i) {
    own <- function(x) x[[(i - 1L) %% length(x) + 1L]]
    count <- max(own(k) - own(n), 0)
    left <- p[[i]]
    while (count < min(own(k), own(m))) {
      left <- left - dhyper(count, own(m), own(n), own(k))
      if (left <= 0) break
      count <- count + 1
    }
    as.integer(count)
  }, 0L)
})

define("rhyper", "Random numbers", "stats", compiled = function(nn, m, n, k) {
  list(nn, m, n, k)
  urn_quantiles(.draw("runif", nn, 0, 1), m, n, k)
})

# Bartlett's decomposition.
define("rWishart", "Random numbers", "stats", compiled = function(n, df, Sigma) {
  list(n, df, Sigma)
  p <- nrow(Sigma)
  if (df < p) stop("`df` is less than the order of `Sigma`")
  root <- chol(unname(Sigma))
  draws <- array(0, c(p, p, max(n, 1)))
  for (i in seq_len(max(n, 1))) {
    lengths <- sqrt(.draw("rchisq", p, df - seq_len(p) + 1))
    triangle <- matrix(.draw("rnorm", p * p, 0, 1), p, p) * upper.tri(root)
    diag(triangle) <- lengths
    draws[, , i] <- crossprod(triangle %*% root)
  }
  draws
})

define("dmultinom", "Distributions", "stats", forces = "prob", compiled = function(x, size = sum(x),
                                                                                   prob,
                                                                                   log = FALSE) {
  counts <- checked_counts(x)
  stopifnot(
    "`size` or `prob` does not fit `x`" = size == sum(counts) & length(prob) == length(counts),
    "a probability is not positive" = prob > 0 & prob < Inf
  )
  total <- lgamma(sum(counts) + 1) + sum(counts * base::log(prob / sum(prob)) - lgamma(counts + 1))
  if (log) total else exp(total)
})
