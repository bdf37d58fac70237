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

# A rotated ellipsoid of condition 1e6, which costs about 1e7 where a search starts.
bench_row("cmaes",
  call = "`gpu_cmaes()`, 300 generations", data = "1,000 x 50 genes", size = 1000,
  peer = "jax", must = 106, goal = 50, expected = function(n) 1, base = NULL,
  inputs = function(n) list(n = max(n, 200), rotation = qr.Q(qr(normal_matrix(50, 50, 1)))),
  host = "rotation",
  work = function(n, rotation) {
    weights <- 1e6^(0:49 / 49)
    result <- gpu_cmaes(function(x) sum(weights * (rotation %*% x)^2),
      lower = rep(-10, 50), upper = rep(10, 50), suggestions = rep(3, 50), sigma = 0.05,
      minimize = TRUE, popSize = n, maxiter = 300
    )
    result@fitnessValue < if (n < 1000) 1e3 else 1e-2
  }
)

# The front of DTLZ2 lies on the unit sphere.
dtlz2 <- function(x) {
  angle <- x[1:2] * pi / 2
  radius <- 1 + sum((x[-(1:2)] - 0.5)^2)
  radius * c(cos(angle[1]) * cos(angle[2]), cos(angle[1]) * sin(angle[2]), sin(angle[1]))
}

bench_row("nsga2",
  call = "`gpu_nsga2()`, 3 objectives, 100 generations", data = "5,000 x 12 genes", size = 5000,
  peer = "torch", must = 245, goal = 50, expected = function(n) 1, base = NULL,
  inputs = function(n) list(n = n),
  work = function(n) {
    result <- gpu_nsga2(dtlz2,
      lower = rep(0, 12), upper = rep(1, 12), minimize = TRUE, popSize = n, maxiter = 100
    )
    mean(sqrt(rowSums(result@fitnessValue^2)) - 1) < if (n < 5000) 0.05 else 0.003
  }
)

sir <- function(t, state, parms) {
  with(as.list(c(state, parms)), {
    new <- beta * S * I # nolint: object_usage_linter.
    list(c(-new, new - gamma * I, gamma * I))
  })
}
peak <- function(p) {
  out <- deSolve::ode(c(S = 0.999, I = 0.001, R = 0), 0:100, sir, c(beta = p[1], gamma = p[2]))
  max(out[, "I"])
}

bench_row("ode",
  call = "`gpu_evaluator()` of `deSolve::ode()`, an SIR model at 101 times", data = "1e5 models",
  size = 1e5, peer = "jax", must = 26, goal = 5, tolerance = 1e-3, slow_base = TRUE,
  inputs = function(n) list(P = cbind(0.2 + 0.8 * uniforms(n, 1), 0.05 + 0.15 * uniforms(n, 2))),
  work = function(P) gpu_evaluator(peak)(P), base = function(P) apply(P, 1, peak)
)
