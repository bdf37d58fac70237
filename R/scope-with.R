#' Run ordinary R code with its large work on the device
#'
#' TODO
#'
#' @param expr The code to run, in the caller's environment.
#' @export
with_gpu <- function(expr) {
  .External2(cpp_evaluator(), list(substitute(expr), frame_of_argument()))
}

# The environment of with_gpu()'s argument, which may have come through other functions' `...`.
frame_of_argument <- function() {
  frame <- sys.parent()
  generation <- 2
  while (frame > 0 && any(vapply(as.list(sys.call(frame)), identical, NA, quote(...)))) {
    frame <- sys.parents()[frame]
    generation <- generation + 1
  }
  parent.frame(generation)
}

# Calls `f` so that its large work goes to the device, inside with_gpu().
call_followed <- function(f, ...) cpp_followed(f)(...)

# Tells gpu_profile() why the user's running call stays in R.
note_stayed <- function(call, reason) cpp_note_stayed(reason)

# The evaluator calls the rest.

# A list with the value of `expr`. If that ends early, the reason for the host route, or NULL where
# the work is too small or has failed.
attempt <- function(expr, leave = return(reason)) {
  reason <- NULL
  withCallingHandlers(list(expr), error = function(error) {
    # Otherwise it comes from the user's own code, in an argument.
    if (!is.null(cpp_attempted_call())) {
      kinds <- paste0("gpufuse_error_", c("stay", "declined", "memory"))
      if (inherits(error, kinds) && nzchar(error$message)) reason <<- error$message
      leave
    }
  })
}

# As the argument of a call, so that return() leaves the function and not just the loop.
compile_loop <- function(loop, frame) compile_body(bquote(base::invisible(.(loop))), frame)

compile_body <- function(code, frame) {
  compiled <- if (compiler::enableJIT(-1) > 0) {
    quietly <- list(suppressAll = TRUE)
    tryCatch(compiler::compile(code, frame, quietly), error = function(error) NULL)
  }
  compiled %else% code
}
