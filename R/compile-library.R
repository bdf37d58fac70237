# What the translator reads in place of R's own functions, and the records of those that have no
# form for device arrays.

# For the function `f` of a package: the name of a builtin, a record's compiled form, or NULL to
# translate `f` itself. `hint` is the name by which `f` was found, or "".
library_entry <- function(f, hint) {
  if (is.null(behind_s4_generic(f))) {
    return("S4 methods")
  }
  name <- record_name(f, c(intersect(hint, names(registry)), names(registry)))
  if (is.null(name)) {
    home <- environment(behind_s4_generic(f))
    is_rs_own <- any(vapply(c("base", "stats", "utils", "gpufuse"), function(package) {
      identical(home, asNamespace(package))
    }, NA))
    by_own_name <- nzchar(hint) && identical(f, home[[hint]])
    return(if (is_rs_own) paste0(hint, if (!by_own_name) "()"))
  }
  form <- registry[[name]]$compiled
  # There, no function of the user's can hide one that the form calls.
  if (is.function(form)) `environment<-`(form, asNamespace("stats")) else name
}

# The translator supplies two more functions to compiled forms:
#   .operation(name, ..., flags)   a row of the operation table, whose last operands are `flags`
#   .with_some_names(x)            x, with names that the form cannot spell

define(
  c("if", "for", "while", "repeat", "break", "next", "return", "switch", "stop", "stopifnot"),
  "Control",
  compiled = TRUE
)

# Where R would raise an error the device gives up, and R then runs the handler.
define("tryCatch", "Control", compiled = function(expr, error) expr)

define(c("missing", "match.fun", "invisible", "identity", "force"), "Functions", compiled = TRUE)

define(c("lapply", "sapply", "vapply", "mapply", "do.call"), "Applying", compiled = TRUE)

define("Reduce", "Applying", compiled = function(f, x, init) {
  f <- match.fun(f)
  if (missing(init)) {
    result <- x[[1]]
    for (element in x[-1]) result <- f(result, element)
  } else {
    result <- init
    for (element in x) result <- f(result, element)
  }
  result
})

define(c("list", "as.list", "unlist", "with", "$"), "Lists", compiled = TRUE)

define(
  c(
    "as.numeric", "as.double", "as.vector", "as.matrix", "is.logical", "is.integer", "is.double",
    "is.numeric", "is.null", "is.matrix"
  ),
  "Types",
  compiled = TRUE
)

define(c("isTRUE", "isFALSE"), "Types", compiled = function(x) {
  is.logical(x) && length(x) == 1 && !is.na(x) && switch(.name, isTRUE = x, isFALSE = !x)
})

define(c("length", "dim", "nrow", "ncol", "names"), "Shape", compiled = TRUE)

define("NROW", "Shape", compiled = function(x) if (is.null(dim(x))) length(x) else nrow(x))

define("NCOL", "Shape", compiled = function(x) {
  if (is.null(x)) stop() else if (is.null(dim(x))) 1L else ncol(x)
})

define("setNames", "Shape", "stats", compiled = function(object, nm) `names<-`(object, nm))

define(
  c(":", "seq_len", "seq_along", "numeric", "double", "integer", "logical"), "Building",
  compiled = TRUE
)

define("vector", "Building", compiled = function(mode, length) {
  switch(mode,
    numeric = ,
    double = numeric(length),
    integer = integer(length),
    logical = logical(length),
    stop()
  )
})

define("seq", "Building", compiled = function(from = 1, to = 1, by, length.out, along.with) {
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
})

define("seq.int", "Building", compiled = function(from, to) from:to)
