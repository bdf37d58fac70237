skip_without_device()
d <- model_data()

test_that("random formulas give base R's model matrix", {
  withr::local_seed(3)
  d <- d[1:40, ]
  d$m <- cbind(a = d$u, b = d$w)
  d$x[2] <- d$f[3] <- d$b[4] <- NA
  for (trial in 1:12) {
    terms <- replicate(sample(3, 1), {
      paste(sample(c("x", "f", "o", "b", "m"), sample(2, 1)), collapse = ":")
    })
    formula <- reformulate(c(terms, "k"), if (trial %% 3 > 0) "y", trial %% 2 == 0)
    frame <- model.frame(formula, d, na.action = na.pass)
    expect_like_base_model(model.matrix(formula, frame), tolerance = 0)
  }
})

test_that("B-splines are base R's, at the knots too", {
  knots <- c(0, 0, 0, 0, 0.3, 0.3, 0.6, 1, 1, 1, 1)
  expect_like_base_model(splines::splineDesign(knots, c(knots, d$u)), tolerance = 1e-14)
  expect_like_base_model(splines::splineDesign(1:8, c(2:7, 2 + 5 * d$u), 2), tolerance = 1e-14)
})

test_that("a fit and its predictions may use splines", {
  local_long_columns()
  expect_like_base_model(predict(fit, d), lm(y ~ splines::bs(x, df = 6) + splines::ns(u, 3), d))
})
