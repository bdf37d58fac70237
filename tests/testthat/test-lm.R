skip_without_device()
local_long_columns()
d <- model_data()

test_that("lm() gives base R's object for every kind of term", {
  expect_like_base_model(lm(y ~ x + u + k, d))
  expect_like_base_model(lm(y ~ f * x + o + b + s + I(u > 0.5), d))
  expect_like_base_model(lm(count ~ 0 + x + f + f:o, d))
  expect_like_base_model(lm(y ~ 1, d))
  expect_like_base_model(lm(y ~ f + o, d, contrasts = list(f = "contr.sum", o = contr.helmert(4))))
  expect_like_base_model(lm(log(amount) ~ I(u^2) + factor(k), d, x = TRUE, y = TRUE))
  expect_like_base_model(lm(cbind(y, amount) ~ x + f, d))
})

test_that("weights, offsets, subsets and missing values are base R's", {
  d$x[c(3, 70)] <- NA
  d$f[9] <- NA
  d$s[11] <- NA
  d$w[c(1, 20)] <- 0
  expect_like_base_model(lm(y ~ x + f + s + offset(u), d, weights = w), row_numbers = 1)
  expect_like_base_model(lm(y ~ x + f, d, subset = k > 1, offset = u), row_numbers = 2)
  expect_like_base_model(lm(y ~ u + o, d, subset = o != "2"), row_numbers = 1)
  expect_like_base_model(lm(y ~ x + s, d, subset = c(5:15000, 7)), row_numbers = Inf)
  rownames(d) <- paste0("case", seq_len(nrow(d)))
  expect_like_base_model(lm(y ~ x + f, d), row_numbers = 1)
})

test_that("a factor that loses a level loses its contrasts, with R's warning", {
  contrasts(d$f) <- contr.sum(3)
  expect_like_base_model(lm(y ~ f, d, subset = f != "a"), row_numbers = Inf)
})

test_that("the fitting functions take matrices", {
  x <- cbind(1, as.matrix(d[c("x", "u", "k")]))
  expect_like_base_model(lm.fit(x, d$count))
  expect_like_base_model(.lm.fit(x, cbind(d$y, d$w)))
  expect_like_base_model(lm.wfit(x, d$y, d$w, offset = d$u))
  expect_base_errors(lm.fit(x, 1 / (d$k - 1)), lm.fit(x / (d$k - 1), d$y), lm.fit(x, 1:3))
})

test_that("bad input gets base R's errors", {
  d$x[3] <- NA
  expect_base_errors(
    lm(y ~ x, d, na.action = na.fail), lm(y ~ u, d, weights = u - 0.5), lm(y ~ u[-1], d),
    lm(y ~ f, d, subset = f == "a"), lm(y ~ u, d, subset = u > 1), lm(y ~ absent, d),
    predict(lm(y ~ f, d), transform(d, f = o))
  )
})

test_that("a fit is an ordinary object afterwards, and opens without gpufuse", {
  allow_host_route()
  d$x[3] <- NA
  formula <- `environment<-`(y ~ x * f + s, globalenv())
  fit <- with_gpu(lm(formula, d, na.action = na.exclude))
  path <- withr::local_tempfile()
  saveRDS(fit, path, compress = FALSE)
  want <- lm(formula, d, na.action = na.exclude)
  expect_equal(base::qr.X(fit$qr), base::qr.X(want$qr))
  opened <- callr::r(args = list(path), function(path) {
    list(hatvalues(readRDS(path)), isNamespaceLoaded("gpufuse"))
  })
  expect_equal(opened, list(hatvalues(want), FALSE))
})
