# Checks of the arguments of the searches.

is_missing_number <- function(x) is.atomic(x) && length(x) == 1 && is.na(x)

check_share <- function(x, name, most = 1) check_amount(x, name, most)

check_at_least <- function(x, least, name) {
  x <- check_sizes(x, name)
  if (x < least) abort("argument", "`", name, "` must be at least ", least, ", not ", x, ".")
  x
}

check_fitness <- function(fitness) {
  if (missing(fitness) || !is.function(fitness)) abort("argument", "`fitness` must be a function.")
}

# What the kernels take for the settings that an algorithm lacks. They want all operators named, and
# differential evolution chooses its migrants by the selection.
usual_settings <- list(
  selection = "tournament", crossover = "uniform", mutation = "uniform", pcrossover = NA_real_,
  pmutation = 0, stepsize = NA_real_, elites = 0, sigma = 0, restarts = 0, objectives = 1,
  fewest = 4, hooks = list(), updatePop = FALSE, first_run = 0
)

# Adds the arguments that searches share, read from the `frame` of the user's call.
check_search <- function(settings, frame) {
  settings <- c(settings, usual_settings[!names(usual_settings) %in% names(settings)])
  if (!is.null(frame$constraints) && !is.function(frame$constraints)) {
    given <- describe_value(frame$constraints)
    abort("argument", "`constraints` must be a function, not ", given, ".")
  }
  settings <- check_whole(frame$integer, check_labels(frame$names, settings))
  settings <- check_population(settings, frame)
  settings$minimize <- check_minimize(frame$minimize, settings$algorithm)
  settings$least_feasible <- if (is.null(frame$constraints)) -Inf else least_feasible
  suggestions <- check_suggestions(frame$suggestions, settings, settings$popSize)
  c(settings, check_stopping(settings, frame), list(
    suggestions = suggestions, start = for_storage(suggestions, settings),
    noisy = if (!is.null(frame$noisy)) check_flag(frame$noisy, "noisy"),
    keepBest = check_flag(frame$keepBest %else% FALSE, "keepBest"),
    vectorized = check_flag(frame$vectorized, "vectorized"),
    monitor = if (is.function(frame$monitor)) frame$monitor else check_flag(
      frame$monitor %else% FALSE, "monitor"
    ),
    optim = if (check_flag(frame$optim %else% FALSE, "optim")) {
      check_polish(frame$optimArgs, settings$type)
    }
  ))
}

check_population <- function(settings, frame) {
  islands <- check_at_least(frame$islands %else% 1, 1, "islands")
  size <- if (is.null(frame$island_size)) frame$popSize else islands * frame$island_size()
  size <- check_at_least(size, islands * settings$fewest, "popSize")
  runs <- check_at_least(frame$runs %else% 1, 1, "runs")
  if (size %% islands != 0) {
    abort("argument", "`popSize` (", size, ") must be a multiple of `islands` (", islands, ").")
  }
  if (size * runs > .Machine$integer.max) abort("size", "`popSize * runs` must be below 2^31.")
  if (settings$selection == "crowding") settings$elites <- 0
  room <- size / islands - settings$elites
  if (room < 0) abort("argument", "`elitism` must be at most ", size / islands, ".")
  migrants <- ceiling(check_share(frame$migrationRate %else% 0, "migrationRate") * size / islands)
  c(settings, list(
    popSize = size, runs = runs, all_runs = runs, islands = islands,
    migrants = if (islands > 1) min(migrants, room) else 0,
    migrationInterval = check_at_least(frame$migrationInterval %else% 1, 1, "migrationInterval")
  ))
}

check_stopping <- function(settings, frame) {
  maxiter <- check_at_least(frame$maxiter, 1, "maxiter")
  run <- frame$run %else% Inf
  goal <- check_number(frame$maxFitness %else% Inf, "maxFitness")
  # CMA-ES can go on until rounding stops it.
  tolerance <- frame$tolerance %else% if (settings$algorithm == "cmaes") 0 else 2^-26
  list(
    maxiter = maxiter, run = if (identical(run, Inf)) maxiter else check_at_least(run, 1, "run"),
    enough = if (goal < Inf && settings$minimize[1]) -goal else goal,
    tolerance = check_amount(tolerance, "tolerance", .Machine$double.xmax)
  )
}

check_minimize <- function(minimize, algorithm) {
  if (algorithm != "nsga2" || length(minimize) < 2) {
    return(check_flag(minimize, "minimize"))
  }
  vapply(minimize, check_flag, NA, "minimize", USE.NAMES = FALSE)
}

# Whether the search treats its fitness as noisy.
check_noise <- function(settings, draws) {
  noisy <- settings$noisy %else% draws
  cure <- "\nIf it gives a genome the same value each time, set `noisy = FALSE`."
  if (noisy && !is.null(settings$optim)) {
    abort("argument", "`optim` cannot polish a noisy fitness.", cure)
  }
  noisy
}

check_polish <- function(arguments, type) {
  if (type != "real-valued") abort("argument", "`optim` needs a real-valued genome.")
  if (!is.list(arguments)) abort("argument", "`optimArgs` must be a list.")
  methods <- c("L-BFGS-B", "Nelder-Mead", "BFGS", "CG", "SANN", "Brent")
  list(
    method = check_choice(arguments$method %else% methods[1], methods, "optimArgs$method"),
    control = utils::modifyList(as.list(arguments$control), list(fnscale = -1)),
    interval = ceiling(1 / check_share(arguments$poptim %else% 0.05, "optimArgs$poptim"))
  )
}
