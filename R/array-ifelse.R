# ifelse(), which fuses where it can and evaluates its branches as base R does.

define("ifelse", "Element-wise",
  via = "mask", on = "test", compiled = TRUE,
  # With a host test, base R forces only the branches that it takes. A single test gives a single
  # value, which is plain.
  when = quote(is_gpu(test) || (is.logical(test) && length(test) > 1 && (
    (any(test, na.rm = TRUE) && is_gpu(yes)) || (!all(test, na.rm = TRUE) && is_gpu(no))
  ))),
  direct = function(test, yes, no) {
    harmless <- harmless_branches(sys.call(sys.parent()), parent.frame(), parent.frame(2))
    if (!is.logical(test)) test <- shaped_like(as.logical(test), test)
    small <- is_small(test, weight = 20)
    if (small) test <- fetch(test)
    # Base R evaluates only a branch that some element takes. Finding that out costs the device a
    # wait, so a branch with no effects is built without asking, unless it fails.
    branch <- function(value, side) {
      given <- function() {
        value %else% abort("shape", "replacement has length zero.\nA branch is NULL.")
      }
      if (small || !harmless(side, test)) {
        return(if (takes(test, side)) given() else NA)
      }
      tryCatch(given(), error = function(error) if (takes(test, side)) stop(error) else NA)
    }
    branches <- list(branch(yes, TRUE), branch(no, FALSE))
    in_base_r <- function() base::ifelse(fetch(test), fetch(branches[[1]]), fetch(branches[[2]]))
    branches <- widened_floats(branches) %else% branches
    if (small) {
      return(rewrap(as_users_call(in_base_r()), branches))
    }
    operands <- c(list(test), branches)
    route(operands, select_branches(test, branches), in_base_r(), takes_complex = TRUE)
  }
)

# These neither draw, print nor recurse, and warn only as may_warn() foresees.
harmless_functions <- c(
  "(", "+", "-", "*", "/", "^", "==", "!=", "<", "<=", ">", ">=", "!", "&", "|", "abs", "exp",
  "expm1", "floor", "ceiling", "sign", "tanh", "atan", "is.na", "is.finite"
)

# A function that says whether the `yes` or else the `no` of a `call` of ifelse() has no effects.
# `frame` is that call's, and `caller` is where it was made.
harmless_branches <- function(call, frame, caller) {
  parts <- as.list(substitute(list(test, yes, no), frame))[-1]
  is_harmless <- function(code, known) {
    if (is.symbol(code)) {
      return(known(as.character(code)))
    }
    if (!is.call(code)) {
      return(TRUE)
    }
    name <- if (is.symbol(code[[1]])) as.character(code[[1]]) else ""
    is.element(name, harmless_functions) &&
      identical(get0(name, caller, mode = "function"), baseenv()[[name]]) &&
      all(vapply(as.list(code)[-1], is_harmless, NA, known))
  }
  function(side, test) {
    code <- parts[[3 - side]]
    forced <- if (is_harmless(parts[[1]], function(name) TRUE)) all.vars(parts[[1]])
    # Arguments that came through `...` belong to some other frame.
    !is.element("...", all.names(call)) && is_harmless(code, function(name) {
      is.element(name, forced) || holds_value(name, caller)
    }) && !(is.call(code) && may_warn(code, caller, test))
  }
}

# Whether a call of harmless functions may warn of a class, uneven recycling or integer overflow.
may_warn <- function(code, caller, test) {
  values <- lapply(lapply(all.vars(code), as.name), eval, caller)
  even <- c(1, length(test), attr(test, "dim")[1])
  any(vapply(values, is_foreign, NA), !is.element(lengths(values), even)) ||
    (any(vapply(values, is.integer, NA)) && may_overflow(code, caller))
}

may_overflow <- function(code, caller) {
  is_whole <- function(code) {
    if (!is.call(code)) {
      return(!is.double(eval(code, caller)))
    }
    keeps_type <- is.element(as.character(code[[1]]), c("(", "+", "-", "*", "abs"))
    if (keeps_type) all(vapply(as.list(code)[-1], is_whole, NA)) else gives_logical(code)
  }
  gives_logical <- function(code) grepl("[=<>!&|]|^is[.]", as.character(code[[1]]))
  is.call(code) && (
    (length(code) == 3 && !gives_logical(code) && is_whole(code)) ||
      any(vapply(as.list(code)[-1], may_overflow, NA, caller))
  )
}

# Whether reading the variable runs no code, as an argument that is not yet forced would.
holds_value <- function(name, frame) {
  while (!identical(frame, emptyenv()) && !exists(name, frame, inherits = FALSE)) {
    frame <- parent.env(frame)
  }
  nzchar(name) && !identical(frame, emptyenv()) && !bindingIsActive(name, frame) &&
    !cpp_may_be_lazy(as.name(name), frame)
}

# Whether some element of `test` is `side`. The first few usually settle it.
takes <- function(test, side) {
  found <- function(part) any(if (side) part else !part, na.rm = TRUE)
  (length(test) > 1e5 && found(test[seq_len(1e4)])) || found(test)
}

is_all_missing <- function(test) {
  if (is_gpu(test) && cpp_starts_present(test)) {
    return(FALSE)
  }
  !takes(!is.na(test), TRUE)
}

select_branches <- function(test, branches) {
  rank <- base::match(vapply(branches, typeof, ""), c("logical", "integer", "double", "complex"))
  for (k in 1:2) {
    matters <- rank[k] > rank[3 - k] || length(branches[[k]]) == 0
    if (matters && !takes(test, k == 1)) branches[[k]] <- NA
    if (length(branches[[k]]) == 0) decline("a branch is empty")
  }
  if (!all(vapply(branches, is.logical, NA)) && is_all_missing(test)) branches <- list(NA, NA)
  cpp_with_attributes(cpp_choose(test, branches), attributes(test))
}
