# Compiled forms that compare values with each other.

has_other_attributes <- function(x) {
  !all(is.element(names(attributes(x)), c("names", "dim", "dimnames")))
}

define("identical", "Equal values", compiled = function(x, y) {
  if (is.null(x) || is.null(y)) {
    return(is.null(x) && is.null(y))
  }
  is_alike <- .same_attributes(x, y) && length(x) == length(y)
  if (is.character(x) != is.character(y)) {
    return(FALSE)
  }
  types <- function(v) c(is.double(v), is.logical(v))
  gaps <- function(v) if (is.character(v)) is.na(v) else is.na(v) + is.nan(v)
  is_alike && all(types(x) == types(y), gaps(x) == gaps(y), x == y, na.rm = TRUE)
})

# isTRUE(all.equal()), which needs no message.
define_helper("is_nearly_equal", function(target, current, tolerance = 0x1p-26) {
  stopifnot("only numbers can be compared" = is.numeric(target) && is.numeric(current))
  if (!.same_attributes(target, current) || length(target) != length(current)) {
    return(FALSE)
  }
  differs <- !is.na(target) & !is.na(current) & target != current
  count <- max(sum(differs), 1L)
  gap <- sum(abs(as.double(target) - current)[differs]) / count
  size <- sum(abs(as.double(target))[differs]) / count
  if (is.finite(size) && size > tolerance) gap <- gap / size
  all(is.na(target) == is.na(current)) && !is.na(gap) && gap <= tolerance
})

define("is.element", "Equal values", compiled = function(el, table) match(el, table, 0L) > 0L)

define("intersect", "Equal values", forces = c("x", "y"), compiled = function(x, y) {
  stopifnot("a set is NULL" = !is.null(x) && !is.null(y))
  c(unique(as.vector(x)[x %in% y]), as.vector(y)[0])
})

define("p.adjust", "Order", "stats", compiled = function(p, method = "holm") {
  method <- match.arg(method, p.adjust.methods)
  stopifnot("a p-value is missing" = !anyNA(p))
  n <- length(p)
  values <- as.double(p)
  rank <- seq_len(n)
  ascending <- order(values)
  from_above <- function(weights) rev(cummin(rev(weights * values[ascending])))
  if (n > 1 && method != "none") {
    values[ascending] <- pmin(1, switch(method,
      bonferroni = n * values[ascending],
      holm = cummax((n + 1L - rank) * values[ascending]),
      hochberg = from_above(n + 1L - rank),
      BY = from_above(sum(1 / rank) * n / rank),
      hommel = stop("this `method` is not supported"),
      from_above(n / rank)
    ))
  }
  .named_like(values, p)
})

define("setequal", "Equal values", compiled = function(x, y) all(x %in% y) && all(y %in% x))

# duplicated() of a matrix or a data frame.
define_helper("repeated_rows", function(x, from_last) {
  codes <- function(column) as.double(.codes(column))
  rows <- unname(if (is.data.frame(x)) do.call(cbind, lapply(x, codes)) else x)
  stopifnot(
    "a value is missing" = !anyNA(rows), "there is only one column" = ncol(rows) > 1,
    "the matrix has names" = is.data.frame(x) || is.null(dimnames(x))
  )
  n <- nrow(rows)
  repeats <- vapply(seq_len(n), function(i) {
    for (k in if (from_last) i + seq_len(n - i) else seq_len(i - 1L)) {
      if (all(rows[k, ] == rows[i, ])) {
        return(TRUE)
      }
    }
    FALSE
  }, NA)
  if (is.matrix(x) && .in_r("duplicates_are_array")) array(repeats, n) else repeats
})

duplicates_are_array <- function() is.array(duplicated(base::diag(2)))
