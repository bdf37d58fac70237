# Times rows in base R, or in gpufuse on the device that GPUFUSE_DEVICE names. See jobs.R.
#
#   Rscript bench/worker.R ENGINE FOLDER ROW=N...

for (file in c("rows", "inputs", "answers")) source(sprintf("bench/%s.R", file))

seconds_since <- function(start) as.numeric(Sys.time()) - as.numeric(start)

# The median of warm calls: at least `fewest`, then more for a quarter of a second. There are 15 if
# those fit in a second, because R makes full collections until its heap has grown to fit a result.
# With fewest = 0, a first call that alone takes longer is the figure.
time_calls <- function(call, fewest) {
  start <- Sys.time()
  value <- call()
  first <- seconds_since(start)
  seconds <- if (fewest == 0 && first > 0.25) first else numeric()
  allowed <- function() if (fewest > 0 && length(seconds) < 15) 1 else 0.25
  while (length(seconds) < fewest || (sum(seconds) < allowed() && length(seconds) < 400)) {
    value <- NULL
    start <- Sys.time()
    value <- call()
    seconds <- c(seconds, seconds_since(start))
  }
  list(ms = 1000 * stats::median(seconds), runs = length(seconds), value = value)
}

force_arrays <- function(value) {
  if (is.list(value)) lapply(unclass(value), force_arrays) else if (is_gpu(value)) gpu_eval(value)
}

upload <- function(inputs, host) {
  for (name in setdiff(names(inputs), host)) {
    x <- inputs[[name]]
    if (is.atomic(x) && !is.character(x) && length(x) > 1) {
      inputs[[name]] <- gpu_eval(if (is.null(dim(x))) gpuVector(x) else gpuArray(x, dim(x)))
    }
  }
  inputs
}

# Arguments go by name, so that an error's call never holds a large vector.
caller <- function(f, inputs) {
  call <- as.call(c(quote(f), sapply(names(inputs), as.name, simplify = FALSE)))
  frame <- list2env(inputs, parent = environment())
  function() eval(call, frame)
}

device_caller <- function(row, inputs) {
  work <- caller(row$work, upload(inputs, row$host))
  function() {
    value <- work()
    force_arrays(value)
    gpu_sync()
    value
  }
}

on_device_only <- function(code) {
  previous <- options(gpufuse.fallback = "error")
  on.exit(options(previous))
  code
}

# Compares every value with base R's on a thousandth of the data.
check_small_case <- function(row, n) {
  inputs <- row$inputs(min(n, scaled_size(row, 1e-3)))
  actual <- on_device_only(device_caller(row, inputs)())
  values <- lapply(list(actual, caller(row$base, inputs)()), row$answer)
  if (!same_answer(sample_answer(values[1], Inf), sample_answer(values[2], Inf), row$tolerance)) {
    stop("WRONG: a small case differs from base R")
  }
  "base (small case)"
}

measure_gpufuse <- function(row, n) {
  gc()
  gpu_trim()
  check <- if (!is.null(row$base) && is.null(row$expected)) check_small_case(row, n)
  timing <- on_device_only(time_calls(device_caller(row, row$inputs(n)), fewest = 3))
  devices <- gpu_devices()
  c(timing, list(
    check = check, device = devices$name[devices$active],
    version = paste0("gpufuse ", utils::packageVersion("gpufuse"), ", R ", getRversion())
  ))
}

measure_base <- function(row, n) {
  timing <- time_calls(caller(row$base, row$inputs(n)), fewest = 0)
  c(timing, version = paste0("R ", getRversion(), ", ", basename(extSoftVersion()[["BLAS"]])))
}

local({
  arguments <- commandArgs(trailingOnly = TRUE)
  measure <- measure_base
  if (arguments[1] == "gpufuse") {
    library(gpufuse, warn.conflicts = FALSE)
    options(gpufuse.min_length = 0)
    measure <- measure_gpufuse
  }
  rows <- load_rows()
  for (task in strsplit(arguments[-(1:2)], "=")) {
    row <- rows[[task[1]]]
    path <- file.path(arguments[2], row$name)
    file.create(path)
    set.seed(1)
    record <- tryCatch(
      {
        record <- measure(row, as.numeric(task[2]))
        answer <- sample_answer(row$answer(record$value))
        record$value <- NULL
        c(record, answer = paste(sprintf("%.17g", answer), collapse = " "))
      },
      error = function(error) list(error = conditionMessage(error))
    )
    record <- unlist(record)
    writeLines(paste0(names(record), ": ", gsub("\\s+", " ", record)), path)
    # An error may have left the device unusable, so the other rows get a new process.
    if ("error" %in% names(record)) break
  }
})
