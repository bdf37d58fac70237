# R's part of a search: starting it, calling a fitness that does not compile, and showing progress.

evolve <- function(settings, fitness, arguments, frame, call) {
  check_fitness(fitness)
  check_unsupported(names(arguments), fitness)
  settings <- check_search(settings, frame)
  if (!is.null(frame$seed)) local_seed(frame$seed)
  job <- list(settings = c(settings, list(seed = draw_seed())), call = call)
  job[c("fitness", "arguments")] <- list(fitness, decoded_within(arguments))
  if (can_spread(settings, frame$parallel)) spread_runs(job) else search_here(job)
}

search_here <- function(job) {
  if (job$settings$vectorized) {
    return(run_search(job, "vectorized"))
  }
  result <- run_search(job, "compiled")
  if (!is.character(result)) {
    return(result)
  }
  announce_host_route(job$fitness, result)
  count_fallback(result)
  run_search(job, "host")
}

# Seeds R's generator until the caller returns.
local_seed <- function(seed, frame = parent.frame()) {
  if (!is.numeric(seed) || length(seed) != 1 || !isTRUE(abs(seed) <= .Machine$integer.max)) {
    abort("argument", "`seed` must be a whole number, not ", describe_value(seed), ".")
  }
  before <- globalenv()$.Random.seed
  restore <- function() {
    if (is.null(before)) {
      rm(".Random.seed", envir = globalenv())
    } else {
      assign(".Random.seed", before, globalenv())
    }
  }
  set.seed(seed)
  do.call(on.exit, list(as.call(list(restore)), add = TRUE), envir = frame)
}

# Returns the result, or a string that says why the fitness cannot run on the device.
run_search <- function(job, evaluation) {
  settings <- job$settings
  compiled <- evaluation == "compiled"
  # The device numbers a permutation's values from 0.
  start <- if (!is.null(settings$suggestions)) t(settings$suggestions)
  if (!is.null(start) && settings$genome == "permutation") start <- start - settings$lower
  twin <- if (!settings$vectorized) twin_of(job$fitness, job$arguments, settings$seed)
  job$settings$draws <- settings$draws <- !is.null(twin$stream)
  search <- cpp_evolution(settings, if (compiled) job$fitness, if (compiled) job$arguments, start)
  if (is.character(search)) {
    return(search)
  }
  on.exit(cpp_evolution_close(search))
  job$evaluation <- evaluation
  job$kept <- new.env()
  # The arguments are fetched once, and only if R has to call the fitness.
  delayedAssign("in_r", bind_on_host(twin), assign.env = job$kept)

  reason <- tryCatch(make_generations(search, job), interrupt = function(condition) {
    done <- max(best_of_runs(search, settings)$iter)
    if (done == 0) abort("interrupt", "interrupted before the first generation.")
    warn("interrupted: this is the best of ", done, " generations.")
    NULL
  })
  reason %else% search_result(search, job)
}

# Returns NULL when the search ends, or a string that says why the fitness no longer compiles.
make_generations <- function(search, job) {
  settings <- job$settings
  watch <- watcher(search, job)
  polish_every <- settings$optim$interval %else% Inf
  done <- 0
  running <- TRUE
  repeat {
    most <- min(settings$maxiter - done, polish_every - done %% polish_every)
    state <- if (job$evaluation == "compiled") {
      evaluate_on_device(search, job, most)
    } else {
      evaluate_in_r(search, job)
    }
    if (!is.null(state$reason)) {
      return(state$reason)
    }
    if (state$all_missing) abort("fitness", "the fitness is NA or NaN for every individual.")
    # The fitness ran out of memory or loop steps, so the batch is repeated with more.
    if (state$generation == done) next
    done <- state$generation
    # A run is polished once after it stops, however long the others go on.
    due <- running & (!state$running | done == settings$maxiter | done %% polish_every == 0)
    if (!is.null(settings$optim) && any(due)) polish(search, job, base::which(due))
    running <- state$running
    last <- !any(running) || done == settings$maxiter
    watch(done, last)
    if (last) {
      return(NULL)
    }
  }
}

evaluate_on_device <- function(search, job, most) {
  monitored <- is.function(job$settings$monitor)
  # A monitor may change what the fitness captures, such as the weight of a penalty.
  reason <- if (monitored) cpp_evolution_reread(search, job$fitness, job$arguments)
  if (!is.null(reason)) {
    return(list(reason = reason))
  }
  # After a generation in which some calls gave up, the next most likely has some too.
  state <- if (!isTRUE(job$kept$gave_up)) {
    cpp_evolution_advance(search, if (monitored || job$settings$keepBest) 1 else most)
  }
  state %else% evaluate_in_r(search, job)
}

# Makes one generation. R evaluates its new individuals, or those on which the device gives up.
evaluate_in_r <- function(search, job) {
  settings <- job$settings
  generation <- cpp_evolution_breed(search)
  count <- length(generation$is_new)
  offspring <- with_attributes(generation$offspring, dim = c(count, settings$genes))
  if (job$evaluation == "vectorized") {
    return(cpp_evolution_accept(search, vectorized_fitness(job, offspring)))
  }
  stream <- if (settings$draws) {
    new_stream(settings$seed, generation$number, settings$first_run * (count / settings$runs))
  }
  due <- base::which(fetch(generation$is_new))
  values <- numeric(count)
  result <- if (job$evaluation == "compiled") fitness_on_device(job, offspring, stream)
  if (!is.null(result$values)) {
    values <- as.double(result$values)
    due <- intersect(due, result$failed)
  }
  values[due] <- host_fitness(in_turn(job$kept$in_r, stream, due), rows_of(offspring, due))
  if (!is.null(result)) {
    job$kept$gave_up <- length(due) > 0
    if (job$kept$gave_up && is.null(job$kept$counted)) {
      job$kept$counted <- TRUE
      count_repeats(job$fitness, result$reason %else% result$reasons)
    }
  }
  cpp_evolution_accept(search, values)
}

# Runs optim() from the best genome of each of `runs`, and keeps its result if that is fitter.
polish <- function(search, job, runs) {
  settings <- job$settings
  bounded <- is.element(settings$optim$method, c("L-BFGS-B", "Brent"))
  objective <- function(x) {
    if (any(x < settings$lower | x > settings$upper)) {
      return(-Inf)
    }
    x <- base::matrix(x, 1)
    if (settings$vectorized) {
      as.double(vectorized_fitness(job, gpuMatrix(x)))
    } else {
      host_fitness(job$kept$in_r, x)
    }
  }
  # Download the arguments now, or the tryCatch() below would hide a failed download.
  if (!settings$vectorized) force(job$kept$in_r)
  best <- best_of_runs(search, settings)
  for (run in runs) {
    # optim() fails on a fitness that is not finite. The search allows those, so it goes on.
    found <- tryCatch(simpleError = function(error) NULL, stats::optim(
      unname(best$solution[run, ]), objective,
      method = settings$optim$method, control = settings$optim$control,
      lower = if (bounded) settings$lower else -Inf, upper = if (bounded) settings$upper else Inf
    ))
    if (isTRUE(found$value > best$fitnessValue[run])) {
      cpp_evolution_improve(search, run, found$par, found$value)
    }
  }
}

# A function to call after each batch of generations.
watcher <- function(search, job) {
  monitor <- job$settings$monitor
  seen <- 0
  bar <- NULL
  started <- proc.time()[[3]]
  function(generation, last) {
    if (job$settings$keepBest) {
      job$kept$solutions[[generation]] <- best_of_runs(search, job$settings)$solution
    }
    if (is.function(monitor)) {
      monitor(search_result(search, job))
    } else if (monitor) {
      leader <- base::which.max(best_of_runs(search, job$settings)$fitnessValue)
      trace <- trace_of(search, leader, seen + 1)
      numbers <- seen + seq_len(nrow(trace))
      writeLines(sprintf("iter = %d | mean = %g | best = %g", numbers, trace[, 2], trace[, 1]))
    } else if (interactive() && proc.time()[[3]] - started > 2) {
      bar <<- bar %else% utils::txtProgressBar(0, job$settings$maxiter, style = 3, file = stderr())
      utils::setTxtProgressBar(bar, generation)
      if (last) close(bar)
    }
    seen <<- generation
  }
}
