# Runs the test suite against the installed gpufuse, on every backend present.
#
#   Rscript tools/test.R [FILTER...]     from the repository's root; filters are regular expressions
#
#   GPUFUSE_DEVICE         test this device alone
#   TESTTHAT_CPUS          worker processes (default: one a core)
#   GPUFUSE_TEST_TIMEOUT   seconds that one file may take (default: 900)
#   GPUFUSE_TEST_TIMES     how many files to list with their CPU time (default: 10)
#
# testthat's own parallel mode serves one backend at a time and gives up when a worker crashes.
# Here all backends share the cores, and a crash or a hang fails only its file.

setting <- function(name, default) {
  value <- Sys.getenv(name)
  if (nzchar(value)) value else default
}

# The slowest start first, so that the workers end together. Size is a guess for the rest.
slow_files <- c("workloads", "everyday", "gpu-kernels", "ga-quality", "interrupts")

find_files <- function(filters) {
  files <- Sys.glob("tests/testthat/test-*.R")
  files <- files[grepl(paste(filters, collapse = "|"), file_stem(files))]
  if (length(files) == 0) stop("No test file matches.", call. = FALSE)
  files[order(!grepl(paste(slow_files, collapse = "|"), files), -file.size(files))]
}

file_stem <- function(file) sub("^test-(.*)\\.R$", "\\1", basename(file))

find_backends <- function() {
  backends <- setting("GPUFUSE_DEVICE", unique(gpufuse::gpu_devices()$backend))
  if (length(backends) > 0) backends else "none"
}

# Runs in a worker. A warning that no test expected counts as a failure.
run_file <- function(file) {
  reporter <- testthat::SilentReporter$new()
  time <- system.time(
    testthat::test_file(file, reporter = reporter, package = "gpufuse", load_package = "installed")
  )
  results <- reporter$expectations()
  kind <- sub("^expectation_", "", vapply(results, function(result) class(result)[1], ""))
  bad <- !kind %in% c("success", "skip")
  describe <- function(result, kind) {
    line <- if (is.null(result$srcref)) "?" else result$srcref[1]
    sprintf("line %s, %s in \"%s\"\n%s", line, kind, toString(result$test), result$message)
  }
  list(
    seconds = sum(summary(time)[c("user", "system")]),
    passed = sum(kind == "success"),
    skips = vapply(results[kind == "skip"], conditionMessage, ""),
    failures = as.character(Map(describe, results[bad], kind[bad]))
  )
}

broken_file <- function(...) {
  list(seconds = 0, passed = 0, failures = paste(c(...), collapse = "\n"))
}

start_worker <- function(backend) {
  variables <- c(
    GPUFUSE_DEVICE = backend, NOT_CRAN = "true", OPENBLAS_NUM_THREADS = "2",
    # Otherwise PoCL compiles each kernel again for every size of work-group that launches it.
    POCL_WORK_GROUP_SPECIALIZATION = setting("POCL_WORK_GROUP_SPECIALIZATION", "0")
  )
  options <- callr::r_session_options(env = c(TERM = "dumb", variables))
  list(backend = backend, session = callr::r_session$new(options, wait = FALSE))
}

# The outcome of the worker's file, or NULL while there is none.
collect <- function(worker, timeout) {
  reply <- if (worker$session$poll_process(0) == "ready") worker$session$read()
  code <- if (is.null(reply)) 0 else reply$code
  if (code >= 500) {
    worker$session$kill()
    broken_file("R crashed", reply$message, reply$stderr)
  } else if (code == 200) {
    if (is.null(reply$error)) reply$result else broken_file(conditionMessage(reply$error))
  } else if (difftime(Sys.time(), worker$since, units = "secs") > timeout) {
    worker$session$kill_tree()
    worker$session$kill()
    broken_file(sprintf("stopped after %g seconds", timeout))
  }
}

# A worker keeps its device open from file to file, and gives way to one for another backend
# when its own has no files left.
run_all <- function(files, backends, cores, timeout) {
  queues <- sapply(backends, function(backend) files, simplify = FALSE)
  take_file <- function(worker) {
    worker$file <- queues[[worker$backend]][1]
    worker$since <- Sys.time()
    queues[[worker$backend]] <<- queues[[worker$backend]][-1]
    worker
  }
  workers <- outcomes <- list()
  while (length(workers) > 0 || any(lengths(queues) > 0)) {
    while (length(workers) < cores && any(lengths(queues) > 0)) {
      workers <- c(workers, list(take_file(start_worker(backends[which.max(lengths(queues))]))))
    }
    workers <- Filter(Negate(is.null), lapply(workers, function(worker) {
      if (worker$session$get_state() == "idle") worker$session$call(run_file, list(worker$file))
      outcome <- collect(worker, timeout)
      if (is.null(outcome)) {
        return(worker)
      }
      outcome$label <- sprintf("%s [%s]", file_stem(worker$file), worker$backend)
      outcomes <<- c(outcomes, list(outcome))
      cat(if (length(outcome$failures) > 0) sprintf("\nFAILED %s\n", outcome$label) else ".")
      if (worker$session$is_alive() && length(queues[[worker$backend]]) > 0) {
        return(take_file(worker))
      }
      worker$session$close()
      NULL
    }))
    Sys.sleep(0.05)
  }
  outcomes
}

first_lines <- function(text, count) {
  lines <- strtrim(strsplit(text, "\n")[[1]], 200)
  paste(utils::head(lines[nzchar(trimws(lines))], count), collapse = "\n    ")
}

# Returns the number of failures.
report <- function(outcomes) {
  field <- function(name) unlist(lapply(outcomes, `[[`, name))
  skips <- table(field("skips"))
  failed <- length(field("failures"))
  cat("\n", sprintf("Skipped %d: %s\n", skips, sub("^Reason: ", "", names(skips))), sep = "")
  for (outcome in outcomes) {
    shown <- utils::head(outcome$failures, if (length(outcomes) > 4) 5 else 25)
    for (failure in shown) cat(sprintf("* %s %s\n", outcome$label, first_lines(failure, 10)))
    hidden <- length(outcome$failures) - length(shown)
    if (hidden > 0) cat(sprintf("* %s has %d more failures\n", outcome$label, hidden))
  }
  slowest <- utils::head(order(-field("seconds")), as.numeric(setting("GPUFUSE_TEST_TIMES", 10)))
  timings <- sprintf("%s %.1f", field("label")[slowest], field("seconds")[slowest])
  cat(sprintf(
    "Took %.0f s, and %.0f s of CPU time. Costliest (CPU s): %s\n",
    proc.time()[["elapsed"]], sum(field("seconds")), toString(timings)
  ))
  cat(sprintf("%d passed, %d failed, %d skipped\n", sum(field("passed")), failed, sum(skips)))
  failed
}

files <- find_files(commandArgs(trailingOnly = TRUE))
backends <- find_backends()
cat(sprintf("Testing %d files on %s\n", length(files), toString(backends)))
outcomes <- run_all(
  files, backends,
  cores = as.integer(setting("TESTTHAT_CPUS", parallel::detectCores())),
  timeout = as.numeric(setting("GPUFUSE_TEST_TIMEOUT", 900))
)
quit(status = report(outcomes) > 0)
