# 100 generations on the 10-gene Rastrigin function. Engines draw their own random numbers, so the
# answer is whether the search got far below a random genome's cost, which is about 185.

rastrigin <- function(x) -(100 + sum(x^2 - 10 * cos(2 * pi * x)))
bound <- rep(5.12, 10)

search <- function(n, fitness = rastrigin, ...) {
  gpu_ga("real-valued", fitness, lower = -bound, upper = bound, popSize = n, elitism = 1, ...)
}

# The same search with its operators in vectorised R. `evaluate` scores a population.
search_in_r <- function(n, evaluate) {
  population <- matrix(runif(10 * n, -5.12, 5.12), n)
  fitness <- evaluate(population)
  tournament <- function() {
    better <- function(a, b) ifelse(fitness[a] >= fitness[b], a, b)
    population[Reduce(better, replicate(3, sample.int(n, n, TRUE), simplify = FALSE)), ]
  }
  for (generation in 2:100) {
    a <- tournament()
    children <- a + (runif(n) < 0.8) * runif(10 * n, -0.5, 1.5) * (tournament() - a)
    mutants <- which(runif(n) < 0.1)
    children[cbind(mutants, sample.int(10, length(mutants), TRUE))] <- runif(mutants, -5.12, 5.12)
    children[1, ] <- population[which.max(fitness), ]
    population <- pmin(pmax(children, -5.12), 5.12)
    fitness <- evaluate(population)
  }
  max(fitness)
}

ga_row <- function(name, size, work, base = NULL, ...) {
  succeeds <- function(best) if (!is.null(best)) function(n) best(n) > -40
  bench_row(name,
    size = size, inputs = function(n) list(n = n), work = succeeds(work), base = succeeds(base),
    expected = function(n) 1, ...
  )
}

ga_row("ga", 5000, function(n) search(n)@fitnessValue,
  call = "`gpu_ga()`, 100 generations", data = "5,000 x 10 genes",
  peer = "jax", must = 0.95, goal = 0.6,
  base = function(n) search_in_r(n, function(X) apply(X, 1, rastrigin))
)
ga_row("ga-runs", 5000, function(n) search(n, runs = 200)@fitnessValue,
  call = "`gpu_ga(runs = 200)`, 100 generations", data = "5,000 x 10 genes",
  peer = "jax", must = 16, goal = 10
)
ga_row("ga-large", 1e6, function(n) search(n)@fitnessValue,
  call = "`gpu_ga()`, 100 generations", data = "1e6 x 10 genes",
  peer = "jax", must = 21, goal = 14
)
ga_row("ga-evaluator", 5000, function(n) search_in_r(n, gpu_evaluator(rastrigin)),
  call = "100 generations bred in R and scored by `gpu_evaluator()`", data = "5,000 x 10 genes"
)
