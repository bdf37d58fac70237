# R's own functions, written again in the part of R that compiles. They are translated, never run.
#
# A parameter that is left out is refused by name. stop() refuses, or, where it depends on the
# data, sends the call to the host.

# A row of the operation table, which the translator supplies. `flags` are its last operands.
.operation <- function(.name, ..., flags) NULL

log <- function(x, base) if (missing(base)) .operation("log", x) else .operation("log", x, base)

round <- function(x, digits) {
  if (missing(digits)) .operation("round", x) else .operation("round", x, digits)
}

signif <- function(x, digits = 6) .operation("signif", x, digits)

atan2 <- function(y, x) .operation("atan2", y, x)

beta <- function(a, b) .operation("beta", a, b)

lbeta <- function(a, b) .operation("lbeta", a, b)

choose <- function(n, k) .operation("choose", n, k)

lchoose <- function(n, k) .operation("lchoose", n, k)

factorial <- function(x) gamma(x + 1)

lfactorial <- function(x) lgamma(x + 1)

xor <- function(x, y) (x | y) & !(x & y)

pmin <- function(a, b, ..., na.rm = FALSE) {
  both <- .operation("pmin", a, b, flags = list(na.rm))
  if (length(list(...)) == 0) both else pmin(both, ..., na.rm = na.rm)
}

pmax <- function(a, b, ..., na.rm = FALSE) {
  both <- .operation("pmax", a, b, flags = list(na.rm))
  if (length(list(...)) == 0) both else pmax(both, ..., na.rm = na.rm)
}

isTRUE <- function(x) is.logical(x) && length(x) == 1 && !is.na(x) && x

isFALSE <- function(x) is.logical(x) && length(x) == 1 && !is.na(x) && !x

anyNA <- function(x) any(is.na(x))

NROW <- function(x) if (is.null(dim(x))) length(x) else nrow(x)

NCOL <- function(x) if (is.null(x)) stop() else if (is.null(dim(x))) 1L else ncol(x)

setNames <- function(object, nm) `names<-`(object, nm)

vector <- function(mode, length) {
  switch(mode,
    numeric = ,
    double = numeric(length),
    integer = integer(length),
    logical = logical(length),
    stop()
  )
}

seq <- function(from = 1, to = 1, by, length.out, along.with) {
  given <- 5 - missing(from) - missing(to) - missing(by) - missing(length.out) - missing(along.with)
  if (!missing(along.with)) {
    if (given > 1) stop()
    seq_along(along.with)
  } else if (!missing(length.out)) {
    # With integers, R's type depends on the values.
    if (given != 3 || missing(from) || !is.double(from)) stop()
    count <- ceiling(length.out)
    if (missing(to)) {
      return(unname(from) + (seq_len(count) - 1) * unname(by))
    }
    if (count < 2) stop()
    unname(c(from + (seq_len(count - 1) - 1) * ((to - from) / (count - 1)), to))
  } else if (!missing(by)) {
    steps <- (to - from) / by
    stopifnot(length(steps) == 1, steps > 0, abs(to - from) > 1e-13 * max(abs(from), abs(to)))
    values <- unname(from) + (0:floor(steps + 1e-10)) * unname(by)
    stopifnot(is.double(values) | is.integer(to))
    pmin(pmax(values, min(from, to)), max(from, to))
  } else if (missing(to)) {
    if (length(from) == 1) 1:from else seq_along(from)
  } else {
    from:to
  }
}

seq.int <- function(from, to) from:to

head <- function(x, n = 6L) {
  if (is.matrix(x)) stop()
  x[seq_len(if (n < 0) max(length(x) + n, 0) else min(n, length(x)))]
}

tail <- function(x, n = 6L) {
  if (is.matrix(x)) stop()
  kept <- if (n < 0) max(length(x) + n, 0) else min(n, length(x))
  if (kept != floor(kept)) stop()
  x[length(x) - kept + seq_len(kept)]
}

append <- function(x, values) c(x, values)

replace <- function(x, list, values) {
  x[list] <- values
  x
}

diag <- function(x) {
  if (is.matrix(x)) {
    along <- seq_len(min(nrow(x), ncol(x)))
    if (!is.null(names(x[, 1])) && !is.null(names(x[1, ]))) stop()
    return(unname(x)[along + (along - 1L) * nrow(x)])
  }
  if (length(x) != 1 && (!is.null(names(x)) || !is.double(x))) stop()
  n <- if (length(x) == 1) x else length(x)
  square <- matrix(0, n, n)
  square[cbind(seq_len(n), seq_len(n))] <- if (length(x) == 1) 1 else x
  square
}

row <- function(x) matrix(seq_len(nrow(x)), nrow(x), ncol(x))

col <- function(x) matrix(seq_len(ncol(x)), nrow(x), ncol(x), byrow = TRUE)

lower.tri <- function(x, diag = FALSE) row(x) + diag > col(x)

upper.tri <- function(x, diag = FALSE) row(x) < col(x) + diag

`%o%` <- function(X, Y) outer(X, Y)

rowSums <- function(x, na.rm = FALSE) apply(x + 0, 1, sum, na.rm = na.rm)

colSums <- function(x, na.rm = FALSE) apply(x + 0, 2, sum, na.rm = na.rm)

rowMeans <- function(x, na.rm = FALSE) apply(x + 0, 1, mean, na.rm = na.rm)

colMeans <- function(x, na.rm = FALSE) apply(x + 0, 2, mean, na.rm = na.rm)

Reduce <- function(f, x, init) {
  f <- match.fun(f)
  if (missing(init)) {
    result <- x[[1]]
    for (element in x[-1]) result <- f(result, element)
  } else {
    result <- init
    for (element in x) result <- f(result, element)
  }
  result
}

`diag<-` <- function(x, value) {
  along <- seq_len(min(nrow(x), ncol(x)))
  stopifnot(length(value) == 1 | length(value) == length(along))
  x[along + (along - 1L) * nrow(x)] <- value
  x
}

sweep <- function(x, MARGIN, STATS, FUN = `-`) {
  FUN <- match.fun(FUN)
  if (length(STATS) != dim(x)[MARGIN] || (MARGIN != 1 && MARGIN != 2)) stop()
  FUN(x, matrix(STATS, nrow(x), ncol(x), byrow = MARGIN == 2))
}

# Where R would raise an error the device gives up, and R then runs the handler.
tryCatch <- function(expr, error) expr
