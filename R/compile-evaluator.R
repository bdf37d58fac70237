#' A fitness function for whole populations
#'
#' Makes a function that evaluates `fitness` for each row of a matrix, for optimisers of your own.
#' The kernel is compiled once and the data in `...` are copied to the device once. [gpu_ga()] is
#' much faster than a loop round this, because its populations never leave the device.
#'
#' @inheritParams gpu_ga
#' @returns A function of a population: a matrix or data frame with a row for each individual. It
#'   returns their fitness, on the device if the population is. It can be saved or sent to a worker.
#' @examples
#' target <- c(1, 2, 3)
#' evaluate <- gpu_evaluator(function(x, target) -sum((x - target)^2), target = target)
#' evaluate(matrix(runif(15), 5))
#' @export
gpu_evaluator <- function(fitness, ..., vectorized = FALSE) {
  check_fitness(fitness)
  arguments <- lapply(decoded_within(list(...)), keep_on_device)
  new_evaluator(fitness, arguments, check_flag(vectorized, "vectorized"))
}

# The closure holds the data once, and names `fitness`, so that the future package finds the
# globals which that uses.
new_evaluator <- function(fitness, arguments, vectorized) {
  list(fitness, arguments, vectorized)
  mark_as_entry(environment())
  function(population) {
    # In a copy from a file or from another process, the data start on the host.
    arguments <<- lapply(arguments, keep_on_device)
    evaluate_population(population, list(fitness = fitness, arguments = arguments), vectorized)
  }
}

keep_on_device <- function(x) {
  if (is_gpu(x)) {
    return(cpp_array(x, gpu_type(x) == "float"))
  }
  if (is.numeric(x) && !is.object(x) && length(x) > 1) cpp_array(x, FALSE) else x
}

evaluate_population <- function(population, job, vectorized) {
  resident <- is_gpu(population)
  population <- check_data(population, "population")
  if (!is.matrix(population)) population <- t(population)
  if (vectorized) {
    values <- vectorized_fitness(job, as.gpuMatrix(population))
    return(if (resident) as.gpuVector(values, "double") else as.double(values))
  }
  # The population's size says nothing of the cost: a few genomes may each read a million numbers.
  work <- if (length(population) > 0) Inf else 0
  in_r <- function(genomes) host_fitness(bind_on_host(job), fetch(genomes))
  route(list(population), host = in_r(population), work = work, wrap = resident, device = {
    result <- cpp_apply_function(
      job$fitness, population, nrow(population), TRUE, colnames(population), integer(),
      job$arguments
    )
    if (is.null(result$reason) && length(result$values) != nrow(population)) {
      result <- list(reason = "its result is not a single number", item = 1)
    }
    if (!is.null(result$reason)) {
      if (!is.null(result$item)) suppressWarnings(in_r(population[result$item, , drop = FALSE]))
      announce_host_route(job$fitness, result$reason)
      decline(result$reason)
    }
    if (resident) cpp_convert(result$values, "double") else as.double(result$values)
  })
}

# `job` lists the `fitness` and its `arguments`.
bind_fitness <- function(job) {
  do.call(function(...) function(x) job$fitness(x, ...), job$arguments, quote = TRUE)
}

bind_on_host <- function(job) {
  job$arguments <- fetch_all(job$arguments)
  bind_fitness(job)
}

blaming_fitness <- function(expr, where = function() "") {
  withCallingHandlers(expr, error = function(error) {
    abort("fitness", "`fitness` failed: ", conditionMessage(error), where(), call = NULL)
  })
}

host_fitness <- function(fitness, genomes) {
  force(fitness)
  values <- vector("list", nrow(genomes))
  i <- 0
  where <- function() {
    shown <- utils::head(signif(genomes[i, ], 7), 12)
    paste0("\nThe genome was ", toString(shown), if (ncol(genomes) > 12) " ..." else ".")
  }
  blaming_fitness(for (i in seq_along(values)) values[i] <- list(fitness(genomes[i, ])), where)
  for (i in seq_along(values)) check_fitness_values(values[[i]], 1, where)
  vapply(values, as.double, 0)
}

vectorized_fitness <- function(job, genomes) {
  values <- blaming_fitness(bind_fitness(job)(genomes))
  check_fitness_values(values, nrow(genomes))
  if (is_gpu(values)) values else as.double(values)
}

check_fitness_values <- function(values, count, where = function() "") {
  if (!(is.numeric(values) || is.logical(values)) || length(values) != count) {
    wanted <- if (count == 1) "one number" else paste(count, "numbers")
    abort(
      "fitness", "`fitness` must return ", wanted, ", not ", describe_value(values), ".", where()
    )
  }
}
