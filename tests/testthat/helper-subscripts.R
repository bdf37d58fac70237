# Like expect_like_base(), for each of several expressions, on the device and then as small arrays.
# No kernel need run: a view of neighbouring elements is fetched as it lies. Where base R fails,
# so must we.
expect_each_like_base <- function(expressions, ..., downloads = 100, type = NULL) {
  skip_without_device()
  inputs <- list(...)
  check <- function(expr) {
    if (!inherits(try(suppressWarnings(eval(expr, inputs)), silent = TRUE), "try-error")) {
      options <- list(launches = FALSE, downloads = downloads, type = type)
      return(do.call(expect_like_base, c(list(expr), inputs, options)))
    }
    error <- tryCatch(suppressWarnings(eval(expr, lapply(inputs, to_device))), error = identity)
    refused <- inherits(error, "error") && !inherits(error, "gpufuse_error_fallback")
    expect(refused, paste0("`", deparse(expr)[1], "` is an error in base R"))
  }
  for (expr in as.list(substitute(expressions))[-1]) {
    check(expr)
    withr::with_options(list(gpufuse.min_length = 1e4), check(expr))
  }
}
