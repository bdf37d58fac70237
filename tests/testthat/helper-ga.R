sphere <- function(x) -sum((x - 1)^2)

real_ga <- function(fitness = sphere, ..., seed = 1) {
  skip_without_device()
  gpu_ga("real-valued", fitness, ..., lower = rep(-3, 3), upper = rep(2, 3), seed = seed)
}

# The population's fitness is what R gives, and the last row of the summary describes it.
expect_consistent <- function(result, fitness, ...) {
  values <- result@fitness[]
  expect_same(
    values, apply(result@population[], 1, fitness, ...), 1e-12, scaled = TRUE, nan = FALSE
  )
  five <- rev(stats::fivenum(values))
  shown <- if (length(values) <= 1024) 1:6 else c(1, 2, 6)
  want <- c(five[1], mean(values, na.rm = TRUE), five[-1])
  expect_equal(unname(result@summary[result@iter, shown]), want[shown], tolerance = 1e-12)
  expect_identical(nrow(result@summary), result@iter)
  expect_equal(fitness(unname(result@solution[1, ]), ...), result@fitnessValue, tolerance = 1e-10)
}
