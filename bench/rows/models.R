# Regressions, from a data frame on the host.

regression_frame <- function(n) {
  X <- normal_matrix(max(n, 1000), 19)
  y <- as.double(uniforms(nrow(X), 2) < stats::plogis(drop(X %*% rep(0.2, 19))))
  list(d = data.frame(y, X))
}

bench_row("glm",
  call = "`glm(y ~ ., binomial, d)`, from the host", data = "1e7 x 20",
  peer = "torch", must = 400, goal = 110,
  size = 1e7, slow_base = TRUE, host = "d", tolerance = 1e-7, inputs = regression_frame,
  work = function(d) with_gpu(glm(y ~ ., binomial, d))$coefficients,
  base = function(d) glm(y ~ ., binomial, d)$coefficients,
  note = "The peer makes five bare Newton steps from a matrix, and builds no fitted object."
)

bench_row("lm",
  call = "`summary(lm(y ~ ., d))`, from the host", data = "1e7 x 20",
  size = 1e7, slow_base = TRUE, host = "d", inputs = regression_frame,
  work = function(d) with_gpu(summary(lm(y ~ ., d)))$coefficients[, 1:2],
  base = function(d) summary(lm(y ~ ., d))$coefficients[, 1:2]
)
