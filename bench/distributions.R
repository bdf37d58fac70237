# Times every distribution function and generator against stats, on device-resident values.
#
#   Rscript bench/distributions.R [N [N_FOR_STATS]] [FAMILY...]
#
# N is 1e7 by default. stats, whose time is proportional to the length, gets the first N_FOR_STATS
# values (1e5 by default), on which the answers are also compared. The family "special" is
# beta, lbeta, choose and lchoose.

library(gpufuse, warn.conflicts = FALSE)
options(gpufuse.min_length = 0, gpufuse.fallback = "error")

sizes <- c(1e7, 1e5)
arguments <- commandArgs(trailingOnly = TRUE)
given <- as.numeric(grep("^[0-9]", arguments, value = TRUE))
sizes[seq_along(given)] <- given
n <- sizes[1]
shared <- seq_len(min(sizes))

source("bench/families.R")

chosen <- grep("^[a-z]", arguments, value = TRUE)
if (length(chosen) == 0) chosen <- c(names(families), "special")
stopifnot(chosen %in% c(names(families), "special"))

median_ms <- function(call, times) {
  call()
  stats::median(replicate(times, {
    start <- Sys.time()
    call()
    1000 * (as.numeric(Sys.time()) - as.numeric(start))
  }))
}

# `first` is the first argument: the points, or for a generator the length.
measure <- function(name, first, parameters, home = "stats") {
  generator <- !is_gpu(first)
  ours <- getExportedValue("gpufuse", if (generator) paste0("gpu_", name) else name)
  theirs <- getExportedValue(home, name)
  few <- if (generator) length(shared) else first[shared][]
  on_device <- function() do.call(ours, c(quote(first), parameters))
  in_stats <- function() do.call(theirs, c(list(few), parameters))
  if (!generator) {
    same <- all.equal(gpu_eval(on_device())[shared][], in_stats(), tolerance = 1e-10)
    if (!isTRUE(same)) stop(name, " differs from R's own.", call. = FALSE)
  }
  device_ms <- median_ms(times = 5, function() {
    gpu_eval(on_device())
    gpu_sync()
  })
  stats_ms <- median_ms(in_stats, 1) * n / length(shared)
  cat(sprintf("| `%s` | %.0f | %.2f | %.0f |\n", name, stats_ms, device_ms, stats_ms / device_ms))
}

set.seed(1)
p <- gpu_eval(gpu_runif(n))
cat("| Function | R, ms | gpufuse, ms | Ratio |\n|---|---:|---:|---:|\n")
for (family in setdiff(chosen, "special")) {
  parameters <- families[[family]]
  x <- gpu_eval(do.call(paste0("q", family), c(quote(p), parameters)))
  for (kind in c("d", "p")) measure(paste0(kind, family), x, parameters)
  measure(paste0("q", family), p, parameters)
  if (exists(paste0("gpu_r", family))) measure(paste0("r", family), n, parameters)
}
if ("special" %in% chosen) {
  for (name in c("beta", "lbeta")) measure(name, gpu_eval(20 * p), list(3.5), "base")
  for (name in c("choose", "lchoose")) measure(name, gpu_eval(ceiling(100 * p)), list(7), "base")
}
