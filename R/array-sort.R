# sort(), order() and rank().

define("sort", "Order",
  cost = alist(weight = 60),
  device = function(x, decreasing = FALSE, na.last = NA, ...) {
    # Base R checks any unusual arguments, and shows by its result what they ask for.
    plain <- ...length() == 0 && missing(na.last) && (isFALSE(decreasing) || isTRUE(decreasing))
    model <- if (plain) c(a = 1) else as_users_call(sort_model(decreasing, na.last, length(x), ...))
    if (!is.list(model)) {
      if (!is.element("a", names(model))) x <- with_attributes(x)
      return(sort_array(x, decreasing, as.logical(na.last)))
    }
    # The indices count among the values that are kept.
    if (is.na(na.last)) x <- keep_where(x, !is.na(x))
    places <- order_arrays(list(x), na.last, decreasing)
    list(x = pick(x, places), ix = places)
  },
  slices = function(slices, decreasing = FALSE, na.last = NA) {
    decreasing <- check_flag(decreasing, "decreasing")
    x <- slice_columns(slices)
    if (isTRUE(na.last) || !has_missing(x)) {
      slice_result(cpp_sort(x, slices$height, decreasing), common_sorted_names(slices, decreasing))
    }
  },
  # A full sort is one of the orders that `partial` allows.
  compiled = function(x, decreasing = FALSE, na.last = NA, partial = NULL,
                      index.return = FALSE) {
    if (.is_set(index.return)) {
      stopifnot("`x` has missing values" = !anyNA(x) && is.null(partial))
      return(list(x = sort(x, decreasing), ix = order(x, decreasing = decreasing)))
    }
    if (!is.null(partial)) {
      if (decreasing || !all(partial >= 1 & partial <= .count(x, TRUE))) {
        stop("`partial` is out of bounds, or comes with `decreasing`")
      }
      x <- unname(x)
    }
    x[order(x, na.last = na.last, decreasing = decreasing)]
  }
)

# The names of the sorted slices, if they are the same for all.
common_sorted_names <- function(slices, decreasing) {
  labels <- slices$names
  if (!is.null(labels)) {
    places <- cpp_order(list(slice_columns(slices)), slices$height, decreasing, TRUE)
    sorted <- cpp_values_at(base::match(labels, labels), places)
    first <- output_of(sorted, 1, slices$size)
    if (!any_true(map_operation("!=", sorted, first))) labels[fetch(first)]
  }
}

sort_array <- function(x, decreasing, na.last) {
  sorted <- if (!is.null(names(x)) || isFALSE(na.last)) {
    pick(x, order_arrays(list(x), na.last, decreasing))
  } else if (isTRUE(na.last)) {
    cpp_sort(x, 0, decreasing)
  } else {
    cpp_sort_present(x, decreasing)
  }
  if (length(dim(x)) == 1 && length(sorted) > 1) as_one_axis(sorted, x) else sorted
}

# A full sort serves for any partial one.
sort_model <- function(decreasing, na.last, count, partial = NULL, ...) {
  outside <- partial[is.na(partial) | partial < 1 | partial > count]
  if (length(outside) > 0) abort("subscript", "index ", outside[1], " outside bounds.")
  model <- c(a = 2, b = NA, c = 1)
  sort(model, decreasing, na.last = na.last, partial = if (!is.null(partial)) 1, ...)
}

# Elements picked from a one-dimensional array make one too.
as_one_axis <- function(values, x) {
  labels <- if (!is.null(names(values))) structure(list(names(values)), names = names(dimnames(x)))
  with_attributes(values, dim = length(values), dimnames = labels)
}

define("is.unsorted", "Order",
  via = "scope", cost = alist(weight = 1), wrap = FALSE,
  device = function(x, na.rm = FALSE, strictly = FALSE) {
    if (check_flag(na.rm, "na.rm")) x <- keep_where(x, !is.na(x))
    pairs <- length(x) - 1
    if (pairs < 1) {
      return(FALSE)
    }
    falls <- if (check_flag(strictly, "strictly")) ">=" else ">"
    sum(map_operation(falls, cpp_view(x, 0, pairs, 1), cpp_view(x, 1, pairs, 1))) > 0
  },
  compiled = function(x, na.rm = FALSE, strictly = FALSE) {
    if (is.matrix(x)) stop("`x` is a matrix", cure = "use as.vector()")
    stopifnot("`x` has missing values" = !anyNA(x))
    earlier <- seq_len(max(length(x) - 1L, 0L))
    any(if (strictly) x[earlier] >= x[earlier + 1L] else x[earlier] > x[earlier + 1L])
  }
)

define("order", "Order",
  via = "mask", on = "...", cost = alist(operands = sort_keys(...), weight = 50), compiled = TRUE,
  device = function(..., na.last = TRUE, decreasing = FALSE, method = c("auto", "shell", "radix")) {
    keys <- sort_keys(...)
    # Base R checks the options.
    options <- list(na.last = na.last, decreasing = decreasing, method = method)
    as_users_call(do.call(base::order, c(rep(list(2:1), length(keys)), options)))
    if (any(lengths(keys) != length(keys[[1]]))) {
      abort("shape", "argument lengths differ.\nThey are ", toString(lengths(keys)), ".")
    }
    order_arrays(keys, na.last, decreasing)
  },
  slices = function(slices, ..., na.last = TRUE, decreasing = FALSE) {
    if (!is.na(na.last)) {
      keys <- list(slice_columns(slices))
      decreasing <- check_flag(decreasing, "decreasing")
      slice_result(cpp_order(keys, slices$height, decreasing, check_flag(na.last, "na.last")))
    }
  }
)

# Factors and dates sort by their numbers.
sort_keys <- function(...) {
  lapply(unname(list(...)), function(key) if (is_foreign(key)) as.vector(xtfrm(key)) else key)
}

order_arrays <- function(keys, na.last, decreasing) {
  na.last <- as.logical(na.last)[1]
  places <- cpp_order(keys, 0, rep_len(as.logical(decreasing), length(keys)), !isFALSE(na.last))
  if (!is.na(na.last)) {
    return(places)
  }
  absent <- lapply(keys, function(key) map_operation("is.na", cpp_values_at(key, places)))
  keep_where(places, none_of(absent))
}

pick <- function(x, places) with_attributes(cpp_values_at(x, places), names = names_at(x, places))

keep_where <- function(x, condition) pick(x, cpp_which(condition))

define("rank", "Order",
  via = "mask", forces = c("na.last", "x"), cost = alist(weight = 150),
  # The ranks of floats are not floats.
  wrap = function(ranks, operands) rewrap(ranks),
  slices = function(slices, na.last = TRUE,
                    ties.method = c("average", "first", "last", "random", "max", "min")) {
    ties <- as_users_call(match.arg(ties.method))
    keep <- keeps_missing(na.last)
    if (slices$height > 0 && (is.na(na.last) || ties == "random")) {
      return(NULL)
    }
    if (is.na(na.last)) slices <- slices_of(keep_where(slices$x, !is.na(slices$x)))
    x <- slice_columns(slices)
    last <- keep || !isFALSE(as.logical(na.last))
    if (ties == "random") {
      return(slice_result(random_ranks(x, keep, last), slices$names))
    }
    slice_result(cpp_rank(x, slices$height, ties, keep, last), slices$names)
  },
  compiled = function(x, ties.method = c("average", "first", "last", "random", "max", "min")) {
    ties <- match.arg(ties.method)
    switch(ties,
      random = stop("ties cannot be ranked at random", cure = "use order(order(x, runif(n)))"),
      last = rev(.rank(rev(x), "first")),
      .rank(x, ties)
    )
  }
)

keeps_missing <- function(na.last) {
  flag <- (is.logical(na.last) || is.numeric(na.last)) && length(na.last) == 1
  if (!flag && !identical(na.last, "keep")) {
    wanted <- "`na.last` must be TRUE, FALSE, NA or \"keep\", not "
    abort("argument", wanted, describe_value(na.last), ".")
  }
  !flag
}

# Draws a number for each present value from R's own generator, so a seed gives base R's ranks.
random_ranks <- function(x, keep_na, na_last) {
  absent <- is.na(with_attributes(x))
  turns <- cpp_scan(map_operation("!", absent), "cumsum", 0)
  draws <- cpp_values_at(stats::runif(length(x) - sum(absent)), turns)
  keys <- list(x, map_operation("ifelse", absent, 0, draws))
  ranks <- cpp_order(list(cpp_order(keys, 0, c(FALSE, FALSE), na_last)), 0, FALSE, TRUE)
  if (keep_na) map_operation("ifelse", absent, NA, ranks) else ranks
}

# Base R would rank a classed logical vector by comparing pairs of its elements.
#' @export
xtfrm.gpuArray <- function(x) if (is.numeric(x)) x else with_attributes(rank(x, "keep", "min"))
