# The value of `code`, the variables that it leaves, and its conditions.
loop_outcome <- function(code, data = list()) {
  frame <- list2env(data, parent = globalenv())
  conditions <- list()
  note <- function(condition) {
    seen <- list(class(condition), conditionMessage(condition), conditionCall(condition))
    conditions[[length(conditions) + 1]] <<- seen
    tryInvokeRestart("muffleWarning")
  }
  # A function gives a stop() in the loop's own code a call to name.
  run <- function() NULL
  body(run) <- bquote({
    on.exit(assign(".variables", as.list(environment(), all.names = TRUE), .(frame)))
    .(code)
  })
  environment(run) <- frame
  function(evaluate) {
    conditions <<- list()
    value <- tryCatch(withCallingHandlers(evaluate(run), warning = note), error = note)
    variables <- Filter(Negate(is.function), frame$.variables)
    variables <- variables[sort(as.character(names(variables)))]
    list(value = value, variables = variables, conditions = conditions)
  }
}

has_compiled_loop <- function(expr) any(startsWith(kernels_of(expr), "each"))

# Expects with_gpu() to give R's value, variables and conditions, by a compiled loop or by none.
expect_loop_like_r <- function(code, ..., compiles = TRUE) {
  skip_without_device()
  code <- substitute(code)
  label <- show_code(code)
  outcome <- loop_outcome(code, list(...))
  want <- seeded(outcome(function(run) run()))
  inside <- function(run) with_gpu(run())
  expect_no_message(has_compiled <- has_compiled_loop(got <- seeded(outcome(inside))))
  expect_equal(got, want, tolerance = 1e-10, label = label)
  expect_identical(rapply(got[1:2], typeof), rapply(want[1:2], typeof), label = label)
  if (!is.na(compiles)) expect_identical(has_compiled, compiles, label = paste("compiling", label))
  invisible(got$value)
}

# Expects R's own outcome, and its own random numbers, with no device to help.
expect_loop_in_order <- function(code, ...) {
  withr::local_options(gpufuse.min_length = 20)
  eval.parent(substitute(expect_loop_like_r(code, ..., compiles = FALSE)))
}
