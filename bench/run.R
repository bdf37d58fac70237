# Runs the benchmark against the installed gpufuse, from the repository's root.

usage <- "usage: bench/run [OPTION...] [ROW...]     or, with gpufuse installed, Rscript bench/run.R

A ROW is a row's name, a wildcard such as 'dnorm*', or a file of bench/rows/ such as core.

  --engines LIST    of gpufuse,base,torch,torch.compile,jax,cupy,numpy (default: all present)
  --backends LIST   of cuda,opencl (default: all present)
  --scale X         the share of the data to use, such as 0.01 on a CPU (default: 1)
  --out FILE        the CSV to merge the results into
                    (default: inst/benchmarks/results.csv at full scale, else .build/results.csv)
  --timeout S       seconds that one engine may spend on one row (default: 60)
  --deadline S      seconds after which to stop, keeping the rows that are done (default: none)
  --python PROGRAM  the Python that has the peers (default: python3)
"

for (file in c("rows", "inputs", "answers", "jobs", "turns", "results")) {
  source(sprintf("bench/%s.R", file))
}

parse_arguments <- function(arguments) {
  settings <- list(
    engines = "", backends = "", scale = 1, out = "", timeout = 60, deadline = Inf,
    python = "python3"
  )
  arguments <- unlist(strsplit(sub("^(--[a-z]+)=", "\\1\n", arguments), "\n"))
  flags <- which(startsWith(as.character(arguments), "--"))
  names <- substring(arguments[flags], 3)
  if (!all(names %in% names(settings)) || anyNA(arguments[flags + 1])) {
    cat(usage)
    quit(status = if ("help" %in% names) 0 else 2)
  }
  settings[names] <- arguments[flags + 1]
  settings$rows <- arguments[setdiff(seq_along(arguments), c(flags, flags + 1))]
  for (name in c("scale", "timeout", "deadline")) {
    settings[[name]] <- suppressWarnings(as.numeric(settings[[name]]))
    if (!isTRUE(settings[[name]] > 0)) stop("--", name, " takes a positive number.", call. = FALSE)
  }
  if (!nzchar(settings$out)) {
    settings$out <- if (settings$scale == 1) results_file else ".build/results.csv"
  }
  settings
}

# The comma-separated choices, or `default` if there are none.
choices <- function(text, known, default) {
  chosen <- strsplit(text, ",")[[1]]
  unknown <- setdiff(chosen, known)
  if (length(unknown) > 0) stop(unknown[1], " is not one of ", toString(known), ".", call. = FALSE)
  if (length(chosen) > 0) unique(chosen) else default
}

present_peers <- function(python) {
  if (!nzchar(Sys.which(python))) {
    return(character())
  }
  modules <- sub("\\..*", "", peer_engines)
  code <- "import importlib.util as u, sys; print(*filter(u.find_spec, sys.argv[1:]), sep='\\n')"
  peer_engines[modules %in% system2(python, c("-c", shQuote(code), modules), stdout = TRUE)]
}

# Asked in another process, so that this one holds no device while the others are timed.
present_backends <- function() callr::r(function() unique(gpufuse::gpu_devices()$backend))

plan_jobs <- function(rows, settings) {
  ours <- c("gpufuse", "base")
  engines <- choices(
    settings$engines, c(ours, peer_engines), c(ours, present_peers(settings$python))
  )
  sizes <- vapply(rows, scaled_size, 0, settings$scale)
  fresh <- !vapply(rows, function(row) is.null(row$fresh), NA)
  job <- function(sizes, engine, backend) new_job(engine, backend, sizes, settings$python)
  # Compiling takes most of a peer's time, so those that compile share out their rows.
  shares <- function(engine) {
    count <- if (engine %in% c("torch.compile", "jax")) max(parallel::detectCores() %/% 4, 1) else 1
    lapply(split(sizes[!fresh], seq_len(sum(!fresh)) %% count), job, engine, "cuda")
  }
  in_r <- function(backend, engine, chosen = TRUE) {
    own <- lapply(rows[chosen & fresh], function(row) {
      fresh_job(job(sizes[row$name], engine, backend), row)
    })
    c(if (any(chosen & !fresh)) job(sizes[chosen & !fresh], engine, backend), own)
  }
  jobs <- unlist(lapply(intersect(engines, peer_engines), shares))
  if ("gpufuse" %in% engines) {
    backends <- choices(settings$backends, c("cuda", "opencl"), present_backends())
    if (length(backends) == 0) stop("gpufuse found no device.", call. = FALSE)
    jobs <- c(unlist(lapply(backends, in_r, "gpufuse")), jobs)
  }
  in_base <- vapply(rows, function(row) !is.null(row$base) && !row$slow_base, NA)
  unname(c(jobs, if ("base" %in% engines) in_r("cpu", "base", in_base)))
}

gather_results <- function(jobs, rows, scale) {
  do.call(rbind, lapply(rows, function(row) {
    measurements <- Filter(Negate(is.null), lapply(jobs, read_measurement, row$name))
    measurements <- check_answers(measurements, row, scaled_size(row, scale))
    do.call(rbind, lapply(measurements, result_line, row, scale))
  }))
}

local({
  settings <- parse_arguments(commandArgs(trailingOnly = TRUE))
  rows <- select_rows(load_rows(), settings$rows)
  Sys.setenv(BENCH_FOLDER = tempdir())
  write_draws(tempdir())
  jobs <- plan_jobs(rows, settings)

  # Each backend of gpufuse has the machine to itself; base R and the peers then run together.
  fresh <- vapply(jobs, takes_turns, NA)
  alone <- !fresh & vapply(jobs, function(job) job$engine == "gpufuse", NA)
  stages <- c(lapply(jobs[alone], list), list(jobs[!alone & !fresh]), crowds_of(jobs[fresh]))
  results <- NULL
  for (stage in Filter(length, stages)) {
    run <- if (takes_turns(stage[[1]])) run_in_turn else run_jobs
    run(stage, settings$timeout, settings$deadline)
    results <- gather_results(jobs, rows, settings$scale)
    if (!is.null(results)) merge_results(results, settings$out)
    labels <- toString(unique(vapply(stage, `[[`, "", "label")))
    cat(sprintf("%s: done at %.0f s\n", labels, proc.time()[["elapsed"]]))
  }
  if (is.null(results)) stop("None of these engines runs these rows.", call. = FALSE)
  print_results(results, rows)
  quit(status = any(nzchar(results$error) & !takes_host_route(results)))
})
