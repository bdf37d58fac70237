# Data for the tests of models: responses for each family, and predictors of each kind.
model_data <- function(n = 600) {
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

# The names of the host's routines that do long work while `expr` runs cannot be seen, so this
# expects that with_gpu() launches kernels and downloads less than `downloads` bytes. It also expects
# base R's value and warnings. `expr` may assign.
expect_like_base_model <- function(expr, tolerance = 1e-9, downloads = Inf, keep = identity) {
  skip_without_device()
  expr <- substitute(expr)
  label <- paste0("`", deparse(expr, width.cutoff = 100, nlines = 1), "`")
  frame <- new.env(parent = parent.frame())
  want <- observe(eval(expr, frame))
  before <- gpu_stats()
  got <- observe(eval(bquote(with_gpu(.(expr))), frame))
  downloaded <- gpu_stats()$bytes_downloaded - before$bytes_downloaded
  allow_host_route()
  differences <- all.equal(keep(want$value), keep(got$value), tolerance = tolerance)
  problems <- c(
    if (!isTRUE(differences)) differences,
    warning_differences(got, want),
    if (gpu_stats()$launches == before$launches) "launched no kernel",
    if (downloaded > downloads) sprintf("downloaded %.0f bytes", downloaded)
  )
  expect(length(problems) == 0, paste(label, toString(problems)))
  invisible(got$value)
}
