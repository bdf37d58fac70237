# Element-wise functions that base R does not dispatch: ifelse(), pmin(), pmax() and atan2().

utils::globalVariables("_gpufuse_cpp_deciding_branches")

# With a host test, base R forces only the branches that it takes. So does this.
chooses_on_device <- quote(
  switch(.Call(`_gpufuse_cpp_deciding_branches`, test),
    neither = FALSE,
    both = (is.object(yes) && is_gpu(yes)) || (is.object(no) && is_gpu(no)),
    yes = is.object(yes) && is_gpu(yes),
    no = is.object(no) && is_gpu(no),
    device = TRUE
  )
)

ifelse <- mask(
  "ifelse",
  when = chooses_on_device,
  device = function(test, yes, no) {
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
    route_any(c(list(test), branches), select_branches(test, branches), in_base_r())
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

parallel_extreme <- function(name, parts, na.rm) {
  in_base_r <- function() do.call(name, c(fetch_all(parts), na.rm = na.rm), envir = baseenv())
  if (any(lengths(parts) == 0)) {
    return(rewrap(as_users_call(in_base_r()), parts))
  }
  route(parts, host = in_base_r(), weight = 8, device = {
    size <- max(lengths(parts))
    if (any(size %% lengths(parts) != 0)) warn("an argument will be fractionally recycled")
    kept <- attributes(parts[[1]])
    if (length(parts[[1]]) != size) kept <- other_than(kept, c("dim", "dimnames", "names"))
    cpp_with_attributes(cpp_fold(name, parts, size, check_flag(na.rm, "na.rm")), kept)
  })
}

pmin <- mask(
  "pmin", on = "...", function(..., na.rm = FALSE) parallel_extreme("pmin", list(...), na.rm)
)

pmax <- mask(
  "pmax", on = "...", function(..., na.rm = FALSE) parallel_extreme("pmax", list(...), na.rm)
)

atan2 <- mask("atan2", on = c("y", "x"), function(y, x) {
  if (length(y) == 0 || length(x) == 0) {
    return(rewrap(as_users_call(base::atan2(fetch(y), fetch(x))), list(y, x)))
  }
  route(list(y, x), map_operation("atan2", y, x), base::atan2(fetch(y), fetch(x)))
})
