on_host <- function(expr) withr::with_options(list(gpufuse.min_length = Inf), expr[])
seeded <- function(expr) withr::with_seed(1, expr)

# Expects the same seeded value from the device and from R, and the same seed afterwards.
expect_same_anywhere <- function(expr, tolerance = 1e-11, frame = parent.frame()) {
  skip_without_device()
  expr <- substitute(expr)
  run <- function() seeded(list(value = to_host(eval(expr, frame)), next_number = runif(1)))
  expect_gt(count("launches", got <- run()), 0)
  want <- withr::with_options(list(gpufuse.min_length = Inf), run())
  expect_equal(got, want, tolerance = tolerance)
  expect_identical(rapply(got, typeof), rapply(want, typeof))
  invisible(got$value)
}
