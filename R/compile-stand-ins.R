# Which of R's own functions a function is, and the R code that the translator reads in its place.

stand_ins <- new.env()

written_stand_ins <- function() {
  if (length(stand_ins) == 0) {
    files <- dir(system.file("stand-ins", package = "gpufuse"), full.names = TRUE)
    written <- new.env()
    for (file in files) sys.source(file, written, keep.source = FALSE)
    list2env(as.list(written), stand_ins)
  }
  stand_ins
}

# stats' function `name`, with its own parameters, as a row of the operation table.
distribution_stand_in <- function(name) {
  parameters <- formals(getExportedValue("stats", name))
  flags <- lapply(intersect(names(parameters), distribution_flags), as.name)
  operands <- setdiff(names(parameters), c(distribution_flags, "ncp"))
  row <- function(name, operands) {
    listed <- as.call(c(quote(list), flags))
    as.call(c(quote(.operation), name, lapply(operands, as.name), flags = listed))
  }
  pair <- setdiff(optional_arguments(name), "ncp")
  body <- if (length(pair) == 0) {
    row(name, operands)
  } else {
    first <- row(name, setdiff(operands, pair[2]))
    second <- row(paste0(name, "_", pair[2]), setdiff(operands, pair[1]))
    given <- lapply(pair, function(argument) bquote(!missing(.(as.name(argument)))))
    bquote(if (!.(given[[2]])) .(first) else if (.(given[[1]])) stop() else .(second))
  }
  if ("ncp" %in% names(parameters)) body <- bquote(if (missing(ncp)) .(body) else stop())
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
  if (is.null(general)) {
    general <- as.function(c(formals(identity), call(".operation", name, quote(x))))
  }
  body(general) <- bquote(if (is.double(x)) .(body(general)) else .(whole))
  general
}

stand_in <- function(name) {
  if (name %in% distribution_names) {
    f <- distribution_stand_in(name)
  } else {
    f <- written_stand_ins()[[name]]
    if (name %in% c("round", "signif", "sign", "floor", "ceiling", "trunc")) {
      f <- rounding_stand_in(name, f)
    }
  }
  # There, no function of the user's can hide one that a stand-in calls.
  if (!is.null(f)) environment(f) <- asNamespace("stats")
  f
}

# Packages such as Matrix hide R's functions behind S4 generics, which change nothing for numbers.
# NULL for a generic with no default.
behind_s4_generic <- function(f) {
  if (!inherits(f, "standardGeneric")) f else if (isS4(f@default)) f@default@.Data else f@default
}

# What the translator uses for the function `f` of a package: the name of a builtin, a stand-in, or
# NULL to translate `f` itself. `hint` is the name by which `f` was found, or "".
library_entry <- function(f, hint) {
  f <- behind_s4_generic(f)
  if (is.null(f)) {
    return("S4 methods")
  }
  if (is.primitive(f)) {
    name <- sub('^\\.Primitive\\("(.*)"\\)$', "\\1", deparse(f))
  } else {
    homes <- lapply(c("base", "stats", "utils"), asNamespace)
    is_mask <- any(unlist(eapply(masks, function(row) identical(row$mask, f))))
    if (!is_mask && !any(vapply(c(homes, topenv()), identical, NA, environment(f)))) {
      return(NULL)
    }
    is_named <- function(name) {
      found <- lapply(homes, function(home) get0(name, home, inherits = FALSE))
      any(vapply(c(found, masks[[name]]$mask, masks[[name]]$device), identical, NA, f))
    }
    known <- c(names(written_stand_ins()), cpp_builtin_names(), distribution_names)
    name <- Find(is_named, c(if (nzchar(hint)) hint, known))
    if (is.null(name)) {
      return(paste0(hint, "()"))
    }
  }
  entry <- stand_in(name)
  if (is.null(entry)) name else entry
}
