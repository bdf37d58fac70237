rotation <- withr::with_seed(1, qr.Q(qr(matrix(rnorm(100), 10))))
ellipsoid <- function(x) sum(1e6^(0:9 / 9) * (rotation %*% (x - 1))^2)

cmaes <- function(fitness, genes, ..., half = 5) {
  gpu_cmaes(
    fitness, ..., lower = rep(-half, genes), upper = rep(half, genes), minimize = TRUE, seed = 1
  )
}

test_that("CMA-ES solves a rotated ellipsoid on the device, as on the host", {
  expect_same_on_host(function() cmaes(ellipsoid, 10, popSize = 130, maxiter = 12, runs = 2))
  gpu_stats(reset = TRUE)
  result <- cmaes(ellipsoid, 10, maxFitness = 1e-8)
  # A generation's genomes would take 800 bytes.
  expect_lt(gpu_stats()$bytes_downloaded / result@iter, 200)
  expect_lte(result@fitnessValue, 1e-8)
  expect_lt(result@iter * result@popSize, 6000)
  expect_consistent(result, ellipsoid)
  expect_output(print(result), "<gpu_cmaes: ")
  expect_output(print(summary(result)), "CMA-ES")
})

test_that("restarts double the population, within each run's generations", {
  local_no_device()
  rastrigin <- function(X) rowSums(10 + (X[] - 1)^2 - 10 * cos(2 * pi * (X[] - 1)))
  search <- function(...) cmaes(rastrigin, 4, vectorized = TRUE, maxFitness = 1e-8, runs = 3, ...)
  expect_gt(search()@fitnessValue, 0.9)
  result <- search(restarts = 8, maxiter = 3000)
  expect_lte(max(result@runs$fitnessValue), 1e-8)
  expect_true(log2(result@popSize / 8) %in% 1:8)
  expect_consistent(result, function(x) rastrigin(t(x)))
  short <- search(restarts = 8, maxiter = 260, keepBest = TRUE)
  expect_identical(max(short@runs$iter), 260L)
  expect_length(short@bestSol, short@iter)
})

test_that("an optimum may lie on the bounds, at any scale", {
  local_no_device()
  result <- gpu_cmaes(function(x) 1e-20 * (x[1] / 1e9 - x[2] * 1e6 - (x[4] - 0.3)^2),
    lower = c(0, 1e-6, 7, 0), upper = c(1e9, 2e-6, 7, 1), seed = 1
  )
  expect_equal(
    result@solution[1, ] / c(1e9, 1e-6, 7, 0.3), c(x1 = 1, x2 = 1, x3 = 1, x4 = 1), tolerance = 1e-6
  )
  expect_lt(result@iter, result@maxiter)
  expect_equal(cmaes(function(x) (x - 2)^2, 1)@solution[[1]], 2)
})

test_that("whole-number genes do not freeze", {
  local_no_device()
  result <- cmaes(function(X) c((X[] - 3)^2 %*% 10^(0:7 / 2)), 8,
    half = 20, integer = 1:4, vectorized = TRUE, runs = 5, maxiter = 500
  )
  expect_lt(max(result@runs$fitnessValue), 1e-8)
})

test_that("runs start from the suggestions, and survive a region with no fitness", {
  local_no_device()
  starts <- rbind(c(-5, 4.9), c(1, 2))
  result <- cmaes(function(x) 0, 2, suggestions = starts, runs = 3, maxiter = 1)
  expect_equal(unname(result@runs$solution), starts[c(1, 2, 1), ])
  partly <- function(x) if (x[1] < 2) NA else sum((x - 3)^2)
  expect_lt(cmaes(partly, 2, suggestions = c(0, 0), sigma = 0.1)@fitnessValue, 1e-10)
  expect_error(cmaes(function(x) NA, 2), "NA or NaN for every", class = "gpufuse_error_fitness")
})
