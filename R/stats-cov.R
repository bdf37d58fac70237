# Covariances and correlations.

define(c("cov", "cor"), "Association", "stats",
  via = "mask", on = c("x", "y"), forces = c("use", "method", "y", "x"),
  before = quote({
    method <- as_users_call(match.arg(method))
    if (is.data.frame(x)) x <- check_data(x, "x")
    if (is.data.frame(y)) y <- check_data(y, "y")
    operands <- c(list(x), if (!is.null(y)) list(y))
    use <- check_association(operands, use, method, .name == "cor")
  }),
  # Base R does about four multiply-adds in the time that it takes to add two elements.
  cost = alist(
    operands = operands, work = as.double(length(x)) * columns_of(y %else% x) / 4, size = 0,
    dense = is.matrix(x) && is.matrix(y %else% x)
  ),
  wrap = function(found, operands) if (is.matrix(found)) rewrap(found, operands) else found,
  device = function(x, y = NULL, use = "everything", method = c("pearson", "kendall", "spearman")) {
    need_elements(x, y %else% x)
    device_association(c(list(x), if (!is.null(y)) list(y)), use, method, .name == "cor")
  },
  compiled = function(x, y) {
    if (is.matrix(x) || is.matrix(y) || length(x) != length(y) || length(x) < 2) stop()
    found <- sum((x - mean(x)) * (y - mean(y))) / (length(x) - 1)
    ratio <- switch(.name, cov = found, cor = found / sd(x) / sd(y))
    if (!is.finite(ratio)) stop()
    switch(.name, cov = ratio, cor = max(min(ratio, 1), -1))
  }
)

# For each `use`, its position in Missing of src/linalg/covariance.h.
missing_rules <- c(
  all.obs = 0L, everything = 0L, complete.obs = 1L, na.or.complete = 1L, pairwise.complete.obs = 2L
)

# An array that is not a matrix counts as a vector.
columns_of <- function(x) if (is.matrix(x)) ncol(x) else 1
observations_of <- function(x) if (is.matrix(x)) nrow(x) else length(x)

# Returns the full name of `use`.
check_association <- function(operands, use, method, correlation) {
  uses <- names(missing_rules)
  found <- if (is.character(use) && length(use) == 1) uses[pmatch(use, uses)] else NA
  if (is.na(found)) {
    abort(
      "argument", "invalid 'use' argument.\nIt must be one of ", toString(dQuote(uses, FALSE)), "."
    )
  }
  if (length(operands) == 1 && !is.matrix(operands[[1]])) {
    abort("argument", "supply both 'x' and 'y' or a matrix-like 'x'.")
  }
  if (length(operands) == 2 && observations_of(operands[[1]]) != observations_of(operands[[2]])) {
    shapes <- vapply(operands, format_shape, "")
    abort("shape", "incompatible dimensions.\n{1} is ", shapes[1], " and {2} is ", shapes[2], ".")
  }
  if (!correlation && method != "pearson" && found == "pairwise.complete.obs") {
    abort("argument", "cannot handle 'pairwise.complete.obs'.\nOnly `cor()` takes it with ranks.")
  }
  found
}

device_association <- function(operands, use, method, correlation) {
  if (method == "kendall") decline("the device has no Kendall's tau")
  if (use == "all.obs" && any(vapply(operands, anyNA, NA))) {
    abort("value", "missing observations in cov/cor.")
  }
  x <- operands[[1]]
  y <- operands[[length(operands)]]
  found <- cpp_covariance(
    operands, observations_of(x), correlation, method == "spearman", missing_rules[[use]]
  )
  if (use == "complete.obs" && found$observations == 0) abort("value", "no complete element pairs.")
  if (!is.matrix(x) && !is.matrix(y)) {
    return(fetch(found$values))
  }
  labels <- pair_labels(if (is.matrix(x)) colnames(x), if (is.matrix(y)) colnames(y))
  with_attributes(found$values, dim = c(columns_of(x), columns_of(y)), dimnames = labels)
}
