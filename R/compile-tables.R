# Compiled forms that summarise data, or build tables and grids of it.

define_helper("numeric_summary", function(x) {
  if (is.array(x) || !is.numeric(x)) stop("it needs a numeric vector or a fitted model")
  stopifnot("the vector is empty or has missing values" = length(x) > 0 && !anyNA(x))
  q <- quantile(as.double(x), names = FALSE)
  values <- c(
    Min. = q[[1]], "1st Qu." = q[[2]], Median = q[[3]], Mean = mean(x), "3rd Qu." = q[[4]],
    Max. = q[[5]]
  )
  structure(values, class = c("summaryDefault", "table"))
})

# Tukey's hinges are the medians of the two halves.
define("fivenum", "Order", "stats", compiled = function(x, na.rm = TRUE) {
  stopifnot("a value is missing" = na.rm || !anyNA(x))
  x <- sort(x)
  n <- length(x)
  stopifnot("there are no values" = n > 0)
  half <- n - n %/% 2L
  # Each number is the median of a stretch of the sorted values.
  ends <- c(1L, 1L, 1L, n + 1L - half, n) + c(1L, half, n, n, n)
  x[ends %/% 2L] / 2 + x[ends - ends %/% 2L] / 2
})

# With a formula, `by` is the data, or else the function. R evaluates the data twice, which shows
# if they are a resample.
define("aggregate", "Groups", "stats", compiled = function(x, by, FUN, ..., data) {
  if (!.is_formula(x)) {
    aggregate_columns(x, by, FUN, ...)
  } else if (!missing(data)) {
    force(data)
    aggregate_formula(x, .as_function(data)(), if (missing(FUN)) by else FUN, ...)
  } else if (!missing(by)) {
    force(by)
    aggregate_formula(x, .as_function(by)(), FUN, ...)
  } else {
    aggregate_formula(x, NULL, FUN, ...)
  }
})

define_helper("aggregate_formula", function(formula, data, FUN, ...) {
  model <- list(formula = formula, columns = names(data))
  variables <- .expand("variables_code", model, names(data), NULL)
  kept <- complete_rows(variables)
  response <- if (is.matrix(variables[[1]])) as.data.frame(variables[[1]]) else variables[1]
  aggregated(..., columns = response, keys = variables[-1], kept = kept, FUN = match.fun(FUN))
})

define_helper("aggregate_columns", function(x, by, FUN, ...) {
  if (is.ts(x) || !is.list(by)) stop("it needs `by`, a list")
  columns <- if (is.list(x) || is.matrix(x)) as.data.frame(x) else list(x = x)
  keys <- `names<-`(as.list(by), .in_r("default_names", names(by), length(by), "Group."))
  aggregated(..., columns = columns, keys = keys, kept = complete_rows(keys), FUN = match.fun(FUN))
})

default_names <- function(given, count, stem) {
  numbered <- paste0(stem, seq_len(count))
  if (is.null(given)) numbered else base::ifelse(nzchar(given), given, numbered)
}

# A row for each combination of the keys that occurs among the `kept` rows.
define_helper("aggregated", function(..., columns, keys, kept, FUN) {
  cells <- cells_of(as_factors(keys, length(kept)))
  codes <- ifelse(kept, as.integer(cells), 0L)
  present <- which(tabulate(codes, nlevels(cells)) > 0)
  first <- match(present, codes)
  summaries <- lapply(columns, function(column) {
    stopifnot("the arguments differ in length" = length(column) == length(codes))
    sapply(present, function(cell) {
      value <- FUN(column[codes == cell], ...)
      stopifnot("`FUN` must give one number" = length(value) == 1)
      value[[1]]
    })
  })
  data.frame(lapply(keys, function(key) unname(key[first])), summaries, check.names = FALSE)
})

define("expand.grid", "Data frames",
  compiled = function(..., KEEP.OUT.ATTRS = TRUE, stringsAsFactors = TRUE) {
    sides <- list(...)
    if (length(sides) == 1 && is.list(sides[[1]])) sides <- as.list(sides[[1]])
    if (length(sides) == 0) stop("it has no vectors")
    names(sides) <- .in_r("default_names", names(sides), length(sides), "Var")
    grid <- data.frame(grid_columns(sides, 1L, .is_set(stringsAsFactors)), check.names = FALSE)
    if (.is_set(KEEP.OUT.ATTRS)) structure(grid, out.attrs = NA) else grid
  }
)

define_helper("grid_size", function(sides) {
  if (length(sides) == 0) 1L else length(sides[[1]]) * grid_size(sides[-1])
})

define_helper("grid_columns", function(sides, each, as_factors) {
  x <- sides[[1]]
  if (!is.null(names(x)) || is.list(x)) stop("it needs vectors without names")
  stopifnot("a vector is empty" = length(x) > 0)
  if (as_factors && is.character(x)) x <- factor(x, unique(x))
  column <- `names<-`(list(rep(x, grid_size(sides[-1]), each = each)), names(sides)[1])
  c(column, if (length(sides) > 1) grid_columns(sides[-1], each * length(x), as_factors))
})

define("combn", "Building", "utils", compiled = function(x, m, FUN = NULL, simplify = TRUE, ...) {
  if (is.list(x) || is.factor(x)) stop("it needs a vector")
  is_count <- .known(length(x), "the length of `x`") == 1
  n <- if (is_count) .known(x, "`x`") else length(x)
  if (choose(n, .known(m, "`m`")) > 1e6) stop("there are over a million combinations")
  chosen <- .in_r("combinations", n, m)
  one <- function(j) {
    part <- if (is_count) chosen[, j] else x[chosen[, j]]
    if (is.null(FUN)) part else FUN(part, ...)
  }
  if (!.is_set(simplify)) {
    lapply(seq_len(ncol(chosen)), one)
  } else if (is.null(FUN)) {
    matrix(if (is_count) chosen else x[as.vector(chosen)], nrow(chosen), ncol(chosen))
  } else {
    values <- unname(sapply(seq_len(ncol(chosen)), one))
    if (is.matrix(values)) values else array(values, length(values))
  }
})

combinations <- function(n, m) utils::combn(n, m)

define("xtabs", "Groups", "stats", compiled = function(formula, data = NULL) {
  model <- list(formula = formula, columns = names(data), response = "optional")
  variables <- .expand("variables_code", model, names(data), NULL)
  if (.expand("has_response_code", formula)) {
    stopifnot("a count is missing" = !anyNA(variables[[1]]))
    structure(tapply(variables[[1]], variables[-1], sum, default = 0L), class = "table", call = NA)
  } else {
    structure(count_cells(variables, names(variables)), call = NA)
  }
})

has_response_code <- function(formula) length(formula) == 3

define("as.table", "Groups", compiled = function(x) {
  if (!is.matrix(x)) stop("it needs a matrix")
  letters_for <- function(own, count) if (is.null(own)) LETTERS[seq_len(count)] else own
  stopifnot("a side is too long to letter" = dim(x) <= 26)
  rownames(x) <- letters_for(rownames(x), nrow(x))
  colnames(x) <- letters_for(colnames(x), ncol(x))
  structure(x, class = "table")
})

define("relevel", "Factors", "stats", compiled = function(x, ref) {
  if (!is.factor(x) || is.ordered(x)) stop("it needs a factor that is not ordered")
  factor(x, .in_r("with_first", levels(x), plain_constant(ref)))
})

with_first <- function(levels, ref) levels(stats::relevel(factor(levels, levels), ref))

define("inverse.rle", "Equal values", compiled = function(x) rep(x$values, x$lengths))

# which(x, arr.ind = TRUE)
define_helper("rows_and_columns", function(x) {
  if (!is.matrix(x)) stop("`arr.ind` needs a matrix")
  if (!is.null(names(dimnames(x)))) stop("the dimensions have names", cure = "use unname()")
  before <- which(as.vector(x)) - 1L
  places <- matrix(c(before %% nrow(x), before %/% nrow(x)) + 1L, length(before), 2L)
  colnames(places) <- c("row", "col")
  if (!is.null(rownames(x))) rownames(places) <- rownames(x)[before %% nrow(x) + 1L]
  places
})

define(c("bitwAnd", "bitwOr", "bitwXor"), "Mathematics", compiled = function(a, b) {
  stopifnot(
    "a value is negative, missing or too large" = min(a, b) >= 0 && max(a, b) < 2^31,
    "the types differ" = is.numeric(a) && is.numeric(b)
  )
  a <- as.integer(a)
  b <- as.integer(b)
  both <- 0L * (a - b)
  for (bit in as.integer(2^(0:30))) both <- both + bit * (a %/% bit %% 2L) * (b %/% bit %% 2L)
  switch(.name, bitwAnd = both, bitwOr = a - both + b, bitwXor = a - both + (b - both))
})
