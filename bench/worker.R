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
  c(timing, check = check, describe_gpufuse())
}

describe_gpufuse <- function(with_device = TRUE) {
  devices <- if (with_device) gpu_devices()
  list(
    device = devices$name[devices$active],
    version = paste0("gpufuse ", utils::packageVersion("gpufuse"), ", R ", getRversion())
  )
}

describe_base <- function() {
  list(version = paste0("R ", getRversion(), ", ", basename(extSoftVersion()[["BLAS"]])))
}

measure_base <- function(row, n) {
  c(time_calls(caller(row$base, row$inputs(n)), fewest = 0), describe_base())
}

# The first call, and the median of those that follow in a quarter of a second, up to `most` in all.
# A first call that takes over half a second stands for both.
time_fresh_calls <- function(call, most) {
  seconds <- numeric()
  repeat {
    value <- NULL
    start <- Sys.time()
    value <- call()
    seconds <- c(seconds, seconds_since(start))
    if (length(seconds) == most || sum(seconds[-1]) > 0.25 || seconds[1] > 0.5) break
  }
  later <- if (length(seconds) > 1) seconds[-1] else seconds
  list(
    ms = 1000 * stats::median(later), runs = length(later), first = 1000 * seconds[1], value = value
  )
}

# Calls until the work has moved to the device and nothing is left to compile.
warm_up <- function(call) {
  for (turn in 1:5) {
    call()
    seen <- gpu_stats(reset = TRUE)
    if (seen$compiles == 0 && seen$launches > 0 && turn > 1) break
  }
}

# See turns.R.
await_turn <- function() {
  turn <- Sys.getenv("BENCH_TURN")
  file.create(turn)
  while (file.exists(turn)) Sys.sleep(0.02)
}

measure_fresh <- function(row, n, engine) {
  ours <- engine == "gpufuse"
  if (ours && row$fresh != "first") library(gpufuse, warn.conflicts = FALSE)
  call <- caller(if (ours) row$work else row$base, row$inputs(n))
  if (ours && row$fresh == "warm") warm_up(call)
  gc()
  await_turn()
  timing <- time_fresh_calls(call, most = if (row$fresh == "first") 1 else 6)
  if (row$fresh != "cold") timing$first <- NULL
  c(timing, if (ours) describe_gpufuse(row$fresh != "cold") else describe_base())
}

local({
  arguments <- commandArgs(trailingOnly = TRUE)
  measure <- measure_base
  if (nzchar(Sys.getenv("BENCH_TURN"))) {
    measure <- function(row, n) measure_fresh(row, n, arguments[1])
  } else if (arguments[1] == "gpufuse") {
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
    if (nzchar(Sys.getenv("BENCH_TURN"))) await_turn()
    # An error may have left the device unusable, so the other rows get a new process.
    if ("error" %in% names(record)) break
  }
})
