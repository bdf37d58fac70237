# What scripts written for the GA package do.

test_that("keepBest keeps each generation's solution, and parallel needs no plan", {
  result <- real_ga(maxiter = 6, runs = 3, keepBest = TRUE, parallel = TRUE)
  expect_identical(result@summary, real_ga(maxiter = 6, runs = 3)@summary)
  expect_equal(vapply(result@bestSol, sphere, 0), result@summary[, "max"])
  expect_identical(result@bestSol[[6]], result@solution)
  expect_identical(real_ga(maxiter = 1)@bestSol, list())
})

test_that("GA's other arguments do not vanish into the fitness's dots", {
  strict <- function(x, ...) if (...length() > 0) stop("swallowed") else sum(x)
  islands <- without_device(
    gpu_ga("real-valued", strict, min = 0, max = 1, numIslands = 4, popSize = 50, maxiter = 2)
  )
  expect_identical(
    c(islands@lower, islands@upper, islands@islands, islands@popSize), c(0, 1, 4, 48)
  )
  expect_error(
    gpu_de(strict, 0, 1, elitism = 2), "`elitism` does not apply", class = "gpufuse_error"
  )
  expect_error(gpu_de(strict, 0, 1, min = 0), "GA's name for `lower`", class = "gpufuse_error")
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

test_that("GA's operators are known by name, unless the user has a function of that name", {
  local_no_device()
  search <- function(...) {
    gpu_ga("real-valued", sphere, ..., lower = 0, upper = 3, maxiter = 5, seed = 1)
  }
  want <- search(selection = "rank", crossover = "local-arithmetic", mutation = "power")@summary
  quoted <- search(
    selection = "gareal_lrSelection", crossover = "gareal_laCrossover_R",
    mutation = "gareal_powMutation"
  )
  expect_identical(quoted@summary, want)
  bare <- gpu_ga("real-valued", sphere,
    lower = 0, upper = 3, maxiter = 5, seed = 1, population = gareal_Population,
    selection = ga_lrSelection, crossover = gareal_laCrossover, mutation = gareal_powMutation
  )
  expect_identical(bare@summary, want)
  gabin_raMutation <- function(object, parent) stop("mine")
  expect_error(
    gpu_ga("binary", sum, nBits = 3, mutation = "gabin_raMutation"), "`mutation` failed: mine"
  )
})

test_that("operators in R mix with the built-in ones", {
  hooks <- list(
    population = function(object) t(replicate(object@popSize, sample(object@lower:object@upper))),
    selection = function(object) {
      best <- rep(order(-object@fitness), each = 2)[seq_len(object@popSize)]
      list(population = object@population[best, ], fitness = object@fitness[best])
    },
    crossover = function(object, parents) list(children = object@population[parents, 7:1]),
    mutation = function(object, parent) object@population[parent, c(2:7, 1)]
  )
  sortedness <- function(p) -sum(abs(diff(p)))
  search <- function(...) {
    gpu_ga("permutation", sortedness,
      lower = 3, upper = 9, popSize = 30, islands = 2, runs = 2, maxiter = 12, maxFitness = -7,
      seed = 1, ...
    )
  }
  for (name in names(hooks)) {
    result <- without_device(do.call(search, hooks[name]))
    expect_true(all(apply(result@population[], 1, sort) == 3:9))
    expect_false(is.unsorted(result@summary[, "max"]))
    expect_gt(result@summary[result@iter, "mean"], result@summary[1, "mean"])
    expect_consistent(result, sortedness)
  }
  expect_error(
    without_device(search(mutation = function(object, parent) rep(3, 7))),
    "not a permutation", class = "gpufuse_error_operator"
  )
  halve <- function(object, parent) object@population[parent, ] / 2
  expect_same_on_host(function() {
    gpu_ga(
      "real-valued", sphere, lower = rep(-3, 3), upper = rep(2, 3), mutation = halve, maxiter = 4,
      seed = 1
    )
  })
})

test_that("pmutation, postFitness and updatePop see and change the search", {
  local_no_device()
  search <- function(fitness = sum, ...) gpu_ga("binary", fitness, ..., nBits = 30, seed = 1)
  late <- search(
    pmutation = function(object) as.numeric(object@iter >= 3), suggestions = matrix(0, 50, 30),
    selection = "rank", maxiter = 4
  )
  expect_identical(late@summary[, "max"] > 0, c(FALSE, FALSE, FALSE, TRUE))
  plant <- function(object, ...) {
    if (object@iter == 2) {
      object@population[7, ] <- 1
      object@fitness[7] <- 30
    }
    object
  }
  expect_identical(
    search(postFitness = plant, maxiter = 3)@summary[, "max"] == 30, c(FALSE, TRUE, TRUE)
  )
  repair <- function(x) structure(sum(x[-1]), updatePop = c(0, x[-1]))
  expect_true(all(search(repair, updatePop = TRUE, maxiter = 3)@population[][, 1] == 0))
})
