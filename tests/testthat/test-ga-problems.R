# Minimising, whole numbers, constraints, tolerances and noise.

box <- rep(3, 3)
cost <- function(x) sum((x - 1)^2)
searches <- list(
  ga = function(...) gpu_ga("real-valued", ..., lower = -box, upper = box, seed = 1),
  de = function(...) gpu_de(..., lower = -box, upper = box, seed = 1),
  cmaes = function(...) gpu_cmaes(..., lower = -box, upper = box, seed = 1)
)

test_that("the device and the host make the same constrained, whole-number search", {
  limits <- function(x, least) c(least - x[1], 1.5 - x[2])
  result <- expect_same_on_host(function() {
    searches$de(
      function(x, least) cost(x), least = 2.2, minimize = TRUE, integer = 1, constraints = limits,
      maxiter = 60, runs = 2
    )
  })
  expect_equal(result@solution, cbind(x1 = 3, x2 = 1.5, x3 = 1), tolerance = 1e-2)
  expect_true(result@feasible && is_gpu(result@population))
  population <- result@population[]
  is_feasible <- apply(population, 1, function(x) all(limits(x, 2.2) <= 0))
  expect_equal(result@fitness[], ifelse(is_feasible, apply(population, 1, cost), NA))
  expect_identical(population[, 1], round(population[, 1]))
})

test_that("minimising mirrors maximising", {
  local_no_device()
  for (search in searches) {
    least <- search(cost, minimize = TRUE, maxFitness = 1e-4)
    most <- search(sphere, maxFitness = -1e-4)
    expect_identical(least@solution, most@solution)
    expect_identical(least@fitness[], -most@fitness[])
    expect_identical(unname(least@summary), -unname(most@summary)[, c(6, 2, 5, 4, 3, 1)])
    expect_lt(least@iter, 100)
  }
  expect_output(print(summary(least)), "Goal +minimum")
  expect_output(searches$de(cost, minimize = TRUE, maxiter = 1, monitor = TRUE), "best = [0-9]")
})

test_that("whole numbers are equally likely, and stay within any bounds", {
  local_no_device()
  first <- gpu_ga("real-valued", function(X) X[, 1],
    lower = c(a = -1.5, b = 0), upper = c(2.9, 1), integer = "a", popSize = 8000, maxiter = 1,
    vectorized = TRUE, seed = 1
  )
  expect_equal(
    c(table(first@population[][, 1])) / 8000, setNames(rep(0.25, 4), -1:2), tolerance = 0.05
  )
  polished <- searches$ga(
    cost, minimize = TRUE, integer = c(TRUE, FALSE, FALSE), optim = TRUE, maxiter = 9
  )
  expect_identical(polished@solution[[1]], 1)
  expect_lt(polished@fitnessValue, 1e-10)
})

test_that("standard problems reach their published optima", {
  local_no_device()
  # Problems g06 and g08 of the CEC 2006 set, and Sandgren's pressure vessel and gear train.
  problems <- list(
    list(
      best = -6961.81388, lower = c(13, 0), upper = c(100, 100),
      fitness = function(X) (X[, 1] - 10)^3 + (X[, 2] - 20)^3,
      constraints = function(X) {
        cbind(100 - (X[, 1] - 5)^2 - (X[, 2] - 5)^2, (X[, 1] - 6)^2 + (X[, 2] - 5)^2 - 82.81)
      }
    ),
    list(
      best = -0.0958250414, lower = c(0, 0), upper = c(10, 10),
      fitness = function(X) {
        -sin(2 * pi * X[, 1])^3 * sin(2 * pi * X[, 2]) / (X[, 1]^3 * (X[, 1] + X[, 2]))
      },
      constraints = function(X) cbind(X[, 1]^2 - X[, 2] + 1, 1 - X[, 1] + (X[, 2] - 4)^2)
    ),
    list(
      best = 6059.714335, lower = c(1, 1, 10, 10), upper = c(99, 99, 200, 200), integer = 1:2,
      fitness = function(X) {
        X <- X[] %*% diag(c(0.0625, 0.0625, 1, 1))
        0.6224 * X[, 1] * X[, 3] * X[, 4] + 1.7781 * X[, 2] * X[, 3]^2 +
          X[, 1]^2 * (3.1661 * X[, 4] + 19.84 * X[, 3])
      },
      constraints = function(X) {
        X <- X[]
        volume <- pi * X[, 3]^2 * (X[, 4] + 4 / 3 * X[, 3])
        cbind(outer(X[, 3], c(0.0193, 0.00954)) - 0.0625 * X[, 1:2], 1 - volume / 1296000)
      }
    ),
    list(
      best = 2.700857e-12, lower = rep(12, 4), upper = rep(60, 4), integer = TRUE,
      fitness = function(X) (1 / 6.931 - X[, 1] * X[, 2] / (X[, 3] * X[, 4]))^2
    )
  )
  for (problem in problems) {
    for (search in list(gpu_de, gpu_cmaes)) {
      settings <- list(minimize = TRUE, vectorized = TRUE, popSize = 50, maxiter = 300, runs = 16)
      result <- do.call(search, c(problem[-1], settings, seed = 1))
      expect_equal(result@fitnessValue / problem$best, 1, tolerance = 1e-5)
    }
  }
})

test_that("with nothing feasible, the least violation wins and a warning says so", {
  local_no_device()
  for (search in searches) {
    expect_warning(
      result <- search(function(x) stop("never"), constraints = function(x) c(5 - x[1], -1)),
      "no feasible genome .* by 2 in all", class = "gpufuse_infeasible"
    )
    expect_equal(c(result@solution[1], result@violation), c(3, 2), tolerance = 1e-4)
    expect_true(!result@feasible && all(is.na(c(result@fitnessValue, result@summary))))
  }
  expect_output(print(result), "No feasible genome")
  expect_output(print(summary(result)), "least violation is 2")
})

test_that("the worst feasible genome beats any other, and statistics leave the others out", {
  local_no_device()
  for (selection in c("roulette", "tournament")) {
    result <- searches$ga(function(x) if (x[1] < 2.95) -Inf else x[2],
      constraints = function(x) 2.9 - x[1], selection = selection, popSize = 40, islands = 2,
      maxiter = 30
    )
    expect_gt(result@fitnessValue, 2)
    expect_equal(result@summary[[30, "mean"]], mean(result@fitness[], na.rm = TRUE))
  }
  worst <- searches$de(function(x) -Inf, constraints = function(x) x[1], maxiter = 2)
  expect_true(worst@feasible && worst@fitnessValue == -Inf)
})

test_that("a tolerance ends a search early", {
  local_no_device()
  for (search in searches) {
    rough <- search(sphere, tolerance = 1e-2, maxiter = 400)
    expect_lt(rough@iter, search(sphere, tolerance = 1e-12, maxiter = 400)@iter)
    expect_gt(rough@fitnessValue, -0.1)
  }
})

test_that("faulty constraints are named, compiled or not", {
  allow_host_route()
  fails <- function(pattern, constraints, fitness = sphere, kind = "constraints", ...) {
    expect_error(
      suppressMessages(searches$cmaes(fitness, constraints = constraints, ...)), pattern,
      class = paste0("gpufuse_error_", kind)
    )
  }
  fails("^constraint 2 is NA or NaN.*The genome was", function(x) c(-1, if (x[1] > 0) NA else 0))
  local_no_device()
  fails("at most 0 where a genome is feasible, not (TRUE|FALSE)", function(x) x[1] < 0)
  fails("^`constraints` failed: no limit", function(x) stop("no limit"))
  fails("^`fitness` must return one number", function(x) -1, identity, "fitness")
  fails("a row for each of 7", function(X) 1:3, rowSums, vectorized = TRUE)
})

test_that("a noisy search reports a fresh estimate, and not a lucky draw", {
  noisy <- function(x) sphere(x) + rnorm(1, sd = 3)
  expect_same_on_host(function() searches$de(noisy, maxiter = 10, runs = 2))
  local_no_device()
  whole <- function(X) -rowSums((X[] - 1)^2) + rnorm(nrow(X), sd = 3)
  for (search in searches) {
    result <- search(
      whole, vectorized = TRUE, popSize = 300, maxiter = 80, runs = 3, maxFitness = 2
    )
    truth <- sphere(result@solution)
    expect_identical(result@iter, 80L)
    expect_gt(truth, -0.5)
    expect_lt(abs(result@fitnessValue - truth), 4 * result@standardError)
    expect_equal(result@standardError, 3 / sqrt(343), tolerance = 0.15)
  }
  expect_output(print(result), "standard error 0.1")
})

test_that("under noise no individual keeps its fitness", {
  local_no_device()
  for (search in searches[1:2]) {
    calls <- 0
    counting <- function(x) -(calls <<- calls + 1)
    result <- search(counting, noisy = TRUE, maxiter = 5, popSize = 10)
    expect_lt(max(result@fitness[]), -40)
  }
  expect_identical(
    searches$de(function(x) runif(1), noisy = FALSE, maxiter = 2)@standardError, NA_real_
  )
})

test_that("a fitness keeps the arguments that it names", {
  local_no_device()
  result <- searches$de(function(x, tolerance, constraints) tolerance + constraints,
    tolerance = 2, constraints = 3, maxiter = 60
  )
  expect_identical(c(result@fitnessValue, result@iter), c(5, 60))
})

test_that("draws that the code does not show make a search noisy too", {
  local_no_device()
  for (noise in list(function() jitter(0, amount = 5), function() stats::rsignrank(1, 4) - 5)) {
    found <- gpu_de(function(x) noise() - sum(x^2), c(-5, -5), c(5, 5), maxiter = 40, seed = 1)
    expect_lt(abs(found@fitnessValue + sum(found@solution^2)), 4 * found@standardError)
  }
  rows <- function(X) gpu_rnorm(nrow(X), 0, 3)[] - rowSums(X[]^2)
  search <- function(...) gpu_de(rows, -1, 1, vectorized = TRUE, maxiter = 20, seed = 1, ...)
  expect_lt(search()@fitnessValue, 2)
  expect_gt(search(noisy = FALSE)@fitnessValue, 5)
  expect_warning(found <- search(optim = TRUE), "`optim` is ignored")
  expect_false(found@optim)
})

test_that("constraints may have further arguments of their own", {
  search <- function() {
    gpu_de(function(x, centre) -sum((x - centre)^2), c(0, 0), c(5, 5),
      centre = 3, budget = 2, constraints = function(x, budget) sum(x) - budget, seed = 1
    )
  }
  expect_equal(unname(expect_same_on_host(search)@solution[1, ]), c(1, 1), tolerance = 1e-2)
})

test_that("every search refuses GA's arguments that it lacks, and errors name the user's call", {
  local_no_device()
  any_arguments <- function(x, ...) x
  for (given in list(list(numIslands = 2), list(optim = TRUE), list(elitism = 1))) {
    for (search in c(gpu_cmaes, gpu_nsga2)) {
      arguments <- c(any_arguments, lower = 0, upper = 1, given)
      expect_error(do.call(search, arguments), "does not apply", class = "gpufuse_error_argument")
    }
  }
  caller_of <- function(expr) conditionCall(tryCatch(expr, gpufuse_error = identity))[[1]]
  expect_identical(caller_of(gpu_de(function(x) stop("no"), 0, 1)), quote(gpu_de))
  expect_identical(caller_of(gpu_de(range, 0, 1, minimize = TRUE)), quote(gpu_de))
  expect_identical(caller_of(gpu_de(sum, 0, 1, constraints = function(x) NA)), quote(gpu_de))
  expect_identical(caller_of(gpu_ga("binary", sum, nBits = 2, postFitness = stop)), quote(gpu_ga))
})
