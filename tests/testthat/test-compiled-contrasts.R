samples <- withr::with_seed(1, matrix(stats::rnorm(3 * 24), 3))
counts <- rbind(c(12, 5, 9, 14, 3, 8, 7, 7), c(1, 7, 11, 3, 20, 20, 20, 20))
survey <- withr::with_seed(2, data.frame(
  dose = stats::runif(24, 1, 3), arm = gl(3, 1, 24, c("a", "b", "c")),
  size = stats::rpois(24, 6) + 2
))

test_that("comparisons among several groups match R's", {
  expect_compiled_whole(samples,
    pairwise.t.test(x, survey$arm)$p.value,
    pairwise.t.test(x, survey$arm, "bonferroni", pool.sd = FALSE)$p.value,
    test_fields(friedman.test(matrix(round(x, 1), 6))), test_fields(fligner.test(x, survey$arm)),
    test_fields(cor.test(~ x + dose, survey))
  )
})

# R's own integrals are accurate to about eight digits, and its quantiles to four.
test_that("the studentized range matches R's", {
  expect_compiled_whole(samples,
    ptukey(3 * abs(x[1:3]), 4, 10), ptukey(3 + x[1], 12, 200, lower.tail = FALSE),
    TukeyHSD(aov(x ~ arm, survey))$arm,
    tolerance = 1e-7
  )
  expect_compiled_whole(samples, qtukey(pnorm(1 + abs(x[1])), 3, 12), tolerance = 1e-4)
})

test_that("tests of strata, trends and rates match R's", {
  expect_compiled_whole(counts,
    test_fields(mantelhaen.test(array(x, c(2, 2, 2)))),
    test_fields(prop.trend.test(x[1:4], x[1:4] + x[5:8])),
    test_fields(poisson.test(x[1], 4, 2)), test_fields(poisson.test(x[2], alternative = "less")),
    test_fields(poisson.test(x[1:2], c(10, 14))),
    tolerance = 1e-8
  )
})

test_that("models are fitted again, and from matrices, as in R", {
  outside <- lm(size ~ dose + arm, survey)
  expect_compiled_whole(samples,
    coef(update(lm(x ~ dose + arm, survey), . ~ . - arm)),
    coef(update(outside, data = transform(survey, size = size + x))),
    coef(lm(formula(outside), transform(survey, dose = x))),
    coef(update(lm(x ~ dose, survey), subset = size > 5)),
    coef(update(lm(x ~ dose, survey, weights = size), weights = NULL, subset = NULL))
  )
  expect_compiled_whole(samples,
    extractAIC(lm(x ~ dose, survey, weights = c(0, size[-1]))),
    extractAIC(glm(size ~ x, poisson, survey)), dffits(lm(x ~ dose, survey)),
    residuals(lm(x ~ arm, survey, na.action = na.omit)),
    coef(glm(size ~ x, poisson, survey, start = c(2, 0))),
    tolerance = 1e-8
  )
  expect_compiled_whole(samples,
    lm.wfit(cbind(1, survey$dose), x, survey$size)[c("coefficients", "residuals")],
    lsfit(cbind(x, survey$dose), survey$size)$coefficients, lsfit(x, survey$size)$coefficients,
    glm.fit(cbind(a = 1, b = x), survey$size, family = poisson())[c("coefficients", "deviance")],
    tolerance = 1e-8
  )
})

test_that("a result keeps the names and attributes that only the device knows", {
  expect_compiled_whole(samples,
    t.test(x)$conf.int, table(round(x)), which.max(c(a = x[1], b = x[2])), scale(matrix(x, 12)),
    logLik(lm(x ~ dose, survey)), ts(x, 2001, frequency = 12), c(first = x[x == max(x)], b = 2)
  )
})
