# Compiled forms that cross, join and summarise groups.

define("ordered", "Factors", compiled = function(x, ...) factor(x, ..., ordered = TRUE))

crossed_labels <- function(first, second, sep) {
  paste(first, rep(second, each = length(first)), sep = sep)
}

define_helper("crossed_levels", function(factors, sep) {
  own <- levels(factors[[1]])
  if (length(factors) == 1) {
    return(own)
  }
  folded_text("crossed_labels", own, crossed_levels(factors[-1], sep), sep)
})

define("interaction", "Factors", compiled = function(..., drop = FALSE, sep = ".") {
  keys <- list(...)
  if (length(keys) == 1 && is.list(keys[[1]])) keys <- keys[[1]]
  factors <- as_factors(keys, length(keys[[1]]))
  cells <- unname(cells_of(factors))
  found <- .factor(cells, nlevels(cells), crossed_levels(factors, sep))
  if (.is_set(drop)) factor(found) else found
})

define("unsplit", "Groups", compiled = function(value, f) {
  if (is.list(value[[1]]) || is.list(f)) stop("it needs vectors, and one factor")
  groups <- as.factor(f)
  stopifnot("the pieces do not fit `f`" = lengths(value) == tabulate(groups, nlevels(groups)))
  stopifnot("a group is missing" = !anyNA(groups))
  if (!is.null(names(value[[1]]))) stop("the pieces have names", cure = "use unname()")
  unlist(value, use.names = FALSE)[order(order(groups))]
})

define("by", "Groups", compiled = function(data, INDICES, FUN, ...) {
  if (is.matrix(data)) data <- as.data.frame(data)
  FUN <- match.fun(FUN)
  part <- function(rows) if (is.data.frame(data)) data[rows, , drop = FALSE] else data[rows]
  found <- apply_to_cells(seq_len(NROW(data)), INDICES, function(rows) FUN(part(rows), ...), NA)
  # The attribute stands for R's `call` and class, and keeps the whole from being returned.
  structure(found, call = NA)
})

define(c("margin.table", "marginSums"), "Groups", compiled = function(x, margin = NULL) {
  if (is.null(margin)) {
    return(sum(x))
  }
  sums <- array(apply(x, margin, sum), dim(x)[margin], dimnames(x)[margin])
  if (inherits(x, "table")) structure(sums, class = "table") else sums
})

# The block's variables become columns, the new ones in reverse order.
define("within", "Data frames", compiled = function(data, expr) {
  if (!is.data.frame(data)) stop("it needs a data frame")
  model <- list(formula = .expression(expr))
  columns <- .expand("within_code", model$formula, names(data))
  data[names(columns)] <- columns
  data
})

within_code <- function(block, columns) {
  steps <- if (is_call_to(block, "{")) as.list(block)[-1] else list(block)
  targets <- vapply(steps, function(step) {
    if (!is_call_to(step, c("<-", "=")) || any(c("<-", "=") %in% all.names(step[[3]]))) {
      stop("each statement must be one assignment")
    }
    all.vars(step[[2]])[1]
  }, "")
  values <- sapply(rev(unique(targets)), as.name, simplify = FALSE)
  evaluation_code(as.call(c(quote(`{`), steps, as.call(c(quote(list), values)))), columns)
}

define("data.matrix", "Data frames", compiled = function(frame) {
  as_numbers <- function(x) if (is.character(x)) as.integer(factor(x)) else .codes(x) + 0L
  frame[] <- lapply(frame, as_numbers)
  as.matrix(frame)
})
