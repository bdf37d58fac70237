# _snaps/errors.md shows the errors as a user reads them. It holds for every backend and version of
# R, so it leaves out errors that base R words, and those that name a device or its limits.

error_inputs <- function() {
  arrays <- list(
    x = c(1, 2, 3), flags = c(TRUE, FALSE), empty = numeric(),
    A = matrix(c(1, 2, 3, 4, 5, 7), 2), S = matrix(c(2, 1, 1, 2), 2),
    zeros = matrix(0, 2, 2), holed = matrix(c(1, NA, NA, 1), 2), cube = array(1:8, c(2, 2, 2))
  )
  kernel <- "__kernel void k(__global int* out, int n) { out[get_global_id(0)] = n; }"
  endless <- function(a) {
    while (a > 0) a <- a + 1
    a
  }
  list2env(c(lapply(arrays, to_device), code = kernel, endless = endless), parent = globalenv())
}

# The lines that show a call and its error.
shown_error <- function(text) {
  run <- function() suppressMessages(to_host(eval(str2lang(text), error_inputs())))
  error <- tryCatch(run(), error = identity)
  is_ours <- inherits(error, "gpufuse_error") && !inherits(error, "gpufuse_error_base")
  expect(is_ours, paste0("`", text, "` raises none of the package's own errors"))
  if (!is_ours) {
    return(character())
  }
  # Most errors name the call that was typed.
  call <- conditionCall(error)
  place <- if (is.null(call)) {
    " with no call"
  } else if (!identical(call, str2lang(text))) {
    paste(" in", deparse1(call))
  }
  kind <- sub("gpufuse_error_", "", class(error)[1])
  c(paste(">", text), paste0("Error", place, " (", kind, "): ", conditionMessage(error)), "")
}

# The calls of a file, by its headings.
error_cases <- function(file) {
  lines <- grep("^(# |$)", readLines(test_path("cases", file)), value = TRUE, invert = TRUE)
  is_heading <- startsWith(lines, "## ")
  headings <- substring(lines[is_heading], 4)
  split(lines[!is_heading], factor(headings[cumsum(is_heading)], headings)[!is_heading])
}

shown_errors <- function(calls) unlist(lapply(calls, shown_error))

anywhere <- error_cases("errors-anywhere.txt")
for (topic in names(anywhere)) {
  test_that(topic, {
    shown <- shown_errors(anywhere[[topic]])
    expect_snapshot_output(writeLines(shown))
    device <- gpu_device()
    withr::defer(gpu_use(device))
    gpu_use("none")
    allow_host_route()
    expect_identical(shown_errors(anywhere[[topic]]), shown)
  })
}

on_device <- error_cases("errors-on-device.txt")
for (topic in names(on_device)) {
  test_that(topic, {
    skip_without_device()
    shown <- shown_errors(on_device[[topic]])
    expect_snapshot_output(writeLines(shown))
  })
}
