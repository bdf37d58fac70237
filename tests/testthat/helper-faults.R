# Until the test ends, work goes to a new twin of the device, whose calls cpp_inject() can fail.
local_faulty_device <- function(fp64 = TRUE, frame = parent.frame()) {
  skip_without_device()
  real <- gpu_device()
  withr::defer(envir = frame, {
    cpp_inject()
    gpu_use(real)
  })
  gpu_use(cpp_add_faulty_device(fp64))
}

# The value of `expr` or its error, with the calls of one kind from `first` to `last` failing.
with_faults <- function(expr, call, first, last = first) {
  cpp_inject(call, first, last)
  result <- tryCatch(to_host(expr), gpufuse_error = identity, finally = calls <- cpp_inject())
  list(result = result, reached = calls >= first)
}

# The exit status and the output of `f`, which runs as a script with gpufuse attached.
run_script <- function(f, env = character()) {
  script <- withr::local_tempfile(
    lines = c("library(gpufuse)", "options(gpufuse.min_length = 0)", deparse(body(f)))
  )
  run <- callr::rscript(
    script, env = c(callr::rcmd_safe_env(), env), timeout = 120, show = FALSE, stderr = "2>&1",
    fail_on_status = FALSE
  )
  list(status = run$status, output = trimws(run$stdout))
}
