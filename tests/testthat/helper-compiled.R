# Applies `f` to each row of `x` in R and on the device, and expects the same.
expect_applies <- function(f, x, ..., tolerance = 1e-13, scaled = FALSE) {
  expect_like_base(apply(x, 1, f, ...), x = x, tolerance = tolerance, scaled = scaled)
}

# A kernel takes most of a second to compile for a CPU, so many expressions of `x` share one. Each
# value's length, type, number of rows and first elements must match R's.
expect_compiled <- function(x, ..., tolerance = 1e-13, frame = parent.frame()) {
  skip_without_device()
  expressions <- as.list(substitute(list(...)))[-1]
  size <- 12
  pieces <- lapply(expressions, function(expression) {
    bquote({
      value <- (function(x) .(expression))(x)
      rows <- if (is.matrix(value)) nrow(value) else -1
      c(length(value), is.double(value) + 2 * is.logical(value), rows, as.double(value)[1:.(size)])
    })
  })
  f <- eval(bquote(function(x) c(..(pieces)), splice = TRUE), frame)
  want <- suppressWarnings(apply(x, 1, f))
  got <- suppressWarnings(apply(to_device(x), 1, f)[])
  for (i in seq_along(expressions)) {
    rows <- (i - 1) * (size + 3) + seq_len(size + 3)
    label <- paste(deparse(expressions[[i]]), collapse = "\n")
    expect_same(got[rows, ], want[rows, ], tolerance, nan = FALSE, label = label)
  }
}

# The reason that `f` gives for not running on the rows of `x`.
refusal <- function(f, x = matrix(c(1, 2, 3, 4, 5, 6), 2), ...) {
  skip_without_device()
  error <- expect_error(apply(to_device(x), 1, f, ...), class = "gpufuse_error_fallback")
  conditionMessage(error)
}
