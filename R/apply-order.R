# The rows of `slice_functions` that sort or select.

slice_order <- function(slices, ..., na.last = TRUE, decreasing = FALSE) {
  if (!is.na(na.last)) {
    keys <- list(slice_columns(slices))
    decreasing <- check_flag(decreasing, "decreasing")
    slice_result(cpp_order(keys, slices$size, decreasing, check_flag(na.last, "na.last")))
  }
}

slice_sort <- function(slices, decreasing = FALSE, na.last = NA, ...) {
  decreasing <- check_flag(decreasing, "decreasing")
  x <- slice_columns(slices)
  if (isTRUE(na.last) || !has_missing(x)) {
    slice_result(cpp_sort(x, slices$size, decreasing), common_sorted_names(slices, decreasing))
  }
}

# The names of the sorted slices, if they are the same for all.
common_sorted_names <- function(slices, decreasing) {
  labels <- slices$names
  if (!is.null(labels)) {
    places <- slice_order(slices, decreasing = decreasing)$values
    sorted <- cpp_values_at(base::match(labels, labels), places)
    first <- output_of(sorted, 1, slices$size)
    if (!any_true(map_operation("!=", sorted, first))) labels[fetch(first)]
  }
}

slice_rank <- function(slices, na.last = TRUE, ties.method = "average", ...) {
  methods <- c("average", "first", "last", "max", "min")
  ties <- methods[pmatch(ties.method[1], methods)]
  keep <- identical(na.last, "keep")
  if (!is.na(ties) && (keep || isTRUE(na.last) || isFALSE(na.last))) {
    ranks <- cpp_rank(slice_columns(slices), slices$size, ties, keep, !isFALSE(na.last))
    slice_result(ranks, slices$names)
  }
}

slice_median <- function(slices, na.rm = FALSE, ...) {
  na.rm <- check_flag(na.rm, "na.rm")
  medians <- cpp_median(slice_columns(slices), slices$size, na.rm)
  if (!is.double(slices$x)) {
    # Only the mean of two middle values is a double.
    present <- slices
    present$x <- !is.na(slices$x)
    counts <- reduce_slices("sum", present)
    averaged <- counts %% 2 == 0 & counts > 0 & (na.rm | counts == slices$size)
    if (!any(averaged)) medians <- cpp_convert(medians, typeof(slices$x))
  }
  slice_result(medians)
}

slice_mad <- function(slices, ..., constant = 1.4826, na.rm = FALSE) {
  na.rm <- check_flag(na.rm, "na.rm")
  size <- slices$size
  x <- slice_columns(slices)
  centres <- cpp_median(x, size, na.rm)
  # An infinite centre gives a deviation of NaN, which `na.rm` does not remove.
  if (length(constant) == 1 && !any(is.infinite(centres) | is.nan(centres))) {
    each_centre <- cpp_view(centres, 0, c(size, slices$count), c(0, 1))
    deviations <- map_operation("abs", map_operation("-", x, each_centre))
    slice_result(constant * cpp_median(deviations, size, na.rm))
  }
}

# Type 7 only, for probabilities from 0 to 1.
slice_quantile <- function(slices, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, ...) {
  labels <- names(as_users_call(stats::quantile(0, probs, names = names)))
  if (length(probs) == 0 || !isTRUE(all(probs >= 0 & probs <= 1))) {
    return(NULL)
  }
  na.rm <- check_flag(na.rm, "na.rm")
  slice_result(cpp_quantiles(slice_columns(slices), slices$size, probs, na.rm), labels)
}

slice_iqr <- function(slices, na.rm = FALSE, ...) {
  quartiles <- slice_quantile(slices, c(0.25, 0.75), na.rm)$values
  quartile <- function(which) cpp_view(quartiles, which - 1, slices$count, 2)
  slice_result(map_operation("-", quartile(2), quartile(1)))
}
