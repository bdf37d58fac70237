cases <- new.env()
withr::with_preserve_seed(sys.source(test_path("cases", "optimisation.R"), cases))

median_best <- function(search, problem, ...) {
  skip_without_device()
  stats::median(
    vapply(1:5, function(seed) do.call(search, c(problem, list(..., seed = seed)))@fitnessValue, 0)
  )
}

test_that("the default operators solve the shifted test functions", {
  limits <- c(sphere = 1e-12, rastrigin = 1e-6, ackley = 1e-5, griewank = 1e-6, rosenbrock = 4.1)
  for (name in names(limits)) {
    cost <- -median_best(gpu_ga, cases$real_problems[[name]], type = "real-valued", popSize = 5000)
    expect_lte(cost, limits[[name]], label = name)
  }
})

test_that("differential evolution solves them with a small population", {
  limits <- c(sphere = 1e-9, rastrigin = 1, ackley = 1e-9, griewank = 0.02, rosenbrock = 1e-9)
  for (name in names(limits)) {
    cost <- -median_best(gpu_de, cases$real_problems[[name]], popSize = 100, maxiter = 5000)
    expect_lte(cost, limits[[name]], label = name)
  }
})

test_that("the knapsack and the tour of Europe reach their optima", {
  best <- function(type, problem, size) {
    median_best(gpu_ga, problem, type = type, popSize = size, maxiter = 500)
  }
  expect_identical(best("binary", cases$knapsack, 200), 3910)
  expect_gte(best("permutation", cases$european_tour, 200), -13373)
  expect_identical(best("binary", cases$knapsack, 5000), 3910)
  expect_identical(best("permutation", cases$european_tour, 5000), -12842)
})
