# Data for the tests of models: responses for each family, and predictors of each kind.
model_data <- function(n = 2e4) {
  withr::local_seed(19)
  d <- data.frame(
    x = stats::rnorm(n), u = stats::runif(n), k = sample(5L, n, TRUE), w = stats::runif(n) + 0.5,
    f = factor(sample(letters[1:3], n, TRUE)), o = ordered(sample(4, n, TRUE)),
    b = stats::runif(n) < 0.5, s = sample(c("north", "south"), n, TRUE)
  )
  d$y <- 5 + d$x / 2 + as.integer(d$f) + stats::rnorm(n)
  d$hit <- stats::rbinom(n, 1, 0.2 + 0.3 * d$u)
  d$count <- stats::rnbinom(n, size = 3, mu = 3 + 2 * d$u)
  d$amount <- stats::rgamma(n, 8, 8 / (2 + d$u))
  d
}

# The rest of a test or a file sends only work on whole columns to the device, as real fits do.
local_long_columns <- function(frame = parent.frame()) {
  withr::local_options(gpufuse.min_length = 5000, .local_envir = frame)
}

# Expects base R's value and warnings from with_gpu(expr), and that the device did the work: no long
# vector is downloaded, beyond so many `row_numbers` for each of 20,000 rows, and the long
# results wait on the device. `fit` is a model for `expr` to use, which each side makes for itself.
expect_like_base_model <- function(expr, fit = NULL, tolerance = 1e-9, row_numbers = 0,
                                   keep = identity) {
  skip_without_device()
  code <- call("{", call("<-", quote(fit), substitute(fit)), substitute(expr))
  label <- paste0("`", deparse(substitute(expr), width.cutoff = 100, nlines = 1), "`")
  frame <- new.env(parent = parent.frame())
  before <- gpu_stats()
  got <- observe(eval(call("with_gpu", code), frame))
  downloaded <- gpu_stats()$bytes_downloaded - before$bytes_downloaded
  results <- if (is.list(got$value)) got$value$residuals else got$value
  is_on_host <- function(x) length(x) > 1e4 && cpp_location(x) == "host"
  problems <- c(
    if (gpu_stats()$launches == before$launches) "launched no kernel",
    if (downloaded >= 4 * 2e4 * (row_numbers + 0.9)) sprintf("downloaded %.0f bytes", downloaded),
    if (is_on_host(results) || is_on_host(frame$fit$qr$qr)) "has long results on the host"
  )
  want <- observe(eval(code, frame))
  allow_host_route()
  differences <- all.equal(keep(want$value), keep(got$value), tolerance = tolerance)
  problems <- c(problems, if (!isTRUE(differences)) differences, warning_differences(got, want))
  expect(length(problems) == 0, paste(label, toString(problems)))
  invisible(got$value)
}

# Expects each call to end in the same error with and without with_gpu().
expect_base_errors <- function(..., frame = parent.frame()) {
  outcome <- function(call) {
    error <- tryCatch(eval(call, frame), error = identity)
    list(class(error), conditionMessage(error), deparse(conditionCall(error)[[1]]))
  }
  for (call in as.list(substitute(list(...)))[-1]) {
    expect_identical(outcome(call("with_gpu", call)), outcome(call))
  }
}

# Beyond the rank, the decomposition holds reflections of rounding errors.
within_rank <- function(fit) {
  kept <- seq_len(fit$rank)
  fit$qr[c("qr", "qraux")] <- list(fit$qr$qr[, kept], fit$qr$qraux[kept])
  fit
}

# Whether to run the cases that only vary what others cover. Each compiles kernels of its own.
is_thorough <- function() {
  has_device && (gpu_device()$type != "cpu" || nzchar(Sys.getenv("GPUFUSE_TEST_SLOW")))
}
