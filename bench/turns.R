# Runs the fresh rows, each in a process of its own. Making data and compiling take most of their
# time, so a crowd of processes does that at once, and they are then timed in turn.
#
# A worker creates the file BENCH_TURN when it is ready, and goes on when that is removed. When
# it is done it creates the file again, and waits to be ended: closing a device disturbs the others.

fresh_job <- function(job, row) {
  folder <- dirname(job$paths)
  job$turn <- file.path(folder, "turn")
  job$environment <- c(
    BENCH_TURN = job$turn,
    # The drivers keep caches of their own.
    if (row$fresh != "warm") {
      c(R_USER_CACHE_DIR = folder, POCL_CACHE_DIR = folder, CUDA_CACHE_DISABLE = "1")
    }
  )
  job$warm <- row$fresh == "warm"
  job$shares <- job$engine == "base" && job$warm && !row$threaded
  job
}

takes_turns <- function(job) !is.null(job$turn)

crowds_of <- function(jobs) {
  size <- 3 * parallel::detectCores()
  kinds <- split(jobs, vapply(jobs, `[[`, NA, "warm"))
  crowds <- lapply(kinds, function(jobs) split(jobs, (seq_along(jobs) - 1) %/% size))
  unname(do.call(c, crowds))
}

run_in_turn <- function(jobs, timeout, deadline) {
  # Until each of these jobs has ended, or is ready.
  await <- function(jobs) {
    while (length(jobs) > 0 && proc.time()[["elapsed"]] < deadline) {
      Sys.sleep(0.02)
      jobs <- Filter(function(job) !file.exists(job$turn) && tend_job(job, timeout), jobs)
    }
  }
  for (job in jobs) start_job(job)
  await(jobs)
  # Base R on one core leaves the others free. Half are used, since two may share their circuits.
  shares <- vapply(jobs, `[[`, NA, "shares")
  width <- max(parallel::detectCores() %/% 2, 1)
  turns <- c(lapply(jobs[!shares], list), split(jobs[shares], (seq_len(sum(shares)) - 1) %/% width))
  for (turn in turns) {
    if (proc.time()[["elapsed"]] >= deadline) break
    turn <- Filter(function(job) file.exists(job$turn) && file.size(job$paths) == 0, turn)
    for (job in turn) {
      job$since <- Sys.time()
      unlink(job$turn)
    }
    await(turn)
  }
  end_jobs(jobs)
}
