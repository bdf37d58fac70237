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

# The host runs the device's kernels and needs no compiler, so most tests of the methods use it.
local_no_device <- function(frame = parent.frame()) {
  allow_host_route(frame)
  own <- cpp_device_id()
  if (own > 0) withr::defer(gpu_use(own), frame)
  gpu_use("none")
}

without_device <- function(expr) {
  local_no_device()
  expr
}

# `search` makes the same generations on the device, compiled, as on the host. Returns the first.
expect_same_on_host <- function(search, tolerance = 1e-8) {
  skip_without_device()
  expect_gt(count("launches", got <- search()), 0)
  expect_identical(count("launches", want <- without_device(search())), 0)
  expect_identical(c(got@evaluation, want@evaluation), c("compiled", "host"))
  for (slot in c("solution", "fitnessValue", "summary", "runs", "standardError", "fitness")) {
    expect_equal(attr(got, slot)[], attr(want, slot)[], tolerance = tolerance, label = slot)
  }
  invisible(got)
}
