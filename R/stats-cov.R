# Covariances and correlations.

device_cov <- function(x, y = NULL, use = "everything",
                       method = c("pearson", "kendall", "spearman")) {
  associate(stats::cov, FALSE, x, y, use, as_users_call(match.arg(method)))
}

device_cor <- function(x, y = NULL, use = "everything",
                       method = c("pearson", "kendall", "spearman")) {
  associate(stats::cor, TRUE, x, y, use, as_users_call(match.arg(method)))
}

cov <- mask("cov", on = c("x", "y"), home = "stats", device_cov)
cor <- mask("cor", on = c("x", "y"), home = "stats", device_cor)

# For each `use`, its position in Missing of src/linalg/covariance.h.
missing_rules <- c(
  all.obs = 0L, everything = 0L, complete.obs = 1L, na.or.complete = 1L, pairwise.complete.obs = 2L
)

associate <- function(f, correlation, x, y, use, method) {
  operands <- lapply(if (is.null(y)) list(x) else list(x, y), function(a) {
    if (is.data.frame(a)) check_data(a, "x") else a
  })
  use <- check_association(operands, use, method, correlation)
  host <- function() do.call(f, c(fetch_all(operands), use = use, method = method))
  matrices <- vapply(operands, is.matrix, NA)
  if (any(lengths(operands) == 0)) {
    result <- as_users_call(host())
    return(if (any(matrices)) rewrap(result, operands) else result)
  }
  # Base R does about four multiply-adds in the time that it takes to add two elements.
  work <- as.double(length(operands[[1]])) * columns_of(operands[[length(operands)]]) / 4
  route(operands, device_association(operands, use, method, correlation), host(),
    work = work, size = 0, dense = all(matrices), wrap = any(matrices)
  )
}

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
  labels <- lapply(list(x, y), function(a) if (is.matrix(a)) dimnames(a)[[2]])
  with_attributes(found$values,
    dim = c(columns_of(x), columns_of(y)), dimnames = if (any(lengths(labels) > 0)) labels
  )
}
