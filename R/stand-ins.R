# R's own functions, written again in the part of R that compiles. They are translated, never run.
#
# A parameter that is left out is refused by name. stop() refuses, or, where it depends on the
# data, sends the call to the host. .row() is a row of the operation table.
utils::globalVariables(".row")

written_stand_ins <- function() {
  margin_total <- function(margin, total) {
    eval(bquote(function(x, na.rm = FALSE) {
      apply(x, .(margin), function(slice) .(total)(slice + 0, na.rm = na.rm))
    }))
  }
  parallel <- function(name) {
    eval(bquote(function(a, b, ..., na.rm = FALSE) {
      both <- .row(.(name), a, b, flags = list(na.rm))
      if (length(list(...)) == 0) both else .(as.name(name))(both, ..., na.rm = na.rm)
    }))
  }
  list(
    log = function(x, base) if (missing(base)) .row("log", x) else .row("log", x, base),
    round = function(x, digits) if (missing(digits)) .row("round", x) else .row("round", x, digits),
    signif = function(x, digits = 6) .row("signif", x, digits),
    atan2 = function(y, x) .row("atan2", y, x),
    beta = function(a, b) .row("beta", a, b),
    lbeta = function(a, b) .row("lbeta", a, b),
    choose = function(n, k) .row("choose", n, k),
    lchoose = function(n, k) .row("lchoose", n, k),
    factorial = function(x) gamma(x + 1),
    lfactorial = function(x) lgamma(x + 1),
    xor = function(x, y) (x | y) & !(x & y),
    pmin = parallel("pmin"),
    pmax = parallel("pmax"),
    isTRUE = function(x) is.logical(x) && length(x) == 1 && !is.na(x) && x,
    isFALSE = function(x) is.logical(x) && length(x) == 1 && !is.na(x) && !x,
    anyNA = function(x) any(is.na(x)),
    NROW = function(x) if (is.null(dim(x))) length(x) else nrow(x),
    NCOL = function(x) if (is.null(x)) stop() else if (is.null(dim(x))) 1L else ncol(x),
    setNames = function(object, nm) `names<-`(object, nm),
    vector = function(mode, length) {
      switch(mode,
        numeric = ,
        double = numeric(length),
        integer = integer(length),
        logical = logical(length),
        stop()
      )
    },
    seq = stand_in_seq,
    seq.int = function(from, to) from:to,
    head = function(x, n = 6L) {
      if (is.matrix(x)) stop()
      x[seq_len(if (n < 0) max(length(x) + n, 0) else min(n, length(x)))]
    },
    tail = function(x, n = 6L) {
      if (is.matrix(x)) stop()
      kept <- if (n < 0) max(length(x) + n, 0) else min(n, length(x))
      if (kept != floor(kept)) stop()
      x[length(x) - kept + seq_len(kept)]
    },
    append = function(x, values) c(x, values),
    replace = function(x, list, values) {
      x[list] <- values
      x
    },
    diag = function(x) {
      if (is.matrix(x)) {
        along <- seq_len(min(nrow(x), ncol(x)))
        if (!is.null(names(x[, 1])) && !is.null(names(x[1, ]))) stop()
        return(unname(x)[along + (along - 1L) * nrow(x)])
      }
      if (!is.null(names(x)) || !is.double(x)) stop()
      n <- if (length(x) == 1) x else length(x)
      square <- matrix(0, n, n)
      square[cbind(seq_len(n), seq_len(n))] <- if (length(x) == 1) 1 else x
      square
    },
    row = function(x) matrix(seq_len(nrow(x)), nrow(x), ncol(x)),
    col = function(x) matrix(seq_len(ncol(x)), nrow(x), ncol(x), byrow = TRUE),
    lower.tri = function(x, diag = FALSE) row(x) + diag > col(x),
    upper.tri = function(x, diag = FALSE) row(x) < col(x) + diag,
    `%o%` = function(X, Y) outer(X, Y),
    rowSums = margin_total(1, quote(sum)),
    colSums = margin_total(2, quote(sum)),
    rowMeans = margin_total(1, quote(mean)),
    colMeans = margin_total(2, quote(mean)),
    Reduce = function(f, x, init) {
      if (missing(init)) {
        result <- x[[1]]
        for (element in x[-1]) result <- f(result, element)
      } else {
        result <- init
        for (element in x) result <- f(result, element)
      }
      result
    }
  )
}

stand_in_seq <- function(from = 1, to = 1, by, length.out, along.with) {
  if (!missing(along.with)) {
    if (!missing(from) || !missing(to) || !missing(by) || !missing(length.out)) stop()
    return(seq_along(along.with))
  }
  if (missing(to) && missing(by) && missing(length.out)) {
    return(if (length(from) == 1) 1:from else seq_along(from))
  }
  if (missing(length.out)) {
    if (missing(by)) {
      return(from:to)
    }
    steps <- (to - from) / by
    if (!(steps > 0 && abs(to - from) > 1e-13 * max(abs(from), abs(to)))) stop()
    values <- unname(from) + (0:floor(steps + 1e-10)) * unname(by)
    if (is.integer(values) && !is.integer(to)) stop()
    return(pmin(pmax(values, min(from, to)), max(from, to)))
  }
  # With whole numbers R may give integers.
  if (!is.double(from) || missing(to) == missing(by) || missing(from)) stop()
  count <- ceiling(length.out)
  if (missing(to)) {
    return(unname(from) + (seq_len(count) - 1) * unname(by))
  }
  if (count < 2) stop()
  unname(c(from + (seq_len(count - 1) - 1) * ((to - from) / (count - 1)), to))
}

# stats' function `name`, with its own parameters, as a row of the operation table.
distribution_stand_in <- function(name) {
  parameters <- formals(getExportedValue("stats", name))
  parameters$ncp <- NULL
  flags <- lapply(intersect(names(parameters), distribution_flags), as.name)
  operands <- setdiff(names(parameters), distribution_flags)
  row <- function(name, operands) {
    bquote(.row(.(name), ..(lapply(operands, as.name)), flags = list(..(flags))), splice = TRUE)
  }
  pair <- setdiff(optional_arguments(name), "ncp")
  body <- if (length(pair) == 0) {
    row(name, operands)
  } else {
    first <- row(name, setdiff(operands, pair[2]))
    second <- row(paste0(name, "_", pair[2]), setdiff(operands, pair[1]))
    given <- lapply(pair, function(argument) bquote(!missing(.(as.name(argument)))))
    bquote(if (.(given[[1]]) && .(given[[2]])) stop() else if (.(given[[2]])) .(second) else .(first))
  }
  as.function(c(parameters, body))
}

# Some versions of R keep integers as they are in these functions.
rounding_stand_in <- function(name, general) {
  if (is.double(getExportedValue("base", name)(1L))) {
    return(general)
  }
  whole <- switch(name,
    round = quote(if (missing(digits)) x + 0L else stop()),
    signif = quote(stop()),
    sign = quote((x > 0) - (x < 0)),
    quote(x + 0L)
  )
  if (is.null(general)) general <- eval(bquote(function(x) .row(.(name), x)))
  body(general) <- bquote(if (is.double(x)) .(body(general)) else .(whole))
  general
}

stand_in <- function(name) {
  if (name %in% distribution_names) {
    f <- distribution_stand_in(name)
  } else {
    f <- c(written_stand_ins(), statistical_stand_ins())[[name]]
    if (name %in% c("round", "signif", "sign", "floor", "ceiling", "trunc")) {
      f <- rounding_stand_in(name, f)
    }
  }
  # There, no function of the user's can hide one that a stand-in calls.
  if (!is.null(f)) environment(f) <- asNamespace("stats")
  f
}

# What the translator uses for the function `f` of a package: the name of a builtin, a stand-in, or
# NULL to translate `f` itself. `hint` is the name by which `f` was found, or "".
library_entry <- function(f, hint) {
  # Packages such as Matrix hide R's functions behind S4 generics, which change nothing for numbers.
  if (inherits(f, "standardGeneric")) {
    f <- if (isS4(f@default)) f@default@.Data else f@default
    if (is.null(f)) {
      return("S4 methods")
    }
  }
  if (is.primitive(f)) {
    name <- sub('^\\.Primitive\\("(.*)"\\)$', "\\1", deparse(f))
  } else {
    homes <- lapply(c("base", "stats", "utils"), asNamespace)
    if (!any(vapply(c(homes, topenv()), identical, NA, environment(f)))) {
      return(NULL)
    }
    is_named <- function(name) {
      found <- lapply(homes, function(home) get0(name, home, inherits = FALSE))
      any(vapply(c(found, masks[[name]]$mask, masks[[name]]$device), identical, NA, f))
    }
    known <- c(
      names(written_stand_ins()), names(statistical_stand_ins()), cpp_builtin_names(),
      distribution_names
    )
    name <- Find(is_named, c(if (nzchar(hint)) hint, known))
    if (is.null(name)) {
      return(paste0(hint, "()"))
    }
  }
  entry <- stand_in(name)
  if (is.null(entry)) name else entry
}
