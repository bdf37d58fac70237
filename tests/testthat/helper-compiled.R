# Applies `f` to each row of `x` in R and on the device, and expects the same.
expect_applies <- function(f, x, ..., tolerance = 1e-13, scaled = FALSE) {
  # A call that needs more scratch memory says so in 12 bytes.
  downloads <- 1024 + 12 * nrow(x)
  expect_like_base(apply(x, 1, f, ...),
    x = x, tolerance = tolerance, scaled = scaled, downloads = downloads
  )
}

# Code for the length, type and number of rows of `value`, and for its elements, padded to `size`.
described <- function(value, size) {
  bquote({
    value <- .(value)
    rows <- if (is.matrix(value)) nrow(value) else -1
    c(length(value), is.double(value) + 2 * is.logical(value), rows, as.double(value)[1:.(size)])
  })
}

# Expects R's value and warnings from each expression of `x`, for each row of `x`. Compiling is
# slow, so those that do not warn share a kernel.
expect_compiled <- function(x, ..., tolerance = 1e-13, frame = parent.frame()) {
  skip_without_device()
  as_function <- function(code) eval(bquote(function(x) .(code)), frame)
  cases <- lapply(as.list(substitute(list(...)))[-1], function(expression) {
    sizes <- observe(apply(x, 1, as_function(bquote(length((function(x) .(expression))(x))))))
    size <- max(sizes$value, 1)
    list(
      code = described(bquote((function(x) .(expression))(x)), size), rows = size + 3,
      warns = length(sizes$warnings) > 0, label = paste(deparse(expression), collapse = "\n")
    )
  })
  warns <- vapply(cases, `[[`, NA, "warns")
  for (group in split(cases, warns * seq_along(cases))) {
    f <- as_function(as.call(c(quote(c), unname(lapply(group, `[[`, "code")))))
    want <- observe(apply(x, 1, f))
    launches <- count("launches", got <- observe(apply(to_device(x), 1, f)[]))
    expect_gt(launches, 0)
    expect_same_warnings(got, want, if (length(group) == 1) group[[1]]$label else "An expression")
    end <- 0
    for (case in group) {
      rows <- end + seq_len(case$rows)
      end <- end + case$rows
      expect_same(got$value[rows, ], want$value[rows, ], tolerance, label = case$label)
    }
  }
}

# The reason that `f` gives for not running on the rows of `x`.
refusal <- function(f, x = matrix(c(1, 2, 3, 4, 5, 6), 2), ...) {
  skip_without_device()
  error <- expect_error(apply(to_device(x), 1, f, ...), class = "gpufuse_error_fallback")
  conditionMessage(error)
}

# Like expect_compiled(), but names and other attributes count too. All share one kernel.
expect_compiled_whole <- function(x, ..., tolerance = 1e-10, frame = parent.frame()) {
  skip_without_device()
  expressions <- as.list(substitute(list(...)))[-1]
  calls <- lapply(expressions, function(expression) bquote((function(x) .(expression))(x)))
  f <- eval(bquote(function(x) .(as.call(c(quote(list), calls)))), frame)
  want <- observe(apply(x, 1, f))
  expect_gt(count("launches", got <- observe(apply(to_device(x), 1, f))), 0)
  expect_same_warnings(got, want)
  for (k in seq_along(expressions)) {
    each <- function(seen) lapply(seen$value, `[[`, k)
    label <- paste(deparse(expressions[[k]]), collapse = "\n")
    expect_equal(each(got), each(want), tolerance = tolerance, label = label)
  }
}

# The fields of a test of hypotheses that hold numbers.
test_fields <- function(test) {
  list(
    test$statistic, test$parameter, unname(test$p.value), as.vector(test$conf.int), test$estimate,
    test$null.value
  )
}
