samples <- withr::with_seed(1, matrix(stats::rnorm(3 * 24), 3))
survey <- withr::with_seed(2, data.frame(
  dose = stats::runif(24, 1, 3), arm = gl(3, 1, 24, c("a", "b", "c")), sex = gl(2, 12),
  grade = gl(3, 8, ordered = TRUE), size = stats::rpois(24, 6) + 2,
  gaps = replace(stats::rnorm(24), 5, NA)
))

# Expects R's values from `f` for each row of `samples`, and the names that `f` gives them.
expect_each_sample <- function(f, tolerance = 1e-9) {
  expect_applies(f, samples, tolerance = tolerance)
}

test_that("factorisations and triangular systems match R's", {
  labelled <- matrix(c(4, 1, 1, 3), 2, dimnames = list(c("r", "s"), c("u", "v")))
  expect_each_sample(function(x) {
    tall <- matrix(x, 8)
    a <- crossprod(tall)
    u <- chol(a)
    spectrum <- eigen(a)
    c(
      u, chol2inv(u), backsolve(u, x[1:3], transpose = TRUE), forwardsolve(a, tall[1:3, 1:2], 2),
      qr.solve(tall, x[8:1]), qr.solve(labelled)["u", ], chol(labelled)["r", "v"],
      spectrum$values, abs(spectrum$vectors), mahalanobis(tall, x[1:3], a),
      unlist(determinant(tall[1:3, ]))
    )
  })
})

test_that("least squares keeps its accuracy when the predictors are nearly collinear", {
  year <- 2001:2024
  expect_each_sample(tolerance = 1e-7, function(x) {
    fit <- lm.fit(cbind(1, year, year^2), x)
    c(fit$coefficients, rss = sum(fit$residuals^2), df = fit$df.residual)
  })
})

test_that("t tests and Pearson's test match R's", {
  fields <- function(test) {
    c(test$statistic, test$parameter, p = test$p.value, ends = test$conf.int, test$estimate)
  }
  expect_each_sample(function(x) {
    c(
      fields(t.test(x[1:10], x[11:24])),
      fields(t.test(x, survey$gaps, "less", mu = 1, var.equal = TRUE)),
      fields(t.test(x, survey$gaps, paired = TRUE, conf.level = 0.9)),
      fields(t.test(x ~ sex, survey)), fields(cor.test(x, survey$gaps, alternative = "g"))
    )
  })
})

test_that("a field that is not read writes no code", {
  source_of <- function(f) cpp_translate_function(f, 24)
  expect_no_match(source_of(function(x) t.test(x, x^2)$p.value), "gf_qt", fixed = TRUE)
  expect_match(source_of(function(x) t.test(x, x^2)$conf.int[1]), "gf_qt", fixed = TRUE)
})

test_that("rank tests and the chi-squared test match R's", {
  fields <- function(test) c(test$statistic, test$p.value)
  expect_each_sample(function(x) {
    unname(c(
      fields(wilcox.test(x ~ sex, survey)), fields(wilcox.test(round(x), exact = FALSE)),
      fields(cor.test(x, survey$dose, method = "kendall")),
      fields(cor.test(x, survey$dose, method = "spearman")),
      fields(chisq.test(matrix(round(20 + 5 * x[1:4]), 2))),
      fields(chisq.test(round(20 + 5 * x[1:3]), p = c(0.2, 0.3, 0.5)))
    ))
  })
})

test_that("lm() builds R's model matrix", {
  written_outside <- size ~ 0 + arm + I(gaps^2) + offset(dose)
  expect_each_sample(function(x) {
    c(
      coef(lm(x ~ log(dose) * arm + grade + (size > 7), survey)),
      coef(lm(written_outside, survey, subset = size > 4, weights = size))
    )
  })
})

test_that("the methods of a linear model match R's", {
  expect_each_sample(function(x) {
    fit <- lm(x ~ dose + arm, survey)
    report <- summary(fit)
    new <- data.frame(dose = 2, arm = "c")
    unname(c(
      coef(report)["armb", ], report$sigma, report$adj.r.squared, report$fstatistic,
      confint(fit, "dose", 0.9)[, "95 %"], vcov(fit), AIC(fit), BIC(fit), residuals(fit),
      predict(fit, new, interval = "prediction")
    ))
  })
})

test_that("glm() takes R's steps", {
  expect_each_sample(function(x) {
    logistic <- glm(x > 0 ~ dose + sex, binomial, survey)
    rates <- glm(size ~ x + offset(log(dose)), poisson(link = log), survey)
    unname(c(
      coef(summary(logistic)), logistic$iter, logistic$null.deviance, AIC(logistic),
      predict(logistic, type = "response"), coef(rates)
    ))
  })
})

test_that("models that the device cannot follow say why", {
  skip_without_device()
  reason <- function(f) conditionMessage(expect_error(cpp_translate_function(f, 24)))
  expect_match(reason(function(x) lm(x ~ dose, survey)$qr$rank), "field of the result")
  expect_match(reason(function(x) confint(glm(x ~ dose, data = survey))), "confint.default")
  own <- survey
  stats::contrasts(own$arm) <- stats::contr.sum(3)
  expect_match(reason(function(x) coef(lm(x ~ arm, own))), "contrasts")
})

test_that("a change of the option `contrasts` is followed", {
  slopes <- function(x) coef(lm(x ~ arm, survey))
  before <- cpp_translate_function(slopes, 24)
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  expect_false(identical(cpp_translate_function(slopes, 24), before))
})
