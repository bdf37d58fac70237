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
  twin <- twin_of(job$fitness, job$arguments)
  in_r <- function(rows) {
    host_fitness(in_turn(bind_on_host(twin), twin$stream, rows), rows_of(population, rows))
  }
  route(list(population), host = in_r(seq_len(nrow(population))), work = work, wrap = resident, {
    result <- fitness_on_device(job, population, twin$stream)
    if (!is.null(result$reason)) {
      if (!is.null(result$item)) suppressWarnings(in_r(result$item))
      announce_host_route(job$fitness, result$reason)
      decline(result$reason)
    }
    for (i in result$warned) in_r(i)
    values <- if (resident) cpp_convert(result$values, "double") else as.double(result$values)
    if (!is.null(result$failed)) {
      repeated <- in_r(result$failed)
      count_repeats(job$fitness, result$reasons)
      values[result$failed] <- repeated
    }
    values
  })
}

# `job` lists the `fitness` and its `arguments`. The result is that of cpp_apply_function().
fitness_on_device <- function(job, genomes, stream, width = 1) {
  result <- cpp_apply_function(
    job$fitness, genomes, nrow(genomes), TRUE, colnames(genomes), integer(), job$arguments, stream,
    FALSE
  )
  if (is.null(result$reason) && !isTRUE(result$width == width)) {
    return(list(reason = "its result is not a single number", item = 1))
  }
  result
}

# Rows as a plain matrix. Selecting them on the device pays only where that saves a large download.
rows_of <- function(x, rows) {
  few <- length(x) > 1e6 && length(rows) < nrow(x) / 4
  if (few) fetch(x[rows, , drop = FALSE]) else fetch(x)[rows, , drop = FALSE]
}

with_arguments <- function(f, arguments) {
  force(f)
  do.call(function(...) function(x) f(x, ...), as.list(arguments), quote = TRUE)
}

bind_on_host <- function(twin) with_arguments(twin$f, fetch_all(twin$arguments))

blaming_fitness <- function(expr, where = function() "") {
  frame <- sys.nframe()
  withCallingHandlers(expr, error = function(error) {
    # A search's own checks have already named the function at fault.
    kind <- sub("gpufuse_error_", "", class(error)[1], fixed = TRUE)
    if (is.element(kind, c("fitness", "constraints"))) {
      abort(kind, conditionMessage(error), where(), call = user_call(frame))
    }
    cause <- conditionMessage(error)
    abort("fitness", "`fitness` failed: ", cause, where(), call = user_call(frame))
  })
}

host_fitness <- function(fitness, genomes, width = 1) {
  force(fitness)
  values <- vector("list", nrow(genomes))
  i <- 0
  where <- function() {
    shown <- utils::head(signif(genomes[i, ], 7), 12)
    paste0("\nThe genome was ", toString(shown), if (ncol(genomes) > 12) " ..." else ".")
  }
  blaming_fitness(for (i in seq_along(values)) values[i] <- list(fitness(genomes[i, ])), where)
  for (i in seq_along(values)) check_fitness_values(values[[i]], width, where)
  vapply(values, as.double, numeric(width))
}

vectorized_fitness <- function(job, genomes, count = nrow(genomes)) {
  values <- blaming_fitness(with_arguments(job$fitness, job$arguments)(genomes))
  check_fitness_values(values, count)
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
