# What scripts written for the GA package do.

test_that("keepBest keeps each generation's solution, and parallel needs no plan", {
  result <- real_ga(maxiter = 6, runs = 3, keepBest = TRUE, parallel = TRUE)
  expect_identical(result@summary, real_ga(maxiter = 6, runs = 3)@summary)
  expect_equal(vapply(result@bestSol, sphere, 0), result@summary[, "max"])
  expect_identical(result@bestSol[[6]], result@solution)
  expect_identical(real_ga(maxiter = 1)@bestSol, list())
})

test_that("GA's other arguments do not vanish into the fitness's dots", {
  expect_error(
    real_ga(function(x, ...) sum(x), postFitness = identity), "`postFitness` is not supported",
    class = "gpufuse_error_argument"
  )
  result <- real_ga(function(x, population) population, population = 3, maxiter = 1)
  expect_identical(result@fitnessValue, 3)
})

test_that("a permutation's bounds may be repeated for each gene", {
  skip_without_device()
  search <- function(...) gpu_ga("permutation", function(p) p[1], ..., maxiter = 2, seed = 1)
  expect_setequal(search(lower = rep(2, 4), upper = rep(5, 4))@solution, 2:5)
  expect_error(search(lower = c(1, 1), upper = 4:5), "one whole number", class = "gpufuse_error")
})

test_that("the fitness sees what a monitor changes", {
  weight <- 1
  result <- real_ga(function(x) weight, maxiter = 3, monitor = function(x) weight <<- weight + 1)
  expect_identical(result@evaluation, "compiled")
  expect_identical(result@summary[, "max"], c(1, 2, 3))
})

test_that("huge penalties keep the mean, and infinite ones can be plotted", {
  penalised <- function(x, edge, penalty) if (x[1] > edge) penalty else -sum(x^2)
  search <- function(...) real_ga(penalised, ..., maxiter = 1)
  huge <- search(edge = 0, penalty = -.Machine$double.xmax)
  expect_equal(huge@summary[[1, "mean"]], sum(huge@fitness[] / 50))
  expect_identical(search(edge = -9, penalty = 0.7)@summary[[1, "mean"]], 0.7)
  withr::local_pdf(NULL)
  expect_identical(plot(search(edge = -9, penalty = -Inf))[[1, "mean"]], -Inf)
})

test_that("a vectorized fitness gets valid genomes after some runs have stopped", {
  skip_without_device()
  least <- Inf
  first_gene <- function(X) {
    least <<- min(least, min(X))
    X[, 1]
  }
  result <- gpu_ga("real-valued", first_gene,
    lower = rep(1, 3), upper = rep(2, 3), runs = 20, popSize = 4, maxFitness = 1.9, maxiter = 4,
    vectorized = TRUE, seed = 1
  )
  expect_identical(range(result@runs$iter), c(1L, 4L))
  expect_gte(least, 1)
})
