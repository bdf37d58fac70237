nsga2 <- function(fitness, genes, ..., minimize = TRUE) {
  gpu_nsga2(
    fitness, ..., lower = rep(0, genes), upper = rep(1, genes), minimize = minimize, seed = 1
  )
}

# Whether any row of `by` dominates each row of `x`.
is_dominated <- function(x, by = x) {
  apply(x, 1, function(row) any(colSums(t(by) <= row) == ncol(x) & colSums(t(by) < row) > 0))
}

# The mean distance from each row of `from` to the nearest of `to`.
mean_distance <- function(from, to) {
  mean(apply(from, 1, function(row) sqrt(min(colSums((t(to) - row)^2)))))
}

test_that("NSGA-II makes the same search on the device as on the host", {
  objectives <- function(x) c(near = sum(x^2), far = sum((x - 1)^2), x[1])
  search <- function() {
    nsga2(objectives, 4, constraints = function(x) 0.2 - x[2], popSize = 150, maxiter = 8)
  }
  result <- expect_same_on_host(search)
  expect_identical(colnames(result@fitnessValue), c("near", "far", "f3"))
  expect_equal(t(apply(result@solution, 1, objectives)), result@fitnessValue, ignore_attr = TRUE)
  expect_true(all(result@solution[, 2] >= 0.2) && is_gpu(result@population))
  local_gpu()
  expect_equal(search()@summary, result@summary)
})

test_that("the front is exactly the undominated, and no survivor is worse than a casualty", {
  local_no_device()
  for (levels in c(4, 1000)) {
    seen <- NULL
    objectives <- function(X) {
      values <- round(levels * (X[][, 1:3] + 2 * X[][, 4]))
      if (nrow(X) > 2) seen <<- rbind(seen, values)
      values
    }
    result <- nsga2(objectives, 4, vectorized = TRUE, popSize = 60, maxiter = 2)
    kept <- unname(result@fitness[])
    expect_equal(result@summary[[2, "front"]], sum(!is_dominated(seen)))
    expect_equal(unname(result@summary[2, -1]), apply(seen, 2, min))
    expect_false(any(is_dominated(result@fitnessValue, seen)))
    lost <- seen[!duplicated(rbind(kept, seen))[-(1:60)], ]
    expect_false(any(is_dominated(kept, lost)))
  }
  # Each individual is a front of its own.
  chain <- nsga2(function(x) c(x, x), 1, popSize = 30, maxiter = 3)
  expect_false(is.unsorted(chain@population[]))
})

test_that("fronts of the ZDT and DTLZ problems are near and evenly covered", {
  local_no_device()
  shapes <- list(
    function(f, g) 1 - sqrt(f / g), function(f, g) 1 - (f / g)^2,
    function(f, g) 1 - sqrt(f / g) - f / g * sin(10 * pi * f)
  )
  for (shape in shapes) {
    zdt <- function(X) {
      g <- 1 + 9 * rowMeans(X[][, -1])
      cbind(X[][, 1], g * shape(X[][, 1], g))
    }
    front <- nsga2(zdt, 30, vectorized = TRUE)@fitnessValue
    known <- cbind(0:1000 / 1000, shape(0:1000 / 1000, 1))
    known <- known[!is_dominated(known), ]
    expect_lt(mean_distance(front, known), 0.003)
    expect_lt(mean_distance(known, front), 0.008)
  }
  dtlz2 <- function(X) {
    a <- X[][, 1:2] * pi / 2
    radius <- 1 + rowSums((X[][, -(1:2)] - 0.5)^2)
    radius * cbind(cos(a[, 1]) * cbind(cos(a[, 2]), sin(a[, 2])), sin(a[, 1]))
  }
  front <- nsga2(dtlz2, 12, vectorized = TRUE, popSize = 200, maxiter = 150)@fitnessValue
  known <- withr::with_seed(1, abs(matrix(rnorm(1500), 500)))
  expect_lt(mean(sqrt(rowSums(front^2)) - 1), 0.02)
  expect_lt(mean_distance(known / sqrt(rowSums(known^2)), front), 0.06)
})

test_that("directions, whole numbers, missing values and noise work with several objectives", {
  local_no_device()
  trade <- function(x) if (x[2] > 0.5) NA else c(cost = x[1], gain = x[1]^2 - x[2])
  result <- gpu_nsga2(trade,
    lower = c(0, 0), upper = c(5, 1), integer = TRUE, minimize = c(TRUE, FALSE), maxiter = 20,
    seed = 1
  )
  expect_identical(result@fitnessValue, cbind(cost = 0:5, gain = (0:5)^2))
  noisy <- nsga2(function(x) c(x, 1 - x) + rnorm(2, sd = 0.1), 1, popSize = 20, maxiter = 5)
  errors <- noisy@fitnessValue - cbind(noisy@solution, 1 - noisy@solution)
  expect_lt(max(abs(errors) / noisy@standardError), 4.5)
  expect_warning(
    none <- nsga2(range, 2, constraints = function(x) 2 - x[1], maxiter = 30),
    class = "gpufuse_infeasible"
  )
  expect_equal(c(none@feasible, none@violation), c(0, 1))
})

test_that("a front prints and plots, and a faulty fitness is named", {
  local_no_device()
  withr::local_pdf(NULL)
  for (genes in 2:3) {
    expect_output(
      result <- nsga2(identity, genes, maxiter = 2, monitor = TRUE), "iter = 2 \\| front"
    )
    expect_identical(plot(result), as.data.frame(result@fitnessValue))
  }
  expect_output(print(result), "<gpu_nsga2: .*A front of")
  expect_output(print(summary(result)), "NSGA-II.*A front of")
  fails <- function(pattern, f, ...) {
    expect_error(nsga2(f, 2, ...), pattern, class = "gpufuse_error")
  }
  fails("two or more objectives", sum)
  fails("3 values for 2 objectives", range, minimize = c(TRUE, TRUE, FALSE))
  fails("must return [23] numbers.*The genome was", function(x) c(x, if (x[1] > 0.5) 1))
})
