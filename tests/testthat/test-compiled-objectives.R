source(test_path("cases", "objectives.R"), local = TRUE)

compiling <- c(
  "garch",
  "quiet_gamma",
  "project_yield",
  "piecewise_curve",
  "linear_reservoir",
  "smoothing",
  "hidden_markov",
  "column_choice",
  "site_effects",
  "random_key_route",
  "ridge_folds",
  "sharpe",
  "price_response",
  "threshold_regression",
  "gaussian_process"
)

for (name in compiling) {
  test_that(paste("the objective", name, "matches R"), {
    skip_without_device()
    case <- objectives[[name]]
    withr::local_seed(1)
    genomes <- t(replicate(40, stats::runif(length(case$lower), case$lower, case$upper)))
    fn <- case$fn
    args <- case$args
    f <- function(x) do.call(fn, c(list(x), args))
    expect_gt(count("launches", got <- apply(to_device(genomes), 1, f)[]), 0)
    expect_same(got, apply(genomes, 1, f), 1e-9)
  })
}
