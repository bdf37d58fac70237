# outer() and sweep(), which give a function lazy views that repeat their operands.

define("outer", "Margins",
  via = "mask", on = c("X", "Y"), rounds = TRUE, grows = TRUE, compiled = TRUE,
  before = quote(if (!identical(FUN, "*")) FUN <- users_function(FUN)),
  cost = alist(work = as.double(length(X)) * length(Y), weight = 8),
  device = function(X, Y, FUN = "*", ...) {
    product <- identical(FUN, "*")
    if (product && ...length() > 0) abort("argument", "using `...` with `FUN = \"*\"` is an error.")
    if (!product && is_vectorized_loop(FUN)) decline("`FUN` is a loop made by Vectorize()")
    sizes <- c(length(X), length(Y))
    x <- repeated_view(X, Y, sizes, c(1, 0))
    y <- repeated_view(Y, X, sizes, c(0, 1))
    shape_as_outer(if (product) floating_product(x, y) else FUN(x, y, ...), X, Y)
  }
)

define("%o%", "Margins",
  via = "mask", on = c("X", "Y"), direct = function(X, Y) outer(X, Y),
  compiled = function(X, Y) outer(X, Y)
)

# Such a function would wait for the device once for each element.
is_vectorized_loop <- function(f) identical(body(f), vectorized_body)
vectorized_body <- body(Vectorize(function(x) NULL))

# Host doubles become floats beside a float array, as they do in operators.
repeated_view <- function(x, other, extents, strides) {
  if (is.double(x) && !is_gpu(x) && cpp_prefers_float(list(other))) x <- cpp_array(x, TRUE)
  cpp_view(x, 0, extents, strides)
}

floating_product <- function(x, y) {
  if (!is.double(x) && !is.double(y)) x <- cpp_convert(x, "double")
  map_operation("*", x, y)
}

shape_as_outer <- function(values, X, Y) {
  padded <- function(x) labels_of(x) %else% vector("list", length(extents_of(x)))
  values <- as_users_call(`dim<-`(values, c(extents_of(X), extents_of(Y))))
  if (!is.null(labels_of(X) %else% labels_of(Y))) dimnames(values) <- c(padded(X), padded(Y))
  rewrap(values, list(X, Y))
}

define("sweep", "Margins",
  via = "mask", on = c("x", "STATS"), forces = c("FUN", "x", "MARGIN", "check.margin", "STATS"),
  before = quote(FUN <- users_function(FUN)), cost = alist(weight = 10), rounds = TRUE,
  # An operator takes x as it is, which spares two copies.
  host = quote(if (is.primitive(FUN) && is.array(x) && !is.object(STATS) && is_small(x)) {
    base::sweep(x, MARGIN, STATS, FUN, check.margin, ...)
  } else {
    call_original("sweep")
  }),
  device = function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
    margin <- check_margin(MARGIN, x, "x")
    if (check_flag(check.margin, "check.margin")) warn_of_misfit(STATS, dim(x)[margin])
    rewrap(FUN(x, spread_over(x, margin, STATS), ...), list(x, STATS))
  },
  compiled = function(x, MARGIN, STATS, FUN = `-`) {
    FUN <- match.fun(FUN)
    stopifnot(
      "`MARGIN` is not 1 or 2" = MARGIN == 1 || MARGIN == 2,
      "`STATS` does not fit the margin" = length(STATS) == dim(x)[MARGIN]
    )
    FUN(x, matrix(STATS, nrow(x), ncol(x), byrow = MARGIN == 2))
  }
)

# An array like x, which `stats` fills with the dimensions `margin` varying fastest.
spread_over <- function(x, margin, stats) {
  sizes <- as.double(dim(x))
  filling <- c(margin, seq_along(sizes)[-margin])
  strides <- `[<-`(sizes, filling, strides_of(sizes[filling]))
  period <- prod(sizes[margin])
  if (length(stats) > 0 && period %% length(stats) == 0) {
    strides[-margin] <- 0
  } else {
    period <- length(x)
  }
  if (length(stats) != period) {
    stats <- cpp_recycle(repeated_view(stats, x, length(stats), 1), period)
  }
  with_attributes(repeated_view(stats, x, sizes, strides), dim = dim(x))
}

# Base R judges any but the exact fit, on blanks of the margin's size.
warn_of_misfit <- function(stats, extents) {
  if (length(stats) != 1 && !identical(as.double(extents_of(stats)), as.double(extents))) {
    blank <- structure(logical(length(stats)), dim = dim(stats))
    as_users_call(base::sweep(base::array(FALSE, extents), seq_along(extents), blank, "&"))
  }
}
