# Other packages' functions inside with_gpu(). tools/scope-examples.R makes a far wider sweep.
allow_host_route(teardown_env())
d <- withr::with_seed(1, {
  x <- rnorm(300)
  g <- gl(3, 100)
  data.frame(x, g, y = x + rt(300, 5), count = rpois(300, exp(x / 2)), time = rexp(300, exp(x)))
})
X <- as.matrix(d[c("x", "y", "time")])

test_that("stats' functions use the device", {
  expect_same_inside(
    t.test(d$x, d$y), stats::cor.test(d$x, d$y), ks.test(d$x, "pnorm"), var.test(y ~ x > 0, d),
    fivenum(d$y), cov.wt(X), weighted.mean(d$x, d$time), aggregate(y ~ g, d, mean),
    kruskal.test(y ~ g, d), oneway.test(y ~ g, d), mahalanobis(X, colMeans(X), cov(X)),
    optim(c(0, 0), function(p) sum((d$y - p[1] - p[2] * d$x)^2), method = "BFGS")$par,
    integrate(function(t) vapply(t, function(u) mean(dnorm(u - d$x)), 0), -1, 1)$value,
    launches = TRUE, tolerance = 1e-6
  )
})

test_that("the recommended packages use the device", {
  for (package in c("MASS", "boot", "cluster", "survival", "mgcv")) skip_if_not_installed(package)
  expect_same_inside(
    MASS::ginv(X), MASS::fitdistr(d$time, "exponential"), MASS::huber(d$y), MASS::cov.trob(X),
    predict(MASS::lda(X, d$g))$posterior, boot::corr(X[, 1:2]), boot::inv.logit(d$x),
    cluster::pam(scale(X), 3)$clustering, cluster::silhouette(as.integer(d$g), dist(X))[, 3],
    coef(summary(survival::coxph(survival::Surv(time, count > 0) ~ x + g, d))),
    survival::survfit(survival::Surv(time, count > 0) ~ 1, d)$surv,
    fitted(mgcv::gam(y ~ s(x, k = 5, bs = "cr"), data = d)),
    launches = TRUE, tolerance = 1e-6
  )
})

test_that("a device array stays on the device inside another package's function", {
  expect_like_base(with_gpu(t.test(x, y)$p.value), x = d$x, y = d$y, tolerance = 1e-10)
  expect_like_base(with_gpu(stats::weighted.mean(x, w)), x = d$x, w = d$time, tolerance = 1e-10)
})

test_that("a package needs only to import gpufuse", {
  source <- withr::local_tempdir()
  library <- withr::local_tempdir()
  dir.create(file.path(source, "R"))
  fields <- list(Package = "client", Version = "1.0", Imports = "gpufuse")
  write.dcf(fields, file.path(source, "DESCRIPTION"))
  writeLines("export(spread)", file.path(source, "NAMESPACE"))
  writeLines(con = file.path(source, "R", "spread.R"), c(
    "squares <- function(x) (x - mean(x))^2",
    "spread <- function(x) gpufuse::with_gpu(stats::median(squares(x)))"
  ))
  callr::rcmd("INSTALL", c("-l", library, source), fail_on_status = TRUE)
  seen <- without_gpufuse(library = library, x = d$x, function(library, x) {
    options(gpufuse.min_length = 0)
    value <- loadNamespace(dir(library), library)$spread(x)
    list(value = value, launches = gpufuse::gpu_stats()$launches, search = search())
  })
  expect_equal(seen$value, median((d$x - mean(d$x))^2))
  expect_identical(seen$launches > 0, has_device)
  expect_false(any(grepl("gpufuse", seen$search)))
})
