skip_if_not_installed("deSolve")

rates <- cbind(c(0.3, 0.5, 0.9), c(0.1, 0.05, 0.2))
sir <- function(t, state, parms, size = 1) {
  with(as.list(c(state, parms)), {
    new <- beta * S * I / size # nolint: object_usage_linter.
    list(c(-new, new - gamma * I), cases = new)
  })
}

# `f(p, ...)` on the device is within `tolerance` of deSolve's far more accurate answer.
expect_solves <- function(f, x, tolerance) {
  skip_without_device()
  expect_gt(count("launches", got <- apply(to_device(x), 1, f)[]), 0)
  want <- apply(x, 1, f, rtol = 1e-12, atol = 1e-14)
  expect_identical(attributes(got), attributes(want))
  expect_lt(max(abs(got - want) / (1 + abs(want))), tolerance)
}

test_that("a model that is written the usual way meets the tolerances", {
  expect_solves(function(p, ...) {
    out <- deSolve::ode(
      c(S = 999, I = 1), seq(0, 60, 5), sir, c(beta = p[1], gamma = p[2]), size = 1000, ...
    )
    frame <- as.data.frame(out)
    c(out[, "I"], frame$cases, frame$time, out[nrow(out), 2])
  }, rates, 1e-5)
})

test_that("stiff and driven systems are solved on the device", {
  # Robertson's reactions, and a variable that follows a fast or a slow forcing.
  model <- function(t, y, p) {
    list(c(
      -p[1] * y[1] + 1e4 * y[2] * y[3], p[1] * y[1] - 1e4 * y[2] * y[3] - 3e7 * y[2]^2,
      3e7 * y[2]^2, -p[2] * (y[4] - cos(log(1 + t)))
    ))
  }
  expect_solves(function(p, atol = 1e-10, ...) {
    out <- deSolve::ode(c(1, 0, 0, 0), c(0, 10^(0:5)), model, p, atol = atol, ...)
    c(out[, "1"], 1e4 * out[, 3], out[, 5])
  }, cbind(c(0.04, 1, 0), c(1e6, 1, 1e-3)), 1e-5)
})

test_that("a forcing may be interpolated or switched, and times may repeat", {
  rain <- stats::approxfun(0:10, 1 + sin(0:10), rule = 2)
  tank <- function(t, y, p) list(rain(t) + (if (t >= 4 && t < 5) p[1] else 0) - p[2] * y)
  expect_solves(function(p, ...) {
    deSolve::lsode(c(level = 0), c(0, 0, 1:6, 6, 12), tank, p, ...)[, "level"]
  }, rates, 1e-4)
})

test_that("fixed steps give deSolve's own values", {
  expect_applies(function(p) {
    solve_by <- function(method) {
      deSolve::ode(p, c(2, 1.5, 0), function(t, y, parms) list(t - y * rev(y)), NULL, method)
    }
    c(solve_by("rk4"), solve_by("euler"), deSolve::rk4(p, 0:2, function(t, y, k) list(k * y), -1))
  }, rates, tolerance = 1e-12)
})

test_that("a solution that blows up is left to deSolve", {
  skip_without_device()
  allow_host_route()
  f <- function(p) sum(deSolve::lsoda(p[1], 0:2, function(t, y, parms) list(y^2), NULL)[, 1])
  run <- function(x) {
    capture.output(value <- suppressWarnings(suppressMessages(apply(x, 1, f)[])))
    value
  }
  expect_identical(count("host_fallbacks", got <- run(to_device(cbind(c(0.1, 0.2, 0.9))))), 1)
  expect_identical(got, run(cbind(c(0.1, 0.2, 0.9))))
})

test_that("what the compiled solver lacks is refused by name", {
  decay <- function(t, y, parms, ...) list(-y)
  refused <- function(...) refusal(function(p) deSolve::ode(p, 0:1, decay, NULL, ...)[2, 2])
  expect_match(refused(rootfunc = decay), "`rootfunc` is not supported")
  expect_match(refused(method = "iteration"), "`method` must name")
})
