# Small functions of base R that compiled code writes over others.

define("is.complex", "Types", compiled = function(x) is_complex(x))

define("is.atomic", "Types", compiled = function(x) {
  if (is.null(x)) stop("versions of R differ for NULL")
  !is.list(x) && !is.function(x)
})

define_helper("with_storage", function(x, mode, setter) {
  if (is.factor(x) || is.list(x) || is.character(x)) stop("it needs numbers")
  if (is.ts(x) || inherits(x, "table")) stop("it needs numbers with no class")
  if (setter == "mode<-" && mode == "numeric" && is.numeric(x)) {
    return(x)
  }
  values <- switch(mode,
    numeric = ,
    double = as.double(x),
    integer = as.integer(x),
    logical = as.logical(x),
    stop("this mode is not supported")
  )
  found <- is.na(x)
  found[] <- values
  found
})

define("is.na<-", "Missing values", compiled = function(x, value) replace(x, value, NA))

# The device has no garbage, and no console to flush.
define("gc", "Control", compiled = function(verbose = FALSE) {
  structure(.lazy_list(not_computed()), class = "memory")
})

define("sort.int", "Order",
  forces = "partial",
  compiled = function(x, partial = NULL, na.last = NA, decreasing = FALSE, method,
                      index.return = FALSE) {
    if (!is.numeric(x) || (!missing(method) && method == "quick" && .is_set(index.return))) {
      stop("it needs numbers, and a method that keeps ties in order")
    }
    sort(x, decreasing, na.last, partial, index.return)
  }
)

define("sort.list", "Order", compiled = function(x, decreasing = FALSE) {
  order(x, decreasing = decreasing)
})

define("ppoints", "Order", "stats", compiled = function(n, a = if (count <= 10) 3 / 8 else 1 / 2) {
  count <- if (length(n) > 1) length(n) else n
  (seq_len(count) - a) / (count + 1 - 2 * a)
})

define("qqnorm", "Order", "stats", compiled = function(y, plot.it = TRUE) {
  if (plot.it) stop("the device cannot plot", cure = "set `plot.it = FALSE`")
  stopifnot("a value is missing" = length(y) > 1 && !anyNA(y))
  list(x = qnorm(ppoints(length(y)))[order(order(y))], y = y)
})

define("sequence", "Building", compiled = function(nvec) {
  counts <- as.integer(nvec)
  seq_len(sum(counts)) - rep(cumsum(counts) - counts, counts)
})

define("simplify2array", "Applying", compiled = function(x, higher = TRUE) {
  sapply(x, identity, simplify = if (.is_set(higher)) "array" else TRUE)
})

define("arrayInd", "Positions", compiled = function(ind, .dim) {
  before <- as.integer(ind) - 1L
  sizes <- as.integer(.dim)
  strides <- as.integer(cumprod(sizes) / sizes)
  outer(before, seq_along(sizes), function(i, k) i %/% strides[k] %% sizes[k] + 1L)
})

define("modifyList", "Lists", "utils", compiled = function(x, val) {
  lapply(val, function(part) if (is.list(part) || is.null(part)) stop("it needs plain values"))
  stopifnot("a value has no name" = length(names(val)) == length(val) && all(names(val) != ""))
  x[names(val)] <- val
  x
})

define(c("bitwShiftL", "bitwShiftR"), "Mathematics", compiled = function(a, n) {
  shifted <- floor(as.vector(a) * 2^switch(.name, bitwShiftL = as.vector(n), -as.vector(n)))
  stopifnot("a value is out of range" = a >= 0 & a %% 1 == 0 & n %in% 0:31 & shifted < 2^31)
  as.integer(shifted)
})

define("as.dist", "Distances", "stats", compiled = function(m) {
  stopifnot("the matrix is not square" = is.matrix(m) && nrow(m) == ncol(m))
  if (!.has_known_names(m)) {
    return(structure(unname(m)[lower.tri(m)], Size = nrow(m), Labels = NA, class = "dist"))
  }
  labels <- if (is.null(rownames(m))) colnames(m) else rownames(m)
  structure(unname(m)[lower.tri(m)], Size = nrow(m), Labels = labels, class = "dist")
})

define("cov.wt", "Association", "stats", compiled = function(x, wt, cor = FALSE) {
  x <- as.matrix(x)
  shares <- if (missing(wt)) rep(1 / nrow(x), nrow(x)) else wt / sum(wt)
  stopifnot("the weights do not fit" = length(shares) == nrow(x) && all(shares >= 0))
  stopifnot("a value is not finite" = is.finite(x))
  center <- colSums(x * shares)
  covariance <- crossprod(sweep(x, 2, center) * sqrt(shares)) / (1 - sum(shares^2))
  c(
    list(cov = covariance, center = center, n.obs = nrow(x)), if (!missing(wt)) list(wt = shares),
    if (.is_set(cor)) list(cor = cov2cor(covariance))
  )
})

define(c("start", "end"), "Series", "stats", compiled = function(x) {
  times <- tsp(as.ts(x))
  steps <- times[[switch(.name, start = 1, 2)]] * times[[3]]
  stopifnot("the time is between two periods" = abs(steps - round(steps)) < 1e-6)
  stopifnot("the frequency is not a whole number" = times[[3]] %% 1 == 0)
  c(round(steps) %/% times[[3]], round(steps) %% times[[3]] + 1)
})

define("window", "Series", "stats", compiled = function(x, start = NULL, end = NULL) {
  if (!is.ts(x)) stop("it needs a series")
  times <- tsp(x)
  place <- function(time) {
    periods <- (time[[1]] - times[[1]]) * times[[3]] + if (length(time) > 1) time[[2]] else 1
    stopifnot("the time is not one of the series'" = abs(periods - round(periods)) < 1e-6)
    round(periods)
  }
  first <- if (is.null(start)) 1 else place(start)
  last <- if (is.null(end)) length(x) else place(end)
  stopifnot("the window is not inside the series" = first >= 1 & first <= last & last <= length(x))
  ts(as.vector(x)[first:last], times[[1]] + (first - 1) / times[[3]], frequency = times[[3]])
})

define_helper("check_plain_series", function(x) {
  if (is.ts(x) || is.matrix(x) || is.list(x)) stop("it needs a plain vector")
})

define("diffinv", "Series", "stats", compiled = function(x, xi = 0) {
  check_plain_series(x)
  cumsum(as.double(c(one_number(xi), x)))
})

define("convolve", "Series", "stats", compiled = function(x, y, type = "circular") {
  type <- match.arg(type, c("circular", "open", "filter"))
  check_plain_series(x)
  check_plain_series(y)
  stopifnot("a value is not finite" = is.finite(sum(x, y)))
  stopifnot("a value has a name" = is.null(names(x)) && is.null(names(y)))
  stopifnot("the lengths do not fit" = length(y) <= length(x) | type == "open")
  if (type == "circular") stopifnot("the lengths differ" = length(x) == length(y))
  margin <- numeric(if (type == "open") length(y) - 1L else 0L)
  padded <- as.double(c(margin, x, margin, if (type == "circular") x[-length(x)]))
  along <- seq_along(y) - 1L
  vapply(seq_len(length(padded) - length(y) + 1L), function(k) sum(padded[k + along] * y), 0)
})
