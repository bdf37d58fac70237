# Checks of the arguments of gpu_ga() and gpu_de().

# A gene is a 32-bit integer, and the crossovers use its upper 16 bits as a lookup table.
longest_permutation <- 32767

check_genome_type <- function(type) {
  matched <- if (is.character(type) && length(type) == 1) pmatch(type, names(genomes))
  check_choice(if (isTRUE(matched > 0)) names(genomes)[matched] else type, names(genomes), "type")
}

# Returns the name as the kernels spell it.
check_operator <- function(name, choices, argument) {
  if (is.character(name)) name <- tolower(name)
  chartr("-", "_", check_choice(name %else% choices[1], choices, argument))
}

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

# A fitness with `...` would swallow these arguments of GA::ga().
check_unsupported <- function(given, fitness) {
  unsupported <- c("population", "updatePop", "postFitness")
  given <- setdiff(intersect(given, unsupported), names(formals(fitness)))
  if (length(given) > 0) {
    abort(
      "argument", "GA's argument `", given[1], "` is not supported.\n",
      "`suggestions` sets the first generation, and `monitor` sees each one."
    )
  }
}

search_space <- function(type, lower, upper, nBits = NULL) {
  space <- list(type = type, genome = genomes[[type]]$file)
  if (type == "binary") {
    if (is.null(nBits)) abort("argument", "a binary genome needs `nBits`.")
    return(c(space, genes = check_at_least(nBits, 1, "nBits"), bounds = 0))
  }
  labels <- names(lower) %else% names(upper)
  lower <- check_bound(lower, "lower")
  upper <- check_bound(upper, "upper")
  if (length(lower) != length(upper)) {
    abort("shape", "`lower` has ", length(lower), " values and `upper` has ", length(upper), ".")
  }
  if (any(lower > upper)) {
    i <- base::which(lower > upper)[1]
    abort("argument", "`lower` exceeds `upper` at gene ", i, ": ", lower[i], " > ", upper[i], ".")
  }
  if (!all(is.finite(upper - lower))) abort("argument", "`upper - lower` must be finite.")
  space <- c(space, list(lower = lower, upper = upper))
  if (type == "real-valued") {
    return(c(space, list(genes = length(lower), bounds = c(rbind(lower, upper)), labels = labels)))
  }
  # Scripts for GA often repeat the bounds for each gene.
  lower <- unique(lower)
  upper <- unique(upper)
  space[c("lower", "upper")] <- list(lower, upper)
  if (length(c(lower, upper)) != 2 || lower != round(lower) || upper != round(upper)) {
    abort("argument", "for a permutation, `lower` and `upper` must be one whole number each.")
  }
  if (upper - lower >= longest_permutation) {
    abort(
      "size", "a permutation may have ", longest_permutation, " values, not ", upper - lower + 1,
      "."
    )
  }
  c(space, genes = upper - lower + 1, bounds = lower)
}

check_bound <- function(bound, name) {
  if (is.data.frame(bound)) bound <- unlist(decoded_within(bound))
  if (!is.numeric(bound) || length(bound) == 0) {
    abort("argument", "`", name, "` must be numbers, not ", describe_value(bound), ".")
  }
  bound <- as.double(bound)
  if (!all(is.finite(bound))) {
    i <- base::which(!is.finite(bound))[1]
    abort("argument", "`", name, "` must be finite, and is ", bound[i], " at gene ", i, ".")
  }
  bound
}

# Adds the arguments that gpu_ga() and gpu_de() share, read from their `frame`.
check_search <- function(settings, frame) {
  islands <- check_at_least(frame$islands, 1, "islands")
  size <- check_at_least(frame$popSize, islands * if (settings$differential) 4 else 2, "popSize")
  runs <- check_at_least(frame$runs, 1, "runs")
  if (size %% islands != 0) {
    abort("argument", "`popSize` (", size, ") must be a multiple of `islands` (", islands, ").")
  }
  if (size * runs > .Machine$integer.max) abort("size", "`popSize * runs` must be below 2^31.")
  if (settings$selection == "crowding") settings$elites <- 0
  room <- size / islands - settings$elites
  if (room < 0) abort("argument", "`elitism` must be at most ", size / islands, ".")
  migrants <- ceiling(check_share(frame$migrationRate, "migrationRate") * size / islands)
  enough <- check_number(frame$maxFitness, "maxFitness")
  labels <- as.character(
    frame$names %else% settings$labels %else% paste0("x", seq_len(settings$genes))
  )
  if (length(labels) != settings$genes) {
    abort("shape", "`names` has ", length(labels), " values for ", settings$genes, " genes.")
  }
  maxiter <- check_at_least(frame$maxiter, 1, "maxiter")
  run <- if (identical(frame$run, Inf)) maxiter else check_at_least(frame$run, 1, "run")
  c(settings, list(
    all_runs = runs, first_run = 0,
    popSize = size, runs = runs, islands = islands, names = labels, maxiter = maxiter, run = run,
    maxFitness = enough, migrants = if (islands > 1) min(migrants, room) else 0,
    migrationInterval = check_at_least(frame$migrationInterval, 1, "migrationInterval"),
    suggestions = check_suggestions(frame$suggestions, settings, size),
    keepBest = check_flag(frame$keepBest, "keepBest"),
    vectorized = check_flag(frame$vectorized, "vectorized"),
    monitor = if (is.function(frame$monitor)) frame$monitor else check_flag(
      frame$monitor %else% FALSE, "monitor"
    ),
    optim = if (check_flag(frame$optim, "optim")) check_polish(frame$optimArgs, settings$type)
  ))
}

check_suggestions <- function(suggestions, space, size) {
  if (is.null(suggestions)) {
    return(NULL)
  }
  genomes <- fetch(check_data(suggestions, "suggestions"))
  if (!is.matrix(genomes)) {
    genomes <- base::matrix(genomes, if (space$genes == 1) length(genomes) else 1)
  }
  if (ncol(genomes) != space$genes || nrow(genomes) > size) {
    abort(
      "shape", "`suggestions` must have ", space$genes, " columns and at most ", size,
      " rows, not ",
      format_shape(genomes), "."
    )
  }
  valid <- base::apply(genomes, 1, function(x) {
    isTRUE(switch(space$genome,
      binary = all(x == 0 | x == 1),
      real = all(x >= space$lower & x <= space$upper),
      permutation = setequal(x, space$lower:space$upper)
    ))
  })
  if (!all(valid)) {
    wanted <- c(
      binary = "zeros and ones", real = "within the bounds", permutation = "a permutation"
    )
    abort(
      "argument", "row ", base::which(!valid)[1], " of `suggestions` is not ",
      wanted[[space$genome]], "."
    )
  }
  if (nrow(genomes) > 0) genomes + 0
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
