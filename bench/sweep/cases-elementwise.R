# Element-wise functions, distributions and random numbers.

reals <- c("double", "float")
types <- c(reals, "integer")

cases("copy", c(types, "double odd"), -x)
cases("operators", types, calls = for_each(c("+", "*", "/", "^", "%%", "%/%", "<", "&"), f(x, y)))
cases("operators", "double", calls = for_each(c("-", "==", "!=", "<=", ">", ">=", "|"), f(x, y)))
cases("operators", types, x^2, x^3, p^1.7, 2^p, x %% 7L, x %/% 7L, x + 1:4, is.na(x))
cases("operators", "double", !half, is.nan(x), is.finite(x), is.infinite(x), as.logical(x))
cases("operators", "double", as.integer(x), gpuVector(x, type = "float"), x + seq_len(n))
cases("choices", c(types, "double missing"), ifelse(x > 0, x, y), pmin(x, y), pmax(x, 0))

cases("math", reals, calls = for_each(c(
  "abs", "sign", "floor", "ceiling", "trunc", "round", "signif", "exp", "expm1", "cos", "sin",
  "tan", "cospi", "sinpi", "tanpi", "atan", "cosh", "sinh", "tanh", "asinh", "gamma", "lgamma",
  "digamma", "trigamma"
), f(x)))
cases("math", reals, calls = for_each(
  c("sqrt", "log", "log2", "log10", "log1p", "acos", "asin", "atanh"), f(p)
))
cases("math", reals, acosh(1 + p), round(x, 2), log(p, 3), atan2(x, y), lgamma(20 * p))
cases("math", "double", beta(20 * p, 3.5), lbeta(20 * p, 3.5), choose(some, 7), lchoose(some, 7))
cases("math", "integer", abs(x), round(x), exp(x))
cases("complex", reals, z * z, z / (z + 1), Mod(z), Arg(z), exp(z), sqrt(z), sum(z))
cases("complex", "double", Re(z), Im(z), Conj(z), log(z), z^2, mean(z), complex(real = x, imag = y))

source("bench/families.R")
for (family in names(families)) {
  of <- function(kind, first, ...) {
    as.call(c(as.name(paste0(kind, family)), first, families[[family]], ...))
  }
  generates <- exists(paste0("gpu_r", family))
  draws <- if (generates) of("gpu_r", quote(n), type = quote(type)) else of("q", quote(p))
  calls <- c(of("d", call("given", draws)), of("p", call("given", draws)), of("q", quote(p)))
  cases("distributions", reals, calls = c(calls, if (generates) draws))
}
cases(
  "distributions", "double",
  dnorm(x, y, p), pnorm(x, log.p = TRUE), dpois(few, 10 * p, log = TRUE), dbinom(half, 1, p, TRUE),
  dgamma(p, few, log = TRUE), dbeta(p, few, 2), dt(x, few), pt(x, 1000), pchisq(x^2, 1),
  pgamma(1e4 + 100 * x, 1e4), pbinom(some, 1000, 0.5), qt(p, few), qpois(p, 1e4),
  gpu_rpois(n, 2), gpu_rpois(n, 30 * p), gpu_rbinom(n, 1, p), gpu_rgamma(n, 0.3)
)
cases("distributions", "double", gpu_dnorm(host), gpu_pgamma(host, 2.5), largest = 1e7)
cases(
  "sample", "double",
  gpu_sample(n), gpu_sample(n, n, TRUE), gpu_sample(x), gpu_sample(n, n %/% 100),
  gpu_sample(n, n, TRUE, p), gpu_sample(10, n, TRUE, 1:10), gpu_sample(n, 100, prob = p)
)
