# Equal values: match(), unique(), duplicated(), rle() and their kin.

define("match", "Equal values",
  via = "mask", on = c("x", "table"), rounds = TRUE,
  before = quote(table <- table %else% logical()), cost = alist(weight = 20),
  device = function(x, table, nomatch = NA_integer_, incomparables = NULL, ...) {
    nomatch <- as_users_call(base::match(0, 1, fetch(nomatch)))
    places <- cpp_match(x, table, nomatch)
    if (has_incomparables(incomparables)) {
      places <- map_operation("ifelse", is_in(x, incomparables), nomatch, places)
    }
    places
  },
  compiled = function(x, table, nomatch = NA_integer_) {
    if (anyNA(x)) stop("a value to be matched is missing")
    found <- rep(as.integer(nomatch), length(x))
    for (i in seq_along(x)) {
      for (k in seq_along(table)) {
        if (is.na(table[k]) || table[k] != x[i]) next
        found[i] <- k
        break
      }
    }
    found
  }
)

define("%in%", "Equal values",
  via = "mask", on = c("x", "table"), rounds = TRUE,
  before = quote(table <- table %else% logical()), cost = alist(weight = 20),
  device = function(x, table) is_in(x, table),
  compiled = function(x, table) match(x, table, 0L) > 0L
)

define("setdiff", "Equal values", compiled = function(x, y) {
  if (is_known_text(x) && is_known_text(y)) .in_r("setdiff", x, y) else unique(c(x)[!x %in% y])
})
define("union", "Equal values", compiled = function(x, y) unique(c(x, y)))

is_in <- function(x, table) map_operation(">", cpp_match(x, table, 0L), 0L)

has_incomparables <- function(values) length(values) > 0 && !isFALSE(fetch(values))

define("duplicated", "Equal values",
  cost = alist(weight = 20),
  device = function(x, incomparables = FALSE, ...) {
    found <- find_duplicates(x, incomparables, ...)
    if (is.null(dim(x))) {
      return(found$repeated)
    }
    axes <- if (is.matrix(x) && dim(x)[-found$margin] == 1) 1:2 else found$margin
    with_attributes(found$repeated, dim = dim(x)[axes], dimnames = dimnames(x)[axes])
  },
  compiled = function(x, fromLast = FALSE) {
    if (.has_columns(x)) {
      return(repeated_rows(x, fromLast))
    }
    if (is.list(x) || .other_rank(x) > 1) stop("it needs a vector, a matrix or a data frame")
    x <- as.double(.codes(x))
    if (anyNA(x)) stop("a value is missing")
    ascending <- if (.is_set(fromLast)) rev(order(x)) else order(x)
    repeats <- logical(length(x))
    for (k in seq_len(max(length(x) - 1L, 0L))) {
      repeats[ascending[k + 1L]] <- x[ascending[k + 1L]] == x[ascending[k]]
    }
    repeats
  }
)

define("anyDuplicated", "Equal values",
  wrap = FALSE,
  device = function(x, incomparables = FALSE, ...) {
    found <- find_duplicates(x, incomparables, ...)
    places <- cpp_which(found$repeated)
    count <- length(places)
    if (count == 0) 0L else fetch(cpp_values_at(places, if (found$from_last) count else 1))
  },
  compiled = function(x) c(which(duplicated(x)), 0L)[1]
)

define("unique", "Equal values",
  scoped = quote(unique_factor(x, nargs())),
  cost = alist(weight = 20),
  device = function(x, incomparables = FALSE, ...) {
    found <- find_duplicates(x, incomparables, ...)
    places <- cpp_which(!found$repeated)
    if (is.null(dim(x))) {
      cpp_values_at(x, places)
    } else if (!is.matrix(x)) {
      x[places, drop = FALSE]
    } else if (found$margin == 1) {
      x[places, , drop = FALSE]
    } else {
      x[, places, drop = FALSE]
    }
  },
  compiled = function(x) {
    if (is_known_text(x) && !is.matrix(x)) {
      return(.in_r("unique", x))
    }
    if (.has_columns(x)) {
      return(x[!duplicated(x), , drop = FALSE])
    }
    if (is.factor(x)) unname(x)[!duplicated(x)] else as.vector(x)[!duplicated(x)]
  }
)

# Which elements of a vector, or rows or columns of a matrix, repeat an earlier one.
find_duplicates <- function(x, incomparables, ...) {
  options <- if (is.null(dim(x))) vector_options(...) else array_options(...)
  from_last <- check_flag(options$from_last, "fromLast")
  margin <- options$margin
  if (!is.null(dim(x))) {
    simple <- length(dim(x)) <= 2 && is.numeric(margin) && length(margin) == 1
    if (!simple || !margin %in% seq_along(dim(x)) || has_incomparables(incomparables)) {
      decline("the device compares only the rows or the columns of a matrix")
    }
    if (length(x) == 0) decline("the matrix is empty")
  }
  width <- if (is.matrix(x)) dim(x)[-margin] else 1
  repeated <- cpp_duplicated(if (margin == 2) t(x) else x, width, from_last)
  if (has_incomparables(incomparables)) {
    # Base R converts them to x's type.
    repeated <- repeated & !is_in(x, as.vector(fetch(incomparables), typeof(x)))
  }
  list(repeated = repeated, margin = margin, from_last = from_last)
}

# The further arguments of base R's methods, in their order.
vector_options <- function(fromLast = FALSE, ...) list(margin = 1, from_last = fromLast)
array_options <- function(MARGIN = 1L, fromLast = FALSE, ...) {
  list(margin = MARGIN, from_last = fromLast)
}

# Like a table, the result is an ordinary object, whose lengths can be added to a date.
define("rle", "Equal values",
  via = "mask", cost = alist(weight = 20), wrap = FALSE,
  device = function(x) {
    n <- length(x)
    # One element has no neighbour to compare.
    if (n < 2) leave_to_host()
    if (!is.vector(x)) abort("type", "'x' must be a vector of an atomic type.")
    differs <- cpp_view(x, 1, n - 1, 1) != cpp_view(x, 0, n - 1, 1)
    # Base R's lengths are named after the next run's first element.
    ends <- c(which(with_attributes(differs | is.na(differs), names = names(x)[-1])), n)
    runs <- list(lengths = diff(c(rewrap(0L), ends)), values = x[ends])
    structure(fetch_all(runs), class = "rle")
  },
  compiled = function(x) {
    if (is.array(x) || is.factor(x) || is.ts(x) || !is.null(names(x))) {
      stop("it needs a plain vector without names")
    }
    if (anyNA(x) || length(x) == 0) stop("the vector is empty or has a missing value")
    ends <- which(c(x[-1] != x[-length(x)], TRUE))
    list(lengths = diff(c(0L, ends)), values = x[ends])
  }
)
