skip_without_device()
skip_if_not(is_thorough())
local_long_columns()
d <- model_data()

test_that("glm() takes every form of response, weights and starts", {
  expect_like_base_model(glm(cbind(count, k - 1) ~ u + f, quasibinomial, d), row_numbers = 1)
  expect_like_base_model(glm(u ~ x, binomial, d))
  # The host may reflect the dependent column in each iteration.
  expect_like_base_model(
    coef(fit), glm(count ~ u + I(2 * u) + f, poisson, d, start = rep(0.1, 5)),
    row_numbers = 13
  )
  d$u[5] <- NA
  expect_like_base_model(
    glm(b ~ u, binomial, d, weights = k - 1, na.action = na.exclude),
    row_numbers = 2
  )
})

test_that("standard errors and measures of influence are base R's", {
  expect_like_base_model(
    list(predict(fit, d, se.fit = TRUE), hatvalues(fit), cooks.distance(fit), drop1(fit)),
    glm(hit ~ u + f, binomial, d)
  )
})

test_that("MASS's fits follow", {
  skip_if_not_installed("MASS")
  expect_like_base_model(MASS::rlm(y ~ x + f, d))
  expect_like_base_model(MASS::glm.nb(count ~ u + f, d), tolerance = 1e-7)
})
