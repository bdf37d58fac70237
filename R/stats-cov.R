# Covariances and correlations.

define(c("cov", "cor"), "Association", "stats",
  via = "mask", on = c("x", "y"), forces = c("use", "method", "y", "x"),
  scoped = quote(frames_as_matrices(x, y)),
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
  compiled = function(x, y = NULL, use = "everything",
                      method = c("pearson", "kendall", "spearman")) {
    rule <- match.arg(
      use, c("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")
    )
    method <- match.arg(method)
    scaled <- switch(.name, cor = TRUE, cov = FALSE)
    by_pairs <- switch(rule, pairwise.complete.obs = TRUE, FALSE)
    if (!scaled && by_pairs && switch(method, pearson = FALSE, TRUE)) {
      stop("a covariance of ranks cannot use pairwise observations")
    }
    if (is.null(y)) {
      if (!.has_columns(x)) stop("`x` is a vector, and there is no `y`")
      column_association(as.matrix(x), NULL, rule, method, scaled)
    } else if (!.has_columns(x) && !.has_columns(y)) {
      vector_association(x, y, rule, method, scaled)
    } else {
      column_association(as.matrix(x), as.matrix(y), rule, method, scaled)
    }
  }
)

# A covariance from centred sums, or with `scaled` a correlation.
define_helper("from_centred_sums", function(xy, xx, yy, pairs, scaled) {
  if (!all(is.finite(xy))) stop("a value is missing or infinite")
  if (!scaled) {
    return(xy / (pairs - 1))
  }
  # Smaller sums have lost digits, which R's long doubles keep.
  if (!all(xx > 1e-290 & yy > 1e-290 & xx + yy < Inf)) stop("a standard deviation is zero")
  pmax(pmin(xy / sqrt(xx) / sqrt(yy), 1), -1)
})

define_helper("vector_association", function(x, y, rule, method, scaled) {
  if (switch(method, pearson = FALSE, TRUE)) {
    if (switch(rule, everything = FALSE, all.obs = FALSE, TRUE)) {
      if (length(x) != length(y)) stop("`x` and `y` differ in length")
      complete <- !is.na(x) & !is.na(y)
      x <- x[complete]
      y <- y[complete]
    }
    x <- rank(x)
    y <- rank(y)
  }
  if (switch(method, kendall = TRUE, FALSE)) {
    if (length(x) != length(y) || length(x) < 2) stop("there are fewer than two pairs")
    a <- sign(outer(x, x, `-`))
    b <- sign(outer(y, y, `-`))
    return(from_centred_sums(sum(a * b), sum(a * a), sum(b * b), 2, scaled))
  }
  sums <- .comoments(x, y)
  if (sums$pairs < sums$length && switch(rule, all.obs = TRUE, FALSE)) stop("a value is missing")
  if (sums$pairs < sums$length && switch(rule, everything = TRUE, FALSE)) {
    NA_real_
  } else {
    if (sums$pairs < 2) stop("there are fewer than two pairs")
    from_centred_sums(sums$xy, sums$xx, sums$yy, sums$pairs, scaled)
  }
})

define_helper("centred_columns", function(x, method) {
  switch(method,
    kendall = stop("Kendall's method needs two vectors"),
    spearman = apply(x, 2, rank) - (nrow(x) + 1) / 2,
    pearson = sweep(x, 2, colMeans(x))
  )
})

define_helper("column_association", function(x, y, rule, method, scaled) {
  if (!is.null(y) && nrow(x) != nrow(y)) stop("`x` and `y` differ in their number of rows")
  if (switch(rule, complete.obs = TRUE, na.or.complete = TRUE, FALSE)) {
    complete <- rowSums(is.na(cbind(x, y))) == 0
    x <- x[complete, , drop = FALSE]
    if (!is.null(y)) y <- y[complete, , drop = FALSE]
  }
  if (nrow(x) < 2) stop("there are fewer than two rows")
  a <- centred_columns(x, method)
  if (is.null(y)) {
    xy <- crossprod(a)
    xx <- matrix(xy[(seq_len(ncol(x)) - 1L) * (ncol(x) + 1L) + 1L], ncol(x), ncol(x))
    found <- from_centred_sums(xy, xx, t(xx), nrow(x), scaled)
    # The diagonal of correlations is exactly 1.
    return(if (scaled) pmax(found, 2 * (row(xy) == col(xy)) - 1) else found)
  }
  b <- centred_columns(y, method)
  xy <- crossprod(a, b)
  xx <- matrix(colSums(a^2), ncol(x), ncol(y))
  from_centred_sums(xy, xx, matrix(colSums(b^2), ncol(x), ncol(y), byrow = TRUE), nrow(x), scaled)
})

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
