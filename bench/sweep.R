usage <- "Times every function on the device, and ranks the slowest.

  Rscript bench/sweep.R [OPTION=VALUE...] [REGEX...]

A REGEX selects the measurements whose label, 'topic: call [variant]', it matches.

  steps=check,compile,time,report  What to do. `check` fails if a function has no case
  backends=cuda,opencl
  sizes=1e3,1e5,1e7,1e8            Elements in the largest array
  out=sweep.csv                    Measurements are added as they are made. None is made twice
  peers=sweep-peers.csv            Written by `python3 bench/sweep_peers.py FILE`, if present
  longest=0.2                      Skips a size that is predicted to take more seconds
  processes=16                     For compiling
  top=25                           Lines in each ranking
"

settings <- list(
  steps = "check,compile,time,report", backends = "cuda,opencl", sizes = "1e3,1e5,1e7,1e8",
  out = "sweep.csv", peers = "sweep-peers.csv", longest = "0.2", processes = "16", top = "25"
)
arguments <- commandArgs(trailingOnly = TRUE)
if ("--help" %in% arguments) {
  cat(usage)
  quit()
}
is_option <- sub("=.*", "", arguments) %in% names(settings) & grepl("=", arguments)
settings[sub("=.*", "", arguments[is_option])] <- sub("^[a-z]*=", "", arguments[is_option])
settings <- lapply(settings, function(value) type.convert(strsplit(value, ",")[[1]], as.is = TRUE))

library(gpufuse, warn.conflicts = FALSE)
options(gpufuse.min_length = 0, width = 200)
for (part in c("table", "measure", "report")) source(sprintf("bench/sweep/%s.R", part))
for (file in Sys.glob("bench/sweep/cases-*.R")) source(file)

chosen <- select_cases(arguments[!is_option])
if ("check" %in% settings$steps) check_coverage()
for (backend in settings$backends) {
  if ("compile" %in% settings$steps) compile_cases(chosen, backend, settings$processes)
  if ("time" %in% settings$steps) {
    time_cases(chosen, backend, settings$sizes, settings$out, settings$longest)
  }
}
if ("report" %in% settings$steps) {
  report(read_measurements(settings$out), names(chosen), settings$peers, settings$top)
}
