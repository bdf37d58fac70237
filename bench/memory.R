# Measures data larger than the device, long loops and deep lazy chains.
#
#   Rscript bench/memory.R [SCALE] [stream] [loop] [chain]
#
# SCALE multiplies the sizes and the numbers of steps. GPUFUSE_DEVICE chooses the device.

library(gpufuse, warn.conflicts = FALSE)
options(gpufuse.min_length = 0, gpufuse.fallback = "error")

arguments <- commandArgs(trailingOnly = TRUE)
scale <- as.numeric(c(grep("^[0-9]", arguments, value = TRUE), 1)[1])

seconds <- function(expr) {
  start <- Sys.time()
  force(expr)
  gpu_sync()
  as.numeric(Sys.time()) - as.numeric(start)
}

# Linux only.
host_megabytes <- function() {
  as.numeric(gsub("\\D", "", grep("^VmRSS", readLines("/proc/self/status"), value = TRUE))) / 1000
}

# Data four times the limit, against copies from pinned memory with nothing else to do.
stream <- function() {
  bus <- gpufuse:::cpp_bus_rate(2^28 * scale)
  cat(sprintf("bus, pinned host to device: %.1f GB/s\n", bus / 1e9))
  on.exit(options(gpufuse.memory_limit = NULL))
  for (n in c(1e8, 1e9) * scale) {
    options(gpufuse.memory_limit = 8 * n / 4)
    report <- function(name, work) {
      work()
      time <- stats::median(replicate(5, seconds(work())))
      cat(sprintf(
        "%.0e doubles, %-14s %7.1f ms, %5.1f GB/s, %3.0f%% of the bus\n",
        n, name, 1000 * time, 8 * n / time / 1e9, 100 * 8 * n / time / bus
      ))
    }
    x <- gpu_eval(gpu_rnorm(n))
    X <- gpuMatrix(x, ncol = 50)
    b <- gpuVector(rnorm(50))
    report("sum(dnorm(x))", function() sum(dnorm(x)))
    report("colMeans(X)", function() colMeans(X))
    report("X %*% b", function() X %*% b)
    report("crossprod(X)", function() crossprod(X))
    if (n <= 1e8) report("x * 2, stored", function() gpu_eval(x * 2))
  }
}

loop <- function() {
  x <- gpuVector(length = 1.25e7 * scale)
  steps <- 10000 * scale
  for (round in 1:4) {
    collecting <- gc.time()[3]
    time <- seconds(for (i in seq_len(steps)) x <- gpu_eval(x + 1))
    held <- gpu_memory()
    cat(sprintf(
      "%.0f steps of %.0f MB: %.2f s, %.1f%% collecting; device %.0f MB, spilled %.0f, host %.0f\n",
      steps, 8e-6 * length(x), time, 100 * (gc.time()[3] - collecting) / time,
      (held$used + held$cached) / 1e6, held$spilled / 1e6, host_megabytes()
    ))
  }
  stopifnot(range(x) == round * steps)
}

chain <- function() {
  steps <- 1e6 * scale
  moves <- list(function(a) a * 0.5 + 1, rev, abs, function(a) -a)
  orders <- list(
    maps = rep(1, steps / 2), views = rep(2, steps), irregular = sample(4, steps / 10, TRUE)
  )
  for (name in names(orders)) {
    run <- function(a) {
      for (k in orders[[name]]) a <- moves[[k]](a)
      a[]
    }
    start <- rnorm(1000)
    gpu_stats(reset = TRUE)
    time <- seconds(got <- run(gpuVector(start)))
    stopifnot(identical(got, run(start)))
    cat(sprintf(
      "chain of %.0f %s steps: %.2f s, %.0f compiles, %.0f launches, host %.0f MB\n",
      length(orders[[name]]), name, time, gpu_stats()$compiles, gpu_stats()$launches,
      host_megabytes()
    ))
  }
}

parts <- list(stream = stream, loop = loop, chain = chain)
chosen <- grep("^[a-z]", arguments, value = TRUE)
stopifnot(chosen %in% names(parts))
cat(gpu_device()$name, "with", gpu_device()$backend, "\n")
for (part in if (length(chosen) > 0) parts[chosen] else parts) part()
