# Choosing among values element by element: ifelse(), pmin() and pmax().

define("ifelse", "Element-wise",
  via = "mask", on = "test", compiled = TRUE,
  # With a host test, base R forces only the branches that it takes. A single test gives a single
  # value, which is plain.
  when = quote(is_gpu(test) || (is.logical(test) && length(test) > 1 && (
    (any(test, na.rm = TRUE) && is_gpu(yes)) || (!all(test, na.rm = TRUE) && is_gpu(no))
  ))),
  direct = function(test, yes, no) {
    if (!is.logical(test)) test <- shaped_like(as.logical(test), test)
    # A branch that no element takes may fail, and has no say in the type.
    branch <- function(value, side) {
      tryCatch(
        value %else% abort("shape", "replacement has length zero.\nA branch is NULL."),
        error = function(error) if (takes(test, side)) stop(error) else NA
      )
    }
    branches <- list(branch(yes, TRUE), branch(no, FALSE))
    in_base_r <- function() base::ifelse(fetch(test), fetch(branches[[1]]), fetch(branches[[2]]))
    if (is_small(test, weight = 20)) {
      return(rewrap(as_users_call(in_base_r()), branches))
    }
    operands <- c(list(test), branches)
    route(operands, select_branches(test, branches), in_base_r(), takes_complex = TRUE)
  }
)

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

define(c("pmin", "pmax"), "Element-wise",
  via = "mask", on = "...", cost = alist(weight = 8), rounds = TRUE,
  device = function(..., na.rm = FALSE) {
    need_elements(...)
    parts <- list(...)
    size <- max(lengths(parts))
    if (any(size %% lengths(parts) != 0)) warn("an argument will be fractionally recycled")
    kept <- attributes(parts[[1]])
    if (length(parts[[1]]) != size) kept <- other_than(kept, c("dim", "dimnames", "names"))
    cpp_with_attributes(cpp_fold(.name, parts, size, check_flag(na.rm, "na.rm")), kept)
  },
  compiled = function(a, b, ..., na.rm = FALSE) {
    both <- .operation(.name, a, b, flags = list(na.rm))
    if (length(list(...)) == 0) both else .itself(both, ..., na.rm = na.rm)
  }
)
