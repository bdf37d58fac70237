# Runs gpufuse's main job beside base R, checks the answers, and prints the timings.

library(gpufuse)
print(gpu_device())

devices <- gpu_devices()
on_gpu <- any(devices$active & tolower(devices$type) == "gpu")
if (!on_gpu) cat("\nNo GPU was found, so the sizes are small and the gains modest.\n")

timed <- function(run) {
  start <- Sys.time()
  value <- run()
  gpu_sync()
  list(value = value, ms = 1000 * as.numeric(Sys.time() - start, units = "secs"))
}

# Prints one line of the table, and returns whether the answers agree.
compare <- function(job, base, fused, tolerance = 1e-12) {
  fused() # The first call compiles the kernels.
  ours <- timed(fused)
  theirs <- timed(base)
  agrees <- isTRUE(all.equal(as.vector(theirs$value), as.vector(ours$value), tolerance = tolerance))
  cat(sprintf(
    "%-46s %10.1f %10.1f %8.1fx  %s\n",
    job, theirs$ms, ours$ms, theirs$ms / ours$ms, if (agrees) "same" else "DIFFERENT"
  ))
  agrees
}

fit_normal <- function(x) {
  optim(c(0, 1), function(p) -sum(dnorm(x, p[1], exp(p[2]), log = TRUE)))$par
}

# A script with nothing wrapped: a logistic regression, and a test from another package's R code.
analyse <- function(people) {
  fit <- glm(ill ~ age + region, binomial, people)
  c(coef(fit), t.test(residuals(fit), people$age / 50 - 1)$statistic)
}

set.seed(1)
people <- data.frame(age = rnorm(if (on_gpu) 2e6 else 2e5, 50, 10), region = gl(8, 1))
people$ill <- rbinom(nrow(people), 1, plogis(people$age / 20 - 3))
grid <- 1:1e7 / 1e6
draws <- rnorm(if (on_gpu) 4e6 else 1e6, mean = 3, sd = 2)
x <- gpuVector(draws)
n <- if (on_gpu) 4096 else 1024
host_matrix <- matrix(rnorm(n^2), n, n)
A <- gpuMatrix(host_matrix)

cat(sprintf("\n%-46s %10s %10s %9s  %s\n", "Job", "base R ms", "gpufuse ms", "speed-up", "answer"))
agreements <- c(
  compare(
    sprintf("with_gpu() of glm() and t.test(), %.0e rows", nrow(people)),
    function() analyse(people), function() with_gpu(analyse(people)),
    tolerance = 1e-8
  ),
  compare(
    "gpu_dnorm(), 1e+07 values, host in and out",
    function() stats::dnorm(grid), function() gpu_dnorm(grid)
  ),
  # Nelder-Mead's own tolerance leaves the optimum this uncertain.
  compare(
    sprintf("optim() of a normal likelihood, %.0e values", length(x)),
    function() fit_normal(draws), function() fit_normal(x),
    tolerance = 1e-3
  ),
  compare(
    sprintf("exp(A %%*%% A / n) + 1, n = %d", n),
    function() exp(host_matrix %*% host_matrix / n) + 1, function() gpu_eval(exp(A %*% A / n) + 1)
  ),
  compare(
    "lm(), which knows nothing of device arrays",
    function() coef(lm(mpg ~ wt, mtcars)),
    function() coef(lm(mpg ~ wt, list(mpg = gpuVector(mtcars$mpg), wt = mtcars$wt)))
  )
)
if (!all(agreements)) stop("Some answers differ from base R's.", call. = FALSE)
cat("\nEvery answer matches base R's. In R, start with library(gpufuse).\n")
