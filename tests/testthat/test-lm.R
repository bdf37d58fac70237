skip_without_device()
d <- model_data()

test_that("lm() gives base R's object for every kind of term", {
  expect_like_base_model(lm(y ~ x + u + k, d))
  expect_like_base_model(lm(y ~ f * x + o + b + s, d))
  expect_like_base_model(lm(y ~ 0 + x + f + f:o, d))
  expect_like_base_model(lm(y ~ 1, d))
  expect_like_base_model(lm(y ~ f + o, d, contrasts = list(f = "contr.sum", o = contr.helmert(4))))
  expect_like_base_model(lm(log(amount) ~ poly(x, 3) + I(u^2) + factor(k), d, x = TRUE, y = TRUE))
  expect_like_base_model(lm(y ~ splines::bs(x, df = 6) + splines::ns(u, 3), d))
  expect_like_base_model(lm(cbind(y, amount) ~ x + f, d))
})

test_that("weights, offsets, subsets and missing values are base R's", {
  d$x[c(3, 70)] <- NA
  d$f[9] <- NA
  d$w[c(1, 20)] <- 0
  expect_like_base_model(lm(y ~ x + f + offset(u), d, weights = w))
  expect_like_base_model(lm(y ~ x + f, d, subset = f != "a", offset = u))
  expect_like_base_model(lm(y ~ x + poly(u, 2) + s, d, subset = c(5:400, 7)))
  expect_like_base_model(residuals(lm(y ~ x + poly(u, 2), d, na.action = na.exclude)))
  rownames(d) <- paste0("case", seq_len(nrow(d)))
  expect_like_base_model(lm(y ~ x + f, d))
  expect_error(with_gpu(lm(y ~ x, d, na.action = na.fail)), "missing values in object")
})

# Beyond the rank, the decomposition holds reflections of rounding errors.
within_rank <- function(fit) {
  kept <- seq_len(fit$rank)
  fit$qr[c("qr", "qraux")] <- list(fit$qr$qr[, kept], fit$qr$qraux[kept])
  fit
}

test_that("dependent columns get base R's rank, pivot and NA coefficients", {
  fit <- expect_like_base_model(lm(y ~ x + I(2 * x) + u + I(0 * u) + f, d), keep = within_rank)
  expect_identical(fit$qr$pivot, c(1L, 2L, 4L, 6L, 7L, 3L, 5L))
  expect_like_base_model(coef(lm(y ~ x * u * w, d[1:5, ])))
  expect_error(with_gpu(lm(y ~ x + I(2 * x), d, singular.ok = FALSE)), "singular fit")
})

test_that("fits have the accuracy of QR", {
  # NIST's certified values for Longley's data, in the units of R's copy.
  fit <- expect_like_base_model(lm(Employed ~ ., longley))
  expect_equal(coef(fit)[[1]], -3482.25863459582, tolerance = 1e-11)
  # The normal equations would leave no digit of these.
  x <- outer(seq(0, 1, length.out = 500), 0:11, "^")
  expect_lt(max(abs(with_gpu(lm.fit(x, rowSums(x), tol = 1e-12))$coefficients - 1)), 1e-6)
})

test_that("the methods of a fit are base R's", {
  fit <- with_gpu(lm(y ~ x + f, d, weights = w))
  expect_like_base_model({
    fit <- lm(y ~ x + f, d, weights = w)
    list(summary(fit), anova(fit, update(fit, . ~ . + u)), anova(fit), vcov(fit), AIC(fit))
  })
  expect_like_base_model(predict(fit, d[1:300, ], interval = "confidence", se.fit = TRUE))
  expect_like_base_model(predict(fit, type = "terms"))
  expect_like_base_model(list(hatvalues(fit), cooks.distance(fit), rstudent(fit), dfbeta(fit)))
  expect_like_base_model(lm.influence(lm(cbind(y, amount) ~ x + I(k == 9 | x == max(x)), d)))
})

test_that("the fitting functions take matrices", {
  x <- cbind(1, as.matrix(d[c("x", "u", "k")]))
  expect_like_base_model(lm.fit(x, d$count))
  expect_like_base_model(.lm.fit(x, cbind(d$y, d$w)))
  expect_like_base_model(lm.wfit(x, d$y, d$w, offset = d$u))
  expect_like_base_model(lsfit(x[, -1], d$y))
  for (bad in expression(lm.fit(x, 1 / (d$k - 1)), lm.fit(x / (d$k - 1), d$y), lm.fit(x, 1:3))) {
    want <- tryCatch(eval(bad), error = identity)
    got <- tryCatch(eval(bquote(with_gpu(.(bad)))), error = identity)
    expect_identical(got, want)
  }
})

test_that("a fit is an ordinary object afterwards", {
  allow_host_route()
  fit <- with_gpu(lm(y ~ x * f, d))
  want <- lm(y ~ x * f, d)
  expect_equal(base::qr.X(fit$qr), base::qr.X(want$qr))
  expect_equal(base::qr.qty(fit$qr, d$y), unname(effects(want))[seq_along(d$y)])
  fit$terms <- attr(fit$model, "terms") <- NULL
  saved <- serialize(fit, NULL)
  expect_length(grepRaw("gpufuse", saved), 0)
  expect_identical(unserialize(saved), fit)
})

test_that("a model matrix that is too large for the device is streamed", {
  d <- model_data(2e4)
  withr::local_options(gpufuse.memory_limit = 1e6)
  expect_like_base_model(hatvalues(lm(y ~ f * x + o, d)))
  expect_like_base_model(lm(y ~ f * x + o, d))
  expect_like_base_model(lm(y ~ f + I(x + 2000) + u + I(2 * u) + o, d), keep = within_rank)
})

test_that("random formulas give base R's model matrix", {
  withr::local_seed(3)
  d <- d[1:40, ]
  d$m <- cbind(a = d$u, b = d$w)
  d$x[2] <- d$f[3] <- d$b[4] <- NA
  for (trial in 1:25) {
    terms <- replicate(sample(3, 1), {
      paste(sample(c("x", "f", "o", "b", "m"), sample(2, 1)), collapse = ":")
    })
    formula <- reformulate(terms, if (trial %% 3 > 0) "y", trial %% 2 == 0)
    frame <- model.frame(formula, d, na.action = na.pass)
    expect_like_base_model(model.matrix(formula, frame), tolerance = 0)
  }
})

test_that("B-splines are base R's, at the knots too", {
  knots <- c(0, 0, 0, 0, 0.3, 0.3, 0.6, 1, 1, 1, 1)
  expect_like_base_model(splines::splineDesign(knots, c(knots, d$u)), tolerance = 1e-14)
  expect_like_base_model(splines::splineDesign(1:8, c(2:7, 2 + 5 * d$u), 2), tolerance = 1e-14)
})
