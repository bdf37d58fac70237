# Replacing functions for some code and for all the code that it calls, without changing either.
#
# Each closure that leads to a replaced function is copied. The copy's environment holds the
# replacements and the copies of its helpers, and the original's environment encloses that. So data
# are still read, and `<<-` still assigns, where they were.

# `value` is a list that may hold functions. Nothing is replaced, and the result is NULL, unless
# they reach one of R's own functions that has a `watched` name. `replacement_of(f)` gives a
# function or NULL, for those and for each function that is not R's own.
rebind <- function(value, watched, replacement_of) {
  if (!cpp_reaches_watched(value, watched)) {
    return(NULL)
  }
  copies <- utils::hashtab("address")
  visit <- function(x, depth) {
    if (depth > 50 || !cpp_holds_closure(x, watched)) {
      return(NULL)
    }
    depth <- depth + 1
    if (is.list(x)) visit_list(x, depth) else replacement_of(x) %else% visit_closure(x, depth)
  }
  visit_list <- function(x, depth) {
    plain <- unclass(x)
    new <- lapply(plain, visit, depth)
    changed <- !vapply(new, is.null, NA)
    if (any(changed)) `oldClass<-`(`[<-`(plain, changed, new[changed]), oldClass(x))
  }
  visit_closure <- function(f, depth) {
    known <- utils::gethash(copies, f)
    named <- if (is.null(known)) cpp_named_closures(f, watched)
    if (is.null(named)) {
      return(known$copy)
    }
    functions <- new.env(parent = environment(f))
    dots <- visit(named$values[["..."]], depth)
    values <- frame_with(dots, functions)
    # Recursive functions must find the copy before it is complete.
    copy <- `environment<-`(f, values)
    utils::sethash(copies, f, list(copy = copy))
    changed <- function(x) Filter(Negate(is.null), lapply(x[names(x) != "..."], visit, depth))
    add_functions(changed(named$functions), functions)
    list2env(named$values[intersect(names(named$values), names(functions))], values)
    list2env(changed(named$values), values)
    if (length(functions) + length(values) == 0) copy <- NULL
    utils::sethash(copies, f, list(copy = copy))$copy
  }
  visit(value, 0)
}

# A new environment, in which `...` is the list `dots` unless that is NULL.
frame_with <- function(dots, parent) {
  if (is.null(dots)) {
    return(new.env(parent = parent))
  }
  do.call(`environment<-`(function(...) environment(), parent), dots, quote = TRUE)
}

# Some of the names may be "package::name".
add_functions <- function(functions, scope) {
  list2env(functions, scope)
  if (any(grepl("::", names(functions), fixed = TRUE))) {
    scope$`::` <- function(pkg, name) {
      words <- c(as.character(substitute(pkg)), as.character(substitute(name)))
      functions[[paste(words, collapse = "::")]] %else% getExportedValue(words[1], words[2])
    }
  }
}
