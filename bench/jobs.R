# Runs each engine in a process of its own, so that a crash or a hang costs only one row.
#
# A worker creates FOLDER/ROW when it starts a row, and fills it with "field: value" lines when it
# is done. A worker that stops early is started again on the rows that it has not reached.

new_job <- function(engine, backend, sizes, python) {
  label <- if (engine == "gpufuse") backend else engine
  folder <- tempfile(label, Sys.getenv("BENCH_FOLDER"))
  dir.create(folder)
  in_r <- engine %in% c("gpufuse", "base")
  rscript <- file.path(R.home("bin"), "Rscript")
  worker <- if (in_r) c(rscript, "bench/worker.R") else c(python, "bench/worker.py")
  list2env(list(
    engine = engine, backend = backend, label = label, sizes = sizes,
    command = c(worker, engine, folder), log = paste0(folder, ".log"),
    paths = stats::setNames(file.path(folder, names(sizes)), names(sizes))
  ))
}

start_job <- function(job) {
  sizes <- job$sizes[!file.exists(job$paths)]
  job$since <- Sys.time()
  job$reached <- sum(file.exists(job$paths))
  job$process <- processx::process$new(
    job$command[1], c(job$command[-1], sprintf("%s=%.0f", names(sizes), sizes)),
    stdout = job$log, stderr = "2>&1",
    env = c(
      "current",
      job$environment,
      GPUFUSE_DEVICE = job$backend,
      # JAX would take three quarters of the device, and keep it.
      XLA_PYTHON_CLIENT_PREALLOCATE = "false",
      TORCHINDUCTOR_COMPILE_THREADS = "1"
    )
  )
}

# Returns whether the job has more to do.
tend_job <- function(job, timeout) {
  last_sign <- max(job$since, file.mtime(job$paths), na.rm = TRUE)
  late <- difftime(Sys.time(), last_sign, units = "secs") > timeout
  if (job$process$is_alive() && !late) {
    return(TRUE)
  }
  job$process$kill_tree()
  output <- paste(utils::tail(readLines(job$log, warn = FALSE), 3), collapse = " ")
  cause <- sprintf("exit status %s: %s", job$process$get_exit_status(), output)
  if (late) cause <- sprintf("no result in %g s", timeout)
  started <- file.exists(job$paths)
  lost <- if (sum(started) > job$reached) started & file.size(job$paths) == 0 else !started
  for (path in job$paths[lost]) writeLines(paste("error:", cause), path)
  unfinished <- !all(file.exists(job$paths))
  if (unfinished) start_job(job)
  unfinished
}

# Runs the jobs side by side, and passes on the workers' lines that start with "bench: ".
# Rows that are not done `deadline` seconds after this process started are left out.
run_jobs <- function(jobs, timeout, deadline) {
  for (job in jobs) start_job(job)
  running <- jobs
  while (length(running) > 0 && proc.time()[["elapsed"]] < deadline) {
    Sys.sleep(0.1)
    running <- Filter(function(job) tend_job(job, timeout), running)
  }
  end_jobs(jobs)
}

end_jobs <- function(jobs) {
  for (job in jobs) if (job$process$is_alive()) job$process$kill_tree()
  output <- unlist(lapply(jobs, function(job) readLines(job$log, warn = FALSE)))
  writeLines(unique(grep("^bench: ", output, value = TRUE)))
}

# What the job measured for a row, or NULL if its engine has no version of the row.
read_measurement <- function(job, name) {
  if (!isTRUE(file.size(job$paths[name]) > 0)) {
    return(NULL)
  }
  fields <- as.list(read.dcf(job$paths[name])[1, ])
  if (!is.null(fields$absent)) {
    return(NULL)
  }
  if (!is.null(fields$answer)) fields$answer <- scan(text = fields$answer, quiet = TRUE)
  utils::modifyList(mget(c("engine", "backend", "label"), job), fields)
}
