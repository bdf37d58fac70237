# The vignettes' set-up and live timings.

# The median milliseconds of each expression, after a first run that compiles its kernels.
timings <- function(...) {
  frame <- parent.frame()
  vapply(eval(substitute(alist(...))), function(expr) {
    run <- function() {
      start <- Sys.time()
      value <- eval(expr, frame)
      if (gpufuse::is_gpu(value)) gpufuse::gpu_eval(value)
      gpufuse::gpu_sync()
      1000 * as.numeric(Sys.time() - start, units = "secs")
    }
    first <- run()
    signif(if (first > 2000) run() else stats::median(replicate(3, run())), 3)
  }, 0)
}

# Returns whether there is a device. Work goes to it at once, so that the timings are the device's.
begin_vignette <- function() {
  knitr::opts_chunk$set(
    collapse = TRUE, comment = "#>", fig.width = 6.5, fig.height = 3.8, dpi = 80
  )
  options(gpufuse.min_length = 1e4)
  set.seed(1)
  gpufuse::gpu_device()$backend != "none"
}

describe_timings <- function() {
  device <- gpufuse::gpu_device()
  if (device$backend == "none") {
    return("This page was built with no device, so its live timings are all base R's.")
  }
  paste0(
    "Live timings on this page are medians in milliseconds, after a first run that compiles. They ",
    "were taken on `", device$name, "`", if (device$type == "cpu") ", a CPU standing in for a GPU",
    ". So that these small examples reach it, the page sets `options(gpufuse.min_length = 1e4)`."
  )
}
