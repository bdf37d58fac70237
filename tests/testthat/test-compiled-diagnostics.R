samples <- withr::with_seed(1, matrix(stats::rnorm(3 * 24), 3))
trial <- withr::with_seed(2, data.frame(
  dose = stats::runif(24, 1, 3), arm = gl(3, 1, 24, c("a", "b", "c")), sex = gl(2, 12)
))

test_that("analyses of variance have R's tables, and leave out missing values", {
  expect_compiled_whole(
    replace(samples, 5, NA),
    as.matrix(anova(lm(x ~ dose + arm, trial))),
    as.matrix(summary(aov(x ~ arm * sex, trial))[[1]]),
    unname(as.matrix(anova(lm(x ~ 1, trial), lm(x ~ dose, trial))))
  )
})

test_that("analyses of deviance have R's tables", {
  expect_compiled_whole(samples, tolerance = 1e-7, {
    y <- round(exp(x))
    fit <- glm(y ~ dose + sex, poisson, trial)
    list(
      as.matrix(anova(fit, test = "Chisq")),
      anova(glm(y ~ 1, poisson), fit, test = "LRT")[2, "Pr(>Chi)"]
    )
  })
})

test_that("diagnostics, polynomials and model matrices match R's", {
  expect_compiled_whole(samples,
    {
      fit <- lm(x ~ poly(dose, 2), trial)
      list(
        coef(fit),
        unname(cbind(hatvalues(fit), rstandard(fit), rstudent(fit), cooks.distance(fit))),
        predict(fit, data.frame(dose = c(0, 5)))
      )
    },
    colSums(model.matrix(~ x * arm, trial)),
    .lm.fit(cbind(1, trial$dose), x)$coefficients,
    coef(lm(reformulate(c("dose", "sex"), "x"), trial)),
    as.vector(poly(x, 2, raw = TRUE))
  )
})

test_that("nls() stops where R does", {
  expect_compiled_whole(samples, tolerance = 1e-5, {
    y <- 5 * exp(-0.8 * trial$dose) + x / 20
    fit <- nls(y ~ a * exp(-b * dose), trial, start = list(a = 4, b = 1))
    list(coef(summary(fit)), vcov(fit), sigma(fit), predict(fit, list(dose = 1:2)))
  })
})

test_that("optim() keeps within bounds, and ends where R does", {
  misfit <- function(p, x) sum((x - p[1])^2) / p[2]^2 / 2 + 24 * log(p[2])
  expect_compiled_whole(samples,
    optim(c(m = 1, s = 2), misfit, x = x, method = "L-BFGS-B", lower = c(0, 0.1))[1:4],
    optim(0, function(m) misfit(c(m, 1), x), method = "Brent", lower = -3, upper = 3)$par,
    tolerance = 1e-6
  )
})
