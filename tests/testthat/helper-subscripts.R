# Like expect_like_base(), for each of several expressions, where no kernel need run: a view of
# neighbouring elements is fetched as it lies. Where base R fails, the device must fail too.
expect_each_like_base <- function(expressions, ..., downloads = 64, type = NULL) {
  inputs <- list(...)
  for (expr in as.list(substitute(expressions))[-1]) {
    fails <- inherits(try(suppressWarnings(eval(expr, inputs)), silent = TRUE), "try-error")
    if (fails) {
      skip_without_device()
      error <- tryCatch(eval(expr, lapply(inputs, to_device)), error = identity)
      refused <- inherits(error, "error") && !inherits(error, "gpufuse_error_fallback")
      expect(refused, paste0("`", deparse(expr)[1], "` is an error in base R"))
    } else {
      options <- list(launches = FALSE, downloads = downloads, type = type)
      do.call(expect_like_base, c(list(expr), inputs, options))
    }
  }
}
