# Steps of a genetic algorithm that the user wrote in R. They take and return what the GA package's
# help pages say. `settings$hooks` has them, named by their arguments.

# With any of these the kernels only select, and R does the rest.
varies_in_r <- function(hooks) !is.null(c(hooks$selection, hooks$crossover, hooks$mutation))

for_kernels <- function(settings) {
  if (!varies_in_r(settings$hooks)) {
    return(settings)
  }
  changed_settings(settings, pcrossover = 0, pmutation = 0)
}

breeds_in_r <- function(settings, done) {
  hooks <- settings$hooks
  makes_children <- if (done == 0) !is.null(hooks$population) else varies_in_r(hooks)
  makes_children || settings$updatePop || !is.null(hooks$postFitness)
}

call_hook <- function(name, job, ...) {
  frame <- sys.nframe()
  withCallingHandlers(job$settings$hooks[[name]](...), error = function(error) {
    abort("operator", "`", name, "` failed: ", conditionMessage(error), call = user_call(frame))
  })
}

set_pmutation <- function(search, job) {
  chance <- call_hook("pmutation", job, search_result(search, job))
  job$kept$pmutation <- check_share(chance, "pmutation")
  if (!varies_in_r(job$settings$hooks)) cpp_search_set_pmutation(search, job$kept$pmutation)
}

# Genomes from an operator. As in GA, real ones may leave the bounds.
checked_genomes <- function(genomes, count, name, settings) {
  genomes <- fetch(genomes)
  if (is.data.frame(genomes)) genomes <- as.matrix(genomes)
  if (!(is.numeric(genomes) || is.logical(genomes)) || length(genomes) != count * settings$genes ||
        (count > 1 && NROW(genomes) != count)) {
    abort(
      "operator", "`", name, "` must give ", count, " x ", settings$genes, " numbers, not ",
      if (is.matrix(genomes)) format_shape(genomes) else describe_value(genomes), "."
    )
  }
  genomes <- base::matrix(as.double(genomes), count)
  if (!all(are_genomes(genomes, settings, bounded = FALSE))) {
    wanted <- if (settings$genome == "real") "finite" else genome_kinds[[settings$genome]]
    abort("operator", "`", name, "` gave a genome that is not ", wanted, ".")
  }
  genomes
}

# `object` with other individuals, as plain values.
holding <- function(object, genomes, fitness) {
  attr(object, "population") <- genomes
  attr(object, "fitness") <- fitness
  attr(object, "popSize") <- nrow(genomes)
  object
}

# A fitness for `updatePop`, which adds the genome that it returns to `kept$updates`.
noting_updates <- function(fitness, kept) {
  force(fitness)
  function(x, ...) {
    value <- fitness(x, ...)
    kept$updates[[length(kept$updates) + 1]] <- attributes(value)[1][[1]] %else% x
    value
  }
}

# Makes generation `number` with the user's functions. All its individuals are evaluated.
generation_by_script <- function(search, job, number) {
  settings <- job$settings
  asked <- ask(search, job, with_inherited = TRUE)
  genomes <- with_whole_genes(fetch(asked$genomes), settings)
  running <- base::which(cpp_search_state(search)$running)
  rows_of_run <- function(run) (run - 1) * settings$popSize + seq_len(settings$popSize)
  objects <- list()
  for (run in running) {
    rows <- rows_of_run(run)
    objects[[run]] <- if (number > 1) search_result(search, job, run = run) else new_result(job)
    if (number == 1 && !is.null(settings$hooks$population)) {
      genomes[rows, ] <- first_generation(objects[[run]], job)
    } else if (number > 1 && varies_in_r(settings$hooks)) {
      selected <- holding(objects[[run]], genomes[rows, , drop = FALSE], asked$inherited[rows])
      genomes[rows, ] <- bred_in_r(objects[[run]], selected, job)
    }
  }
  due <- unlist(lapply(running, rows_of_run))
  job$kept$updates <- list()
  scores <- as.double(noting_draws(job, score_genomes(job, genomes, asked$stream, due)))
  for (k in seq_along(job$kept$updates)) {
    genomes[due[k], ] <- checked_genomes(job$kept$updates[[k]], 1, "updatePop", settings)
  }
  for (run in running[!is.null(settings$hooks$postFitness)]) {
    rows <- rows_of_run(run)
    attr(objects[[run]], "iter") <- as.integer(number)
    revised <- after_fitness(objects[[run]], genomes[rows, , drop = FALSE], scores[rows], job)
    genomes[rows, ] <- revised$genomes
    scores[rows] <- revised$scores
  }
  cpp_search_replace_children(search, for_storage(genomes, settings))
  cpp_search_tell(search, scores)
}

first_generation <- function(object, job) {
  settings <- job$settings
  genomes <- call_hook("population", job, object)
  genomes <- checked_genomes(genomes, settings$popSize, "population", settings)
  genomes[seq_len(NROW(settings$suggestions)), ] <- settings$suggestions %else% 0
  genomes
}

after_fitness <- function(object, genomes, scores, job) {
  settings <- job$settings
  shown <- holding(object, with_whole_genes(genomes, settings), fitness_of(scores, settings))
  # GA passes on the fitness's arguments.
  more <- if (length(formals(settings$hooks$postFitness)) > 1) job$arguments
  hook <- function(...) call_hook("postFitness", job, shown, ...)
  revised <- do.call(hook, as.list(more), quote = TRUE)
  fitness <- fetch(attr(revised, "fitness", exact = TRUE))
  if (!inherits(revised, "gpu_ga") || !is.numeric(fitness) || length(fitness) != length(scores)) {
    abort("operator", "`postFitness` must return its object, with a fitness for each individual.")
  }
  stays_infeasible <- is.na(fitness) & scores < settings$least_feasible
  list(
    genomes = checked_genomes(attr(revised, "population"), length(scores), "postFitness", settings),
    scores = base::ifelse(stays_infeasible, scores, scores_of(fitness, settings))
  )
}

# A run's children. `selected` holds what the kernel chose for each island: its elites and migrants,
# which stay, and then parents.
bred_in_r <- function(object, selected, job) {
  settings <- job$settings
  size <- settings$popSize / settings$islands
  migrates <- attr(object, "iter") %% settings$migrationInterval == 0
  stays <- seq_len(size) <= settings$elites + migrates * settings$migrants
  island_of <- function(whole, rows) {
    genomes <- fetch(attr(whole, "population"))[rows, , drop = FALSE]
    holding(whole, genomes, fetch(attr(whole, "fitness"))[rows])
  }
  attr(selected, "fitness") <- fitness_of(attr(selected, "fitness"), settings)
  children <- attr(selected, "population")
  for (first in seq(0, settings$popSize - 1, by = size)) {
    rows <- first + seq_len(size)
    parents <- island_of(selected, rows)
    if (!is.null(settings$hooks$selection)) parents <- selected_in_r(island_of(object, rows), job)
    children[rows[!stays], ] <- mutated(crossed(parents, job), job)[!stays, ]
  }
  children
}

selected_in_r <- function(island, job) {
  size <- attr(island, "popSize")
  chosen <- call_hook("selection", job, island)
  if (!is.list(chosen)) abort("operator", "`selection` must return a list with a `population`.")
  genomes <- checked_genomes(chosen$population, size, "selection", job$settings)
  # They may come in order, and the places of the elites are dropped.
  shuffled <- sample.int(size)
  holding(island, genomes[shuffled, , drop = FALSE], as.double(chosen$fitness)[shuffled])
}

# The built-in crossover of `genomes` with `mates`, or else their mutation.
varied <- function(island, job, genomes, mates = NULL) {
  settings <- changed_settings(job$settings, seed = draw_seed())
  children <- cpp_search_vary(
    settings, for_storage(genomes, settings), for_storage(mates, settings),
    attr(island, "iter") / settings$maxiter
  )
  base::matrix(as.double(children), ncol = settings$genes)
}

crossed <- function(island, job) {
  settings <- job$settings
  genomes <- attr(island, "population")
  fitness <- attr(island, "fitness")
  pairs <- base::matrix(seq_len(nrow(genomes) %/% 2 * 2), 2)
  pairs <- pairs[, stats::runif(ncol(pairs)) < settings$pcrossover, drop = FALSE]
  if (is.null(settings$hooks$crossover)) {
    mates <- genomes[pairs[2:1, ], , drop = FALSE]
    genomes[pairs, ] <- varied(island, job, genomes[pairs, , drop = FALSE], mates)
  } else {
    for (k in seq_len(ncol(pairs))) {
      made <- call_hook("crossover", job, island, pairs[, k])
      if (!is.list(made)) abort("operator", "`crossover` must return a list with `children`.")
      genomes[pairs[, k], ] <- checked_genomes(made$children, 2, "crossover", settings)
    }
  }
  fitness[pairs] <- NA
  holding(island, genomes, fitness)
}

mutated <- function(island, job) {
  settings <- job$settings
  genomes <- attr(island, "population")
  rows <- base::which(stats::runif(nrow(genomes)) < (job$kept$pmutation %else% settings$pmutation))
  if (is.null(settings$hooks$mutation)) {
    genomes[rows, ] <- varied(island, job, genomes[rows, , drop = FALSE])
  } else {
    for (i in rows) {
      mutant <- call_hook("mutation", job, island, i)
      genomes[i, ] <- checked_genomes(mutant, 1, "mutation", settings)
    }
  }
  genomes
}
