test_that("every real operator keeps the bounds and makes progress", {
  operators <- list(
    c("rank", "sbx", "polynomial"), c("roulette", "uniform", "gaussian"),
    c("tournament", "blend", "uniform")
  )
  beyond <- function(x) -sum((x - c(-5, 1, 5))^2)
  for (names in operators) {
    result <- real_ga(
      beyond, selection = names[1], crossover = names[2], mutation = names[3], popSize = 200,
      pmutation = 0.3
    )
    expect_true(all(result@population >= -3 & result@population <= 2))
    expect_gt(result@fitnessValue, -13.2)
    expect_consistent(result, beyond)
  }
})

test_that("permutations stay valid, short or long", {
  skip_without_device()
  sortedness <- function(p) -sum(abs(diff(p)))
  for (case in list(list("order", "inversion", 9), list("pmx", "swap", 70))) {
    result <- gpu_ga("permutation", sortedness,
      lower = 3, upper = case[[3]], crossover = case[[1]], mutation = case[[2]], maxiter = 30,
      seed = 1
    )
    expect_true(all(apply(result@population[], 1, sort) == 3:case[[3]]))
    expect_gt(result@summary[30, "mean"], result@summary[1, "mean"])
    expect_consistent(result, sortedness)
  }
})

test_that("binary genomes hold bits, and a single gene works", {
  skip_without_device()
  result <- gpu_ga("binary", sum,
    nBits = 70, crossover = "one-point", popSize = 200, maxiter = 300, seed = 1
  )
  expect_identical(result@fitnessValue, 70)
  expect_setequal(result@population[], c(0, 1))
  single <- gpu_ga(
    "real-valued", sphere, lower = -1, upper = 4, popSize = 2, maxiter = 400, seed = 1
  )
  expect_equal(single@solution[[1]], 1, tolerance = 0.1)
})

test_that("selection has the chances that its name promises", {
  # With no crossover or mutation, the second generation is a sample of the first.
  chosen <- function(selection) {
    pool <- cbind(rep(c(-3, -2, 0, 2), 5000), 0, 0)
    result <- real_ga(function(x) x[1],
      selection = selection, suggestions = pool, popSize = 20000, pcrossover = 0, pmutation = 0,
      maxiter = 2
    )
    tabulate(match(result@fitness[], c(-3, -2, 0, 2)), 4) / 20000
  }
  expect_equal(chosen("tournament"), diff((0:4 / 4)^3), tolerance = 0.04)
  expect_equal(chosen("rank"), diff((0:4 / 4)^2), tolerance = 0.04)
  expect_equal(chosen("roulette"), c(0, 1, 3, 5) / 9, tolerance = 0.04)
})

test_that("differential evolution never loses ground, with any evaluation", {
  skip_without_device()
  search <- function(fitness, ...) {
    gpu_de(fitness, rep(-3, 3), rep(2, 3), ..., islands = 2, seed = 1)
  }
  result <- search(sphere, maxiter = 150)
  expect_gt(result@fitnessValue, -1e-10)
  expect_false(is.unsorted(result@summary[, "min"]))
  expect_consistent(result, sphere)
  vectorized <- search(function(X) -rowSums((X - 1)^2), vectorized = TRUE, maxiter = 10)
  expect_equal(vectorized@summary, result@summary[1:10, ])
})

test_that("every operator keeps genomes valid and makes progress", {
  local_no_device()
  for (type in c("real-valued", "permutation")) {
    bounds <- if (type == "permutation") list(2, 9) else list(rep(2, 8), rep(9, 8))
    for (kind in c("crossover", "mutation")) {
      for (name in genomes[[type]][[kind]]) {
        alone <- list(
          name, pcrossover = 1 * (kind == "crossover"), pmutation = 1 * (kind == "mutation")
        )
        result <- do.call(gpu_ga, c(setNames(alone, c(kind, names(alone)[-1])), list(
          type, function(X) -colSums((t(X[]) - 2:9)^2), lower = bounds[[1]], upper = bounds[[2]],
          vectorized = TRUE, maxiter = 15, seed = 1
        )))
        population <- result@population[]
        expect_true(all(population >= 2 & population <= 9), label = name)
        if (type == "permutation") expect_true(all(apply(population, 1, sort) == 2:9), label = name)
        expect_gt(result@fitnessValue, result@summary[1, "max"], label = name)
      }
    }
  }
})

test_that("nonlinear ranking has geometric chances", {
  local_no_device()
  result <- gpu_ga("real-valued", function(X) X[, 1],
    lower = 1, upper = 8000, suggestions = 1:8000, popSize = 8000, selection = "nonlinear-rank",
    pcrossover = 0, pmutation = 0, maxiter = 2, vectorized = TRUE, seed = 1
  )
  expect_equal(tabulate(8001 - result@fitness[], 4) / 8000, dgeom(0:3, 0.25), tolerance = 0.05)
})
