#' Genetic algorithms and differential evolution on the device
#'
#' Both maximise `fitness`, and take the arguments of `GA::ga()` and `GA::de()`. The population
#' stays on the device, where selection, crossover, mutation, evaluation, statistics and the
#' stopping test all run.
#'
#' `fitness` is an ordinary R function of one genome. It is compiled if it can be (see
#' [gpufuse-compiled]); otherwise R evaluates it, after a message that says why. A fitness of `NA`
#' or `NaN` ranks last. A child that is a copy of its parent keeps its parent's fitness, even if
#' `fitness` draws random numbers. Where the device gives up on a genome, R evaluates that one.
#'
#' A search that takes over two seconds shows a progress bar in an interactive session. An
#' interrupt returns the best found so far.
#'
#' @section Operators:
#' The first of each list is the default.
#'
#' | `type` | `crossover` | `mutation` |
#' |---|---|---|
#' | `"real-valued"` | blend-line, blend, sbx, uniform, one-point | uniform, gaussian, polynomial |
#' | `"binary"` | uniform, one-point | flip |
#' | `"permutation"` | order, pmx | inversion, swap |
#'
#' `"blend"` is BLX-0.5. `"blend-line"` puts half of the children on the line through their parents,
#' which follows narrow valleys far better. `"flip"` changes one bit or, less often, several.
#'
#' `selection` is `"tournament"` (the best of three), `"rank"` (linear ranking), `"roulette"` (in
#' proportion to the fitness above the worst) or `"crowding"`. Under crowding each individual mates
#' at random, a child that equals a parent is mutated, and the child takes the individual's place
#' unless it is worse, so `elitism` has no effect. Crowding keeps variety, and is the default for
#' binary genomes. The others default to the tournament. `gpu_de()` is DE/rand/1/bin.
#'
#' @param type `"binary"`, `"real-valued"` or `"permutation"`.
#' @param fitness A function of a numeric vector that returns one number.
#' @param ... Further arguments of `fitness`.
#' @param lower,upper Finite bounds on each gene. For a permutation, its least and greatest value;
#'   it may have up to 32,767.
#' @param nBits The length of a binary genome.
#' @param selection,crossover,mutation The names of operators.
#' @param popSize The number of individuals in a run.
#' @param pcrossover The chance that a child has two parents. In `gpu_de()`, the chance that a gene
#'   comes from the mutant; `NA` draws a low or a high one for each trial.
#' @param pmutation The chance that a child is mutated.
#' @param stepsize The weight of the difference, from 0 to 2; `NA` draws it for each trial.
#' @param elitism How many of each island's best survive unchanged. More than 1 costs a sort in each
#'   generation.
#' @param maxiter The most generations.
#' @param run A run ends after this many generations with no gain in its best fitness.
#' @param maxFitness A run ends on reaching this fitness.
#' @param names The names of the genes, for the result.
#' @param suggestions Genomes for the first generation, as the rows of a matrix.
#' @param optim Whether to polish each run's best real genome with [stats::optim()], on the host.
#' @param optimArgs A list: its `method` and `control`, and `poptim`, the share of generations that
#'   are polished besides the last.
#' @param monitor `TRUE` to print each generation's mean and best fitness, or a function to call
#'   with the result so far after each generation.
#' @param seed A seed for this call alone. Without one, [set.seed()] applies. The same seed on the
#'   same device gives the same result.
#' @param runs The number of independent repeats, all made at once.
#' @param islands The number of equal parts into which `popSize` is divided. They evolve apart,
#'   except that each sends migrants to the next.
#' @param migrationRate,migrationInterval The share of an island that migrants replace, and the
#'   generations between migrations.
#' @param vectorized If `TRUE`, `fitness` gets a [gpuMatrix()] with a row for each individual, and
#'   returns a value for each.
#' @param keepBest Whether to keep the best genome after each generation, in `@bestSol`. It costs a
#'   wait for the device in each.
#' @param parallel If `TRUE`, the `runs` are divided among the workers of the current
#'   [future::plan()]. See `vignette("large-data", "gpufuse")`.
#' @returns A [gpu_ga-class] object.
#' @examplesIf gpu_device()$backend != "none"
#' rastrigin <- function(x) -(10 * length(x) + sum(x^2 - 10 * cos(2 * pi * x)))
#' result <- gpu_ga("real-valued", rastrigin, lower = rep(-5, 4), upper = rep(5, 4), popSize = 1000)
#' summary(result)
#' plot(result)
#' \donttest{
#' gpu_de(rastrigin, lower = rep(-5, 4), upper = rep(5, 4), maxiter = 500)@solution
#' }
#' @export
gpu_ga <- function(type = c("binary", "real-valued", "permutation"), fitness, ..., lower, upper,
                   nBits, selection = NULL, crossover = NULL, mutation = NULL,
                   popSize = 50, pcrossover = 0.8, pmutation = 0.1, elitism = 1, maxiter = 100,
                   run = maxiter, maxFitness = Inf, names = NULL, suggestions = NULL,
                   optim = FALSE, optimArgs = list(), monitor = FALSE, seed = NULL, runs = 1,
                   islands = 1, migrationRate = 0.1, migrationInterval = 10, vectorized = FALSE,
                   keepBest = FALSE, parallel = FALSE) {
  type <- if (missing(type)) type[1] else check_genome_type(type)
  genome <- genomes[[type]]
  rules <- list(
    selection = check_operator(selection %else% genome$selection, selections, "selection"),
    crossover = check_operator(crossover, genome$crossover, "crossover"),
    mutation = check_operator(mutation, genome$mutation, "mutation"),
    pcrossover = check_share(pcrossover, "pcrossover"),
    pmutation = check_share(pmutation, "pmutation"),
    elites = check_sizes(elitism, "elitism"), differential = FALSE, stepsize = NA_real_
  )
  space <- search_space(
    type, if (!missing(lower)) lower, if (!missing(upper)) upper, if (!missing(nBits)) nBits
  )
  evolve(c(rules, space), fitness, list(...), environment(), match.call())
}

#' @rdname gpu_ga
#' @export
gpu_de <- function(fitness, lower, upper, ..., popSize = 10 * length(lower), stepsize = NA,
                   pcrossover = NA, maxiter = 100, run = maxiter, maxFitness = Inf, names = NULL,
                   suggestions = NULL, optim = FALSE, optimArgs = list(), monitor = FALSE,
                   seed = NULL, runs = 1, islands = 1, migrationRate = 0.1, migrationInterval = 10,
                   vectorized = FALSE, keepBest = FALSE, parallel = FALSE) {
  drawn_or <- function(x, ...) if (is_missing_number(x)) NA_real_ else check_share(x, ...)
  # Differential evolution needs only the selection, to choose migrants. The kernel wants all named.
  rules <- list(
    selection = "tournament", crossover = "uniform", mutation = "uniform", pmutation = 0,
    elites = 0, differential = TRUE, pcrossover = drawn_or(pcrossover, "pcrossover"),
    stepsize = drawn_or(stepsize, "stepsize", most = 2)
  )
  space <- search_space("real-valued", if (!missing(lower)) lower, if (!missing(upper)) upper)
  evolve(c(rules, space), fitness, list(...), environment(), match.call())
}

selections <- c("tournament", "rank", "roulette", "crowding")

# `file` is in inst/kernels/evolve. The first operators are the defaults.
genomes <- list(
  "binary" = list(
    file = "binary", crossover = c("uniform", "one-point"), mutation = "flip",
    selection = "crowding"
  ),
  "real-valued" = list(
    file = "real", crossover = c("blend-line", "blend", "sbx", "uniform", "one-point"),
    mutation = c("uniform", "gaussian", "polynomial")
  ),
  "permutation" = list(
    file = "permutation", crossover = c("order", "pmx"), mutation = c("inversion", "swap")
  )
)
