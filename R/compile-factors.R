# The compiled forms for factors and groups. src/translate/factors.cpp has their builtins.

# The translator calls these two in R.

# The values and levels of factor(x), or NULL if they are many or some have the same text.
distinct_values <- function(x) {
  values <- base::sort(base::unique(as.vector(fetch(x))))
  labels <- as.character(values)
  if (length(values) > 0 && length(values) <= 64 && !anyDuplicated(labels)) list(values, labels)
}

interval_labels <- function(breaks, include.lowest, right) {
  levels(cut(numeric(), fetch(breaks), include.lowest = include.lowest, right = right))
}

define(c("levels", "nlevels"), "Factors", compiled = TRUE)

define("is.factor", "Factors", compiled = function(x) inherits(x, "factor"))

define("is.ordered", "Factors", compiled = function(x) inherits(x, "ordered"))

define("levels<-", "Factors", compiled = function(x, value) {
  if (!is.factor(x) || is.null(value)) stop("it needs a factor and its labels")
  .factor(x, nlevels(x), value, is.ordered(x))
})

define("droplevels", "Factors", compiled = function(x) {
  if (!is.factor(x)) stop("it needs a factor")
  factor(x)
})

define("gl", "Factors", compiled = function(n, k, length = n * k, labels = seq_len(n),
                                            ordered = FALSE) {
  .factor(rep_len(rep(seq_len(n), each = k), length), n, labels, ordered)
})

# factor(x). Where the levels can be guessed they are known to the rest of the code, and a call in
# which one does not occur gives up. If many do, the device finds the levels instead.
define_helper("with_found_levels", function(x) {
  keys <- .codes(x)
  stopifnot("NaN would be a level" = !is.nan(keys))
  guess <- .likely_factor(x)
  if (!is.null(guess)) {
    counts <- tabulate(guess, nlevels(guess))
    is_right <- counts > 0 & sum(counts) == sum(!is.na(keys))
    if (.usually(is_right, cause = "a level does not occur")) {
      return(guess)
    }
  }
  codes <- rep(NA_integer_, length(keys))
  firsts <- integer(length(keys))
  count <- 0L
  last <- 0
  for (k in order(x)) {
    key <- as.double(keys[[k]])
    if (is.na(key)) break
    if (count == 0L || key != last) {
      # Levels are text, with 15 digits.
      stopifnot("two values are too close" = count == 0L | abs(key - last) > 1e-14 * abs(key))
      count <- count + 1L
      firsts[count] <- k
      last <- key
    }
    codes[k] <- count
  }
  .with_level_keys(.factor(.named_like(codes, x), count), x[firsts[seq_len(count)]])
})

define_helper("cut_into_intervals", function(x, breaks, labels, include.lowest, right) {
  if (!is.numeric(x)) stop("`x` must be numeric")
  if (length(breaks) == 1) {
    low <- min(x, na.rm = TRUE)
    width <- max(x, na.rm = TRUE) - low
    stopifnot("the range cannot be divided" = breaks >= 2 & breaks == floor(breaks) & width > 0)
    inner <- low + seq_len(breaks - 1) * (width / breaks)
    edges <- c(low - width / 1000, inner, max(x, na.rm = TRUE) + width / 1000)
  } else {
    edges <- as.double(breaks)[order(breaks)]
  }
  count <- length(edges) - 1L
  stopifnot("the breaks are not all different" = edges[-1] > edges[-length(edges)])
  values <- as.vector(x)
  below <- .edges_below(values, edges, !right)
  if (include.lowest) {
    below <- if (right) below + (values == edges[[1]]) else below - (values == edges[[count + 1]])
  }
  codes <- as.integer(ifelse(below >= 1L & below <= count, below, NA_integer_))
  if (is.logical(labels)) {
    if (labels) stop("`labels` cannot be TRUE")
    codes
  } else if (is.null(labels) && length(breaks) != 1 && .is_constant(breaks)) {
    .factor(codes, count, .in_r("interval_labels", breaks, include.lowest, right))
  } else {
    .factor(codes, count, labels)
  }
})

# A vector or a list of them, as a list of factors of the given length.
define_helper("as_factors", function(keys, size) {
  lapply(if (is.list(keys)) as.list(keys) else list(keys), function(key) {
    stopifnot("the arguments differ in length" = length(key) == size)
    as.factor(key)
  })
})

# A factor with a level for each combination, the first factor changing fastest.
define_helper("cells_of", function(factors) {
  first <- factors[[1]]
  if (length(factors) == 1) {
    return(first)
  }
  rest <- cells_of(factors[-1])
  .factor(
    as.integer(first) + nlevels(first) * (as.integer(rest) - 1L), nlevels(first) * nlevels(rest)
  )
})

define_helper("count_cells", function(keys, titles) {
  factors <- as_factors(keys, length(keys[[1]]))
  cells <- cells_of(factors)
  structure(.crossed(tabulate(cells, nlevels(cells)), factors, titles), class = "table")
})

define_helper("apply_to_cells", function(X, INDEX, FUN, default) {
  if (is.list(X)) stop("`X` must be a vector")
  factors <- as_factors(INDEX, length(X))
  values <- sapply(unname(.pieces(X, cells_of(factors))), function(piece) {
    if (length(piece) == 0) {
      return(unname(default))
    }
    value <- FUN(piece)
    stopifnot("`FUN` must give one number" = length(value) == 1)
    c(value)[[1]]
  })
  .crossed(values, factors, names(factors))
})

define(c("prop.table", "proportions"), "Groups", compiled = function(x, margin = NULL) {
  if (is.null(margin)) {
    return(x / sum(x))
  }
  if (!is.matrix(x)) stop("with `margin` it needs a matrix")
  x / matrix(apply(x, margin, sum), nrow(x), ncol(x), byrow = margin == 2)
})
