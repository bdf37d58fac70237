# sort(), order() and rank().

#' @export
sort.gpuArray <- function(x, decreasing = FALSE, na.last = NA, ...) {
  route(list(x), host = sort(fetch(x), decreasing, na.last = na.last, ...), weight = 60, {
    # Base R checks the arguments, and shows by its result what they ask for.
    usual <- ...length() == 0 && missing(na.last) && (isFALSE(decreasing) || isTRUE(decreasing))
    model <- if (usual) c(a = 1) else as_users_call(sort_model(decreasing, na.last, length(x), ...))
    if (is.list(model)) {
      # The indices count among the values that are kept.
      if (is.na(na.last)) x <- keep_where(x, !is.na(x))
      places <- order_arrays(list(x), na.last, decreasing)
      list(x = pick(x, places), ix = places)
    } else {
      keeps_names <- is.element("a", names(model))
      sort_array(if (keeps_names) x else with_attributes(x), decreasing, as.logical(na.last))
    }
  })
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

order <- mask("order", on = "...", function(..., na.last = TRUE, decreasing = FALSE,
                                            method = c("auto", "shell", "radix")) {
  keys <- unname(list(...))
  in_base_r <- function(keys) {
    options <- list(na.last = na.last, decreasing = decreasing, method = method)
    do.call(base::order, c(keys, options))
  }
  # Factors and dates sort by their numbers.
  numbers <- lapply(keys, function(key) if (is_foreign(key)) as.vector(xtfrm(key)) else key)
  route(numbers, host = in_base_r(fetch_all(keys)), weight = 50, device = {
    as_users_call(in_base_r(rep(list(2:1), length(keys))))
    if (any(lengths(numbers) != length(numbers[[1]]))) {
      abort("shape", "argument lengths differ.\nThey are ", toString(lengths(numbers)), ".")
    }
    order_arrays(numbers, na.last, decreasing)
  })
})

order_arrays <- function(keys, na.last, decreasing) {
  na.last <- as.logical(na.last)[1]
  places <- cpp_order(keys, 0, rep_len(as.logical(decreasing), length(keys)), !isFALSE(na.last))
  if (!is.na(na.last)) {
    return(places)
  }
  absent <- lapply(keys, function(key) map_operation("is.na", cpp_values_at(key, places)))
  keep_where(places, map_operation("!", Reduce(function(a, b) map_operation("|", a, b), absent)))
}

pick <- function(x, places) with_attributes(cpp_values_at(x, places), names = names_at(x, places))

keep_where <- function(x, condition) pick(x, cpp_which(condition))

rank <- mask("rank", on = "x", function(x, na.last = TRUE,
                                        ties.method = c(
                                          "average", "first", "last", "random", "max", "min"
                                        ), ...) {
  # The ranks of floats are not floats.
  in_base_r <- function() rewrap(base::rank(fetch(x), na.last, ties.method))
  route(list(x), host = in_base_r(), wrap = FALSE, weight = 150, device = {
    ties <- as_users_call(match.arg(ties.method))
    flag <- (is.logical(na.last) || is.numeric(na.last)) && length(na.last) == 1
    if (!flag && !identical(na.last, "keep")) {
      abort(
        "argument", "`na.last` must be TRUE, FALSE, NA or \"keep\", not ", describe_value(na.last),
        "."
      )
    }
    if (is.na(na.last)) x <- keep_where(x, !is.na(x))
    keep <- is.character(na.last)
    last <- keep || !isFALSE(as.logical(na.last))
    ranks <- if (ties == "random") random_ranks(x, keep, last) else cpp_rank(x, 0, ties, keep, last)
    with_attributes(ranks, names = names(x))
  })
})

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
