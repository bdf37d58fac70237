# The row and column statistics of the matrixStats package.

# Each form takes slices_of() a matrix and some of the original's arguments. It gives a value for
# each slice, or a matrix with a row for each.
margin_forms <- list(
  Sums2 = function(slices, na.rm) reduce_slices("sum", slices, na.rm),
  Means2 = function(slices, na.rm) reduce_slices("mean", slices, na.rm),
  Prods = function(slices, na.rm, method) {
    if (!identical(method[1], "direct")) leave_to_host()
    reduce_slices("prod", slices, na.rm)
  },
  Vars = function(slices, na.rm) rewrap(variances(slices, na.rm)),
  Mins = function(slices, na.rm) margin_extreme(slices, "min", na.rm),
  Maxs = function(slices, na.rm) margin_extreme(slices, "max", na.rm),
  Ranges = function(slices, na.rm) {
    c(margin_extreme(slices, "min", na.rm), margin_extreme(slices, "max", na.rm))
  },
  Medians = function(slices, na.rm) margin_medians(slices, na.rm),
  Mads = function(slices, constant, na.rm) {
    if (any_true(is.infinite(slices$x))) decline("the matrix has an infinite value")
    slices$x <- abs(slices$x - for_each_element(margin_medians(slices, na.rm), slices))
    constant * margin_medians(slices, na.rm)
  },
  Quantiles = function(slices, probs, na.rm, type) {
    if (!isTRUE(type == 7 && all(probs >= 0 & probs <= 1)) || length(probs) == 0) leave_to_host()
    if (any_true(is.infinite(slices$x))) decline("the matrix has an infinite value")
    found <- cpp_quantiles(slice_columns(slices), slices$height, probs, TRUE)
    found <- row_for_each(found, length(probs), slices)
    if (na.rm) found else ifelse(cpp_recycle(count_in(slices, is.na) > 0, length(found)), NA, found)
  },
  OrderStats = function(slices, which) {
    if (has_missing(slices$x) || !is_position(which, slices$size)) leave_to_host()
    sorted <- cpp_sort(slice_columns(slices), slices$height, FALSE)
    cpp_view(sorted, which - 1, slices$count, slices$size)
  },
  Counts = function(slices, value, na.rm) {
    value <- as.vector(value, typeof(slices$x))
    if (is.na(value)) {
      return(count_in(slices, is.na))
    }
    count_in(slices, function(x) x == value, na.rm)
  },
  Anys = function(slices, value, na.rm) any_match(slices, value, na.rm, TRUE),
  Alls = function(slices, value, na.rm) !any_match(slices, value, na.rm, FALSE),
  AnyNAs = function(slices) count_in(slices, is.na) > 0,
  LogSumExps = function(slices, na.rm) {
    if (!all_finite(slices$x)) decline("the matrix has a missing or infinite value")
    largest <- reduce_slices("max", slices)
    excess <- slices$x - for_each_element(largest, slices)
    # Leaving out one greatest term keeps the digits of a sum that is close to it.
    others <- reduce_slices("sum", replace(slices, "x", list(ifelse(excess < 0, exp(excess), 0))))
    slices$x <- excess
    largest + log1p(others + (count_in(slices, function(x) x == 0) - 1))
  },
  Ranks = function(slices, ties.method) {
    ties <- ties.method[1]
    if (!ties %in% c("average", "first", "last", "min", "max")) leave_to_host()
    if (ties %in% c("first", "last") && has_missing(slices$x)) leave_to_host()
    row_for_each(cpp_rank(slice_columns(slices), slices$height, ties, TRUE), slices$size, slices)
  },
  Cumsums = function(slices) margin_scan(slices, "cumsum"),
  Cumprods = function(slices) margin_scan(slices, "cumprod"),
  Cummins = function(slices) margin_scan(slices, "cummin"),
  Cummaxs = function(slices) margin_scan(slices, "cummax")
)

define(paste0(c("row", "col"), rep(names(margin_forms), each = 2)), NULL, "matrixStats",
  via = "scope", scoped = quote(margin_statistic(.name))
)

is_position <- function(i, size) is.numeric(i) && isTRUE(i >= 1 & i <= size & i == trunc(i))

row_for_each <- function(columns, height, slices) {
  cpp_view(columns, 0, c(slices$count, height), c(height, 1))
}

# A slice's value at each of its elements.
for_each_element <- function(values, slices) {
  steps <- if (slices$by_row) c(1, 0) else c(0, 1)
  cpp_view(values, 0, c(slices$rows, length(slices$x) / slices$rows), steps)
}

count_in <- function(slices, test, na.rm = FALSE) {
  slices$x <- test(slices$x)
  cpp_convert(reduce_slices("sum", slices, na.rm), "integer")
}

# Whether the comparison of any element with `value` gives `outcome`.
any_match <- function(slices, value, na.rm, outcome) {
  matches <- if (is.na(value)) {
    is.na(slices$x)
  } else if (is.logical(value)) {
    (slices$x != 0) == value
  } else {
    slices$x == as.vector(value, typeof(slices$x))
  }
  slices$x <- matches == outcome
  found <- count_in(slices, identity, TRUE) > 0
  if (na.rm) found else found | ifelse(count_in(slices, is.na) > 0, NA, FALSE)
}

margin_medians <- function(slices, na.rm) cpp_median(slice_columns(slices), slices$height, na.rm)

margin_extreme <- function(slices, end, na.rm) {
  if (na.rm && has_missing(slices$x)) {
    # A slice with no values gives an infinity, and with it doubles.
    if (any_true(count_in(slices, is.na) == slices$size)) decline("a row or column has no values")
    slices$x[is.na(slices$x)] <- cpp_extremes(slices$x)[if (end == "min") 2 else 1]
  }
  reduce_slices(end, slices)
}

margin_scan <- function(slices, name) {
  if (!is.double(slices$x) && name %in% c("cumsum", "cumprod")) {
    if (name == "cumprod" || sum(abs(slices$x + 0), na.rm = TRUE) > .Machine$integer.max) {
      decline("the integers may overflow")
    }
  }
  if (is.double(slices$x) && has_missing(slices$x)) decline("the matrix has a missing value")
  row_for_each(cpp_scan(slice_columns(slices), name, slices$height), slices$size, slices)
}

# The value of a call of matrixStats' function `name`, or NULL to let its own code run.
margin_statistic <- function(name, frame = parent.frame()) {
  original <- getExportedValue("matrixStats", name)
  parameters <- names(formals(original))
  x <- frame[[parameters[1]]]
  if (!may_gain(x) || !is.matrix(x) || is_foreign(x) || !is_plain_margin_call(x, frame)) {
    return(NULL)
  }
  form <- margin_forms[[substring(name, 4)]]
  by_row <- startsWith(name, "row")
  settings <- mget(setdiff(parameters[-1], c("rows", "cols", "dim.", "center", "...")), frame)
  sorts <- grepl("Medians|Mads|Quantiles|Ranks|Order", name)
  unwrap(where_it_pays(x, weight = if (sorts) 20 else 2, device = {
    x <- lift(x)
    if (!is.null(frame$rows)) x <- or_leave(x[frame$rows, , drop = FALSE])
    if (!is.null(frame$cols)) x <- or_leave(x[, frame$cols, drop = FALSE])
    if (any(dim(x) < 2)) leave_to_host()
    modest <- replace(settings, names(settings) == "which", 1)
    model <- or_leave(do.call(original, c(list(model_matrix_like(x)), modest)))
    slices <- slices_of(with_attributes(flat_on_device(x), dim = dim(x)), 2 - by_row)
    values <- do.call(form, c(list(slices), settings[names(formals(form))[-1]]))
    shaped_like_model(values, model, x, by_row)
  }))
}

is_plain_margin_call <- function(x, frame) {
  plain <- function(subscript) is.null(subscript) || (!is.character(subscript) && !anyNA(subscript))
  is.null(frame$center) && identical(frame$dim. %else% dim(x), dim(x)) &&
    eval(quote(...length()), frame) == 0 && plain(frame$rows) && plain(frame$cols)
}

# The original then raises the error or the warning itself.
or_leave <- function(expr) {
  value <- tryCatch(list(expr), error = function(error) NULL, warning = function(warning) NULL)
  if (is.null(value)) leave_to_host()
  value[[1]]
}

# Versions of matrixStats differ in which names they keep. So the original first runs on this small
# matrix, whose labels tell its rows from its columns wherever they end up.
model_matrix_like <- function(x) {
  labels <- list(c("row", "row"), c("col", "col", "col"))
  labels[vapply(1:2, function(i) is.null(dimnames(x)[[i]]), NA)] <- list(NULL)
  names(labels) <- names(dimnames(x))
  base::matrix(vector(typeof(x), 6), 2, 3, dimnames = if (!is.null(dimnames(x))) labels)
}

shaped_like_model <- function(values, model, x, by_row) {
  count <- dim(x)[2 - by_row]
  relabel <- function(labels) {
    from <- base::match(labels[1], c("row", "col"))
    if (isTRUE(from > 0)) dimnames(x)[[from]] else labels
  }
  values <- cpp_convert(values, typeof(model))
  if (!is.matrix(model)) {
    return(with_attributes(values, names = relabel(names(model))))
  }
  values <- with_attributes(values, dim = c(count, length(values) / count))
  # Only results in the shape of x have a column for each slice.
  if (!by_row && nrow(model) == 2) values <- t(values)
  with_attributes(values, dim = dim(values), dimnames = if (!is.null(dimnames(model))) {
    lapply(dimnames(model), relabel)
  })
}
