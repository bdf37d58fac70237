# The operators of a genetic algorithm, and the checks of the arguments that choose them.

selections <- c("tournament", "rank", "nonlinear-rank", "roulette", "crowding")

# `file` is in inst/kernels/evolve. The first operators are the defaults.
genomes <- list(
  "binary" = list(file = "binary", crossover = c("uniform", "one-point"), mutation = "flip"),
  "real-valued" = list(
    file = "real",
    crossover = c(
      "blend-line", "blend", "sbx", "uniform", "one-point", "arithmetic", "local-arithmetic",
      "laplace"
    ),
    mutation = c("uniform", "gaussian", "polynomial", "nonuniform", "power")
  ),
  "permutation" = list(
    file = "permutation", crossover = c("order", "pmx", "cycle", "position"),
    mutation = c("inversion", "swap", "insertion", "displacement", "scramble")
  )
)

# The settings of gpu_ga() itself. Where an operator is a function, the kernels get the default.
check_breeding <- function(genome, frame, caller) {
  choices <- list(
    selection = selections, crossover = genome$crossover, mutation = genome$mutation,
    population = "uniform"
  )
  rules <- list(
    algorithm = "ga", fewest = 2, elites = check_sizes(frame$elitism, "elitism"),
    selection = selections[1], crossover = genome$crossover[1], mutation = genome$mutation[1]
  )
  hooks <- list()
  selects_as_usual <- TRUE
  codes <- substitute(
    list(
      selection = selection, crossover = crossover, mutation = mutation, population = population
    ),
    frame
  )
  for (name in names(choices)) {
    if (is.null(codes[[name]])) next
    chosen <- check_operator(frame[[name]], codes[[name]], choices[[name]], name, caller)
    if (is.function(chosen)) {
      hooks[[name]] <- chosen
    } else if (!is.null(chosen)) {
      rules[name] <- chosen
    }
    if (name == "selection") selects_as_usual <- is.null(chosen)
  }
  if (!is.null(frame$postFitness) && !is.function(frame$postFitness)) {
    abort("argument", "`postFitness` must be a function.")
  }
  hooks$postFitness <- frame$postFitness
  if (is.function(frame$pmutation)) hooks$pmutation <- frame$pmutation
  rules <- c(rules, list(
    pcrossover = check_share(frame$pcrossover, "pcrossover"),
    pmutation = if (is.null(hooks$pmutation)) check_share(frame$pmutation, "pmutation") else 0,
    hooks = hooks, updatePop = check_update(frame)
  ))
  # R sees a generation before the children contest their places.
  can_crowd <- !rules$updatePop && (length(hooks) == 0 || !breeds_in_r(rules, done = 1))
  if (selects_as_usual && genome$file == "binary" && can_crowd) rules$selection <- "crowding"
  if (rules$selection == "crowding" && !can_crowd) {
    abort("argument", "crowding cannot be used with operators in R, `postFitness` or `updatePop`.")
  }
  rules
}

check_update <- function(frame) {
  updates <- check_flag(frame$updatePop, "updatePop")
  if (updates && !(is.null(frame$constraints) && isFALSE(frame$vectorized))) {
    abort("argument", "`updatePop` cannot be used with `constraints` or `vectorized`.")
  }
  updates
}
