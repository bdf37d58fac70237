rows <- rbind(c(0.5, 2, 3), c(0.9, 1.5, 1), c(0.2, 6, 5))

test_that("optimize() and uniroot() try R's points, and so stop where R does", {
  expect_compiled(
    rows,
    unlist(optimize(function(t, p) abs(t - x[1])^p, c(-1, 2), p = x[2])),
    optimise(function(t) sin(x[3] * t) - t, lower = 0, upper = 1, maximum = TRUE)$maximum,
    with(uniroot(function(t) t^x[2] - x[1], c(0, 2)), c(root, iter, init.it)),
    uniroot(function(t, a) t - a, c(x[1], 9), a = 0.9, tol = 1e-12, extendInt = "upX")$root,
    tolerance = 1e-9
  )
})

test_that("integrate() has R's values over finite, singular and infinite ranges", {
  expect_compiled(
    rows,
    integrate(function(t) t^-x[1] + abs(t - 1), 0, x[2])$value,
    {
      lower <- if (x[1] > 0.3) -Inf else 1
      found <- integrate(dnorm, lower, if (x[1] > 0.6) 0 else Inf, mean = x[3], rel.tol = 1e-8)
      c(found$value, found$subdivisions)
    },
    tolerance = 1e-10
  )
})

test_that("a search that fails raises R's error", {
  skip_without_device()
  root <- function(a) uniroot(function(t) t^2 - a, c(0, 1))$root
  expect_error(gpu_map(root, c(0.5, 2)), "not of opposite sign")
})

test_that("filters and curves have R's values", {
  knots <- c(3, 0, 1, 7, 4.5)
  at <- c(-1, 0, 0.3, 4, 7, 8)
  expect_compiled(
    rows,
    as.vector(stats::filter(c(x, NA, x, x), x[1:2])),
    as.vector(stats::filter(c(x, x), x, sides = 1, circular = TRUE)),
    as.vector(stats::filter(c(x, NA, 1), c(x[1], 0.1), "rec", init = 1:2)),
    approx(knots, c(x, 1, 2), c(at, NA))$y,
    approxfun(knots, c(x, 1, 2), "constant", rule = 2:1, f = 0.25)(at),
    approx(x, n = 4)$x,
    spline(knots, c(x, 1, 2), xout = at)$y,
    splinefun(x, method = "natural")(at, deriv = 1),
    tolerance = 1e-12
  )
})

test_that("optim() ends where R does", {
  misfit <- function(p, x) sum((x - p[["mean"]])^2) / exp(2 * p[[2]]) / 2 + 3 * p[[2]]
  start <- c(mean = 1, spread = 0)
  expect_compiled(
    rows,
    with(optim(start, misfit, x = x), c(par, value, counts, convergence)),
    optim(start, function(p) -misfit(p, x),
      method = "BFGS", control = list(fnscale = -1), hessian = TRUE
    )$hessian[c(1, 4)],
    tolerance = 1e-5
  )
})

test_that("distances, scores and correlograms have R's values", {
  expect_compiled(
    rows,
    as.matrix(dist(cbind(x, rev(x))))[2, ], min(dist(x, "manhattan")),
    scale(cbind(x, x^2))[, 2], attr(scale(x, FALSE), "scaled:scale"),
    max.col(rbind(x, c(1, 1, 0), NA), "last"), max.col(t(x)),
    acf(c(x, x^2), plot = FALSE)$acf[, 1, 1], ecdf(x)(c(2, NA)),
    p.adjust(x / 10), p.adjust(x / 10, "BH"),
    tolerance = 1e-12
  )
})
