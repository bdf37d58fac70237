# The runs of an evolution, divided among the workers of the current plan of the future package.

# GA::ga() also takes a number of cores, a kind of cluster or a cluster for `parallel`.
can_spread <- function(settings, parallel) {
  wanted <- !is.null(parallel) && !isFALSE(parallel)
  wanted && settings$runs > 1 && isFALSE(settings$monitor) &&
    length(settings$hooks) == 0 && requireNamespace("future", quietly = TRUE) &&
    !inherits(future::plan(), "sequential")
}

spread_runs <- function(job) {
  shares <- divide_runs(job, future::nbrOfWorkers())
  needs <- needs_of(Filter(is.function, c(job[c("fitness", "constraints")], job$arguments)))
  results <- vector("list", length(shares))
  lost <- function() base::which(!vapply(results, isS4, NA))
  ask_workers <- function(chosen) {
    futures <- lapply(shares[chosen], start_share, needs)
    for (i in seq_along(chosen)) results[[chosen[i]]] <<- await_share(futures[[i]])
  }

  why <- tryCatch(interrupt = function(condition) "the search was interrupted", {
    ask_workers(seq_along(shares))
    if (length(lost()) > 0) {
      reason <- results[[lost()[1]]]
      message("The runs of ", length(lost()), " of ", length(shares), " workers are made again: ",
              reason)
      if (cpp_device_id() == 0) {
        ask_workers(lost())
      } else {
        for (i in lost()) results[[i]] <- search_share(shares[[i]])
      }
    }
    unlist(results[lost()])[1]
  })
  finished <- Filter(isS4, results)
  if (length(finished) == 0) abort("worker", "no run was finished.\n", why)
  result <- merge_shares(finished, job$call)
  if (length(lost()) > 0) {
    warn(
      "this is the best of ", length(result@runs$iter), " of ", job$settings$runs, " runs: ", why
    )
  }
  result
}

# One job of consecutive runs for each worker, because a device is fastest with many runs at once.
divide_runs <- function(job, workers) {
  runs <- job$settings$runs
  count <- min(workers, runs)
  edges <- (0:count * runs) %/% count
  job$call <- NULL
  job$is_share <- TRUE
  job$options <- options("gpufuse.fallback", "gpufuse.max_steps", "gpufuse.min_length")
  lapply(seq_len(count), function(i) {
    job$settings <- changed_settings(
      job$settings, first_run = edges[i], runs = edges[i + 1] - edges[i]
    )
    job
  })
}

# The globals and packages that `functions` use.
needs_of <- function(functions) {
  closures <- Filter(function(f) !is.primitive(f), functions)
  found <- lapply(closures, function(f) future::getGlobalsAndPackages(f, envir = environment(f)))
  globals <- do.call(c, unname(lapply(found, function(each) as.list(unclass(each$globals)))))
  list(
    globals = globals[!duplicated(names(globals))],
    packages = c("gpufuse", unlist(lapply(found, `[[`, "packages")))
  )
}

# A future, or the reason why none could start.
start_share <- function(share, needs) {
  globals <- c(needs$globals, list(.gpufuse_search = search_share, .gpufuse_share = share))
  tryCatch(FutureError = conditionMessage, future::future(
    quote(.gpufuse_search(.gpufuse_share)),
    substitute = FALSE, envir = globalenv(), globals = globals, packages = needs$packages,
    seed = NULL
  ))
}

# A result, or the reason why the worker gave none. An error of the fitness is raised.
await_share <- function(future) {
  if (is.character(future)) {
    return(future)
  }
  reason <- function(error) conditionMessage(error)
  tryCatch(future::value(future), FutureError = reason, gpufuse_error_device = reason)
}

search_share <- function(share) {
  before <- options(share$options)
  on.exit(options(before))
  # The fitness may draw random numbers, which must also follow from the caller's seed.
  local_seed(floor(share$settings$seed[1] * 2^31 + share$settings$first_run) %% (2^31 - 1))
  search_here(share)
}

merge_shares <- function(results, call) {
  slot_of_each <- function(name) lapply(results, attr, name, exact = TRUE)
  best <- results[[best_run(unlist(slot_of_each("score")))]]
  attr(best, "score") <- NULL
  attr(best, "call") <- call
  joined <- function(...) if (is.matrix(..1)) rbind(...) else c(...)
  attr(best, "runs") <- do.call(Map, c(joined, slot_of_each("runs")))
  if (is.element("host", slot_of_each("evaluation"))) attr(best, "evaluation") <- "host"
  best
}
