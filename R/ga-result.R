#' The result of an evolution
#'
#' What [gpu_ga()] and [gpu_de()] return. The slots have the names that the GA package gives them.
#' With several `runs` they describe the best run, except for `@runs`.
#'
#' @slot solution,fitnessValue The best genome that was found, as a matrix of one row, and its
#'   fitness.
#' @slot summary A matrix with a row for each generation: the `max`, `mean`, `q3`, `median`, `q1`
#'   and `min` of the fitness, without missing values. Above 1,024 individuals the quartiles come
#'   from that many, evenly spaced.
#' @slot population,fitness The last generation and its fitness, as device arrays.
#' @slot bestSol With `keepBest`, a list of the `solution` after each generation.
#' @slot iter The number of generations.
#' @slot runs A list of every run's `fitnessValue`, `solution` (a row each) and `iter`.
#' @slot evaluation `"compiled"`, `"vectorized"` or `"host"`.
#' @slot call,type,lower,upper,nBits,names,popSize,run,maxiter,suggestions The arguments.
#' @slot elitism,pcrossover,pmutation,stepsize,optim,islands More of the arguments.
#' @param x,object A result.
#' @param ... Passed on to [graphics::matplot()], which shows the best and the mean fitness.
#' @examplesIf gpu_device()$backend != "none"
#' result <- gpu_ga("real-valued", function(x) -sum((x - 1)^2), lower = c(-5, -5), upper = c(5, 5))
#' result@solution
#' summary(result)
#' plot(result)
#' @name gpu_ga-class
#' @aliases show,gpu_ga-method
#' @importFrom methods setClass setMethod show
NULL

result_slots <- c(
  "call", "type", "lower", "upper", "nBits", "names", "popSize", "iter", "run", "maxiter",
  "suggestions", "population", "elitism", "pcrossover", "pmutation", "stepsize", "optim", "fitness",
  "summary", "fitnessValue", "solution", "bestSol", "runs", "islands", "evaluation"
)

# The class is defined on first use, since an S4 class in the namespace would slow every library().
result_class <- local({
  prototype <- NULL
  function() {
    if (is.null(prototype)) {
      # A slot called `names` must be declared as character.
      slots <- stats::setNames(
        base::ifelse(result_slots == "names", "character", "ANY"), result_slots
      )
      prototype <<- setClass("gpu_ga", slots = slots, where = s4_home)()
      setMethod("show", "gpu_ga", function(object) print.gpu_ga(object), where = s4_home)
    }
    prototype
  }
})

best_of_runs <- function(search, settings) {
  best <- cpp_evolution_best(search)
  attributes(best$solution) <- list(
    dim = c(settings$runs, settings$genes), dimnames = list(NULL, settings$names)
  )
  best
}

trace_of <- function(search, run, first = 1) {
  statistics <- c("max", "mean", "q3", "median", "q1", "min")
  base::matrix(
    cpp_evolution_trace(search, run, first), ncol = 6, byrow = TRUE,
    dimnames = list(NULL, statistics)
  )
}

search_result <- function(search, job) {
  settings <- job$settings
  runs <- best_of_runs(search, settings)
  run <- base::which.max(runs$fitnessValue)
  population <- cpp_evolution_population(search, run)
  row_of_run <- function(solutions) solutions[run, , drop = FALSE]
  result <- result_class()
  attributes(result) <- list(
    call = job$call, type = settings$type, lower = settings[["lower"]] %else% NA,
    upper = settings[["upper"]] %else% NA,
    nBits = if (settings$genome == "binary") settings$genes else NA,
    popSize = settings$popSize, iter = runs$iter[run], run = settings[["run"]],
    maxiter = settings$maxiter,
    suggestions = settings$suggestions %else% base::matrix(0, 0, settings$genes),
    population = with_attributes(population, dim = c(settings$popSize, settings$genes)),
    elitism = settings$elites, pcrossover = settings$pcrossover, pmutation = settings$pmutation,
    stepsize = settings$stepsize, optim = !is.null(settings$optim),
    fitness = cpp_evolution_fitness(search, run), summary = trace_of(search, run),
    fitnessValue = runs$fitnessValue[run], solution = row_of_run(runs$solution),
    bestSol = lapply(utils::head(job$kept$solutions, runs$iter[run]), row_of_run),
    runs = runs, islands = settings$islands, evaluation = job$evaluation, class = class(result)
  )
  methods::`slot<-`(asS4(result), "names", FALSE, settings$names)
}

#' @rdname gpu_ga-class
#' @export
print.gpu_ga <- function(x, ...) {
  runs <- length(x@runs$iter)
  cat(
    "<gpu_ga: ", x@type, ", ", x@iter, " generations of ", format(x@popSize, scientific = FALSE),
    if (runs > 1) paste(", the best of", runs, "runs"), ">\n",
    "Fitness ", format(x@fitnessValue), " at\n",
    sep = ""
  )
  print(x@solution[1, ], ...)
  invisible(x)
}

#' @rdname gpu_ga-class
#' @export
summary.gpu_ga <- function(object, ...) {
  fields <- c(
    "type", "popSize", "maxiter", "elitism", "pcrossover", "pmutation", "islands", "evaluation",
    "iter"
  )
  structure(
    c(attributes(object)[fields], list(
      fitness = object@fitnessValue, solution = object@solution, runs = object@runs$fitnessValue
    )),
    class = "summary.gpu_ga"
  )
}

#' @export
print.summary.gpu_ga <- function(x, ...) {
  report <- c(
    "Genome" = x$type, "Population" = format(x$popSize, scientific = FALSE),
    "Islands" = if (x$islands > 1) x$islands, "Elitism" = x$elitism,
    "Crossover chance" = if (is.na(x$pcrossover)) "drawn" else x$pcrossover,
    "Mutation chance" = x$pmutation, "Evaluation" = x$evaluation,
    "Generations" = sprintf("%d of %.0f", x$iter, x$maxiter), "Best fitness" = format(x$fitness)
  )
  writeLines(paste0(format(names(report)), "  ", report))
  if (length(x$runs) > 1) {
    cat("\nBest fitness of ", length(x$runs), " runs:\n", sep = "")
    print(summary(x$runs), ...)
  }
  cat("\nSolution:\n")
  print(x$solution[1, ], ...)
  invisible(x)
}

#' @rdname gpu_ga-class
#' @export
plot.gpu_ga <- function(x, ...) {
  shown <- x@summary[, c("max", "mean"), drop = FALSE]
  style <- utils::modifyList(
    list(
      type = "l", lty = 1:2, lwd = 2, col = c("#1b7837", "#2166ac"), xlab = "Generation",
      ylab = "Fitness", ylim = if (!any(is.finite(shown))) c(0, 1)
    ),
    list(...)
  )
  do.call(graphics::matplot, c(list(seq_len(x@iter), shown), style))
  graphics::legend(
    "bottomright", c("Best", "Mean"), lty = style$lty, lwd = style$lwd, col = style$col, bty = "n"
  )
  invisible(x@summary)
}
