# apply(): finds the device form of FUN, and shapes its result as base R does.

apply <- mask("apply", on = "X", function(X, MARGIN, FUN, ..., simplify = TRUE) {
  FUN <- match.fun(FUN)
  in_base_r <- function() {
    result <- base::apply(fetch(X), MARGIN, FUN, ..., simplify = simplify)
    # The ranks of floats are not floats.
    if (identical(FUN, rank) || identical(FUN, base::rank)) rewrap(result) else result
  }
  # Whether `MARGIN` is valid is for either side to say.
  calls <- if (is.numeric(MARGIN) && isTRUE(all(MARGIN > 0))) prod(dim(X)[MARGIN], na.rm = TRUE)
  route_calls(FUN, list(X), length(X), calls %else% 1, host = in_base_r(), device = {
    margin <- check_margin(MARGIN, X, "X")
    if (length(margin) != length(MARGIN)) decline("`MARGIN` is negative")
    if (!isTRUE(simplify)) decline("`simplify` is not TRUE")
    slices <- slices_of(X, margin)
    result <- apply_builtin(slices, FUN, list(...))
    if (is.null(result)) result <- apply_compiled(slices, FUN, list(...))
    shape_as_applied(result, X, margin)
  })
})

# NULL unless FUN is a row of `slice_functions` and that row takes all the arguments.
apply_builtin <- function(slices, FUN, arguments) {
  name <- builtin_name(FUN)
  if (is.null(name)) {
    return(NULL)
  }
  f <- slice_functions[[name]]
  arguments <- c(list(slices), fetch_all(arguments))
  if (is.null(match.call(f, as.call(c(f, arguments)), expand.dots = FALSE)$...)) {
    do.call(f, arguments)
  }
}

builtin_name <- function(FUN) {
  FUN <- behind_s4_generic(FUN) %else% FUN
  # The search takes 50 microseconds, which a user's own function is spared.
  if (!is.primitive(FUN) && !isNamespace(environment(FUN))) {
    return(NULL)
  }
  stats <- asNamespace("stats")
  is_named <- function(name) identical(FUN, get(name, stats)) || identical(FUN, masks[[name]]$mask)
  Find(is_named, names(slice_functions))
}

# `result$values` has a column for each slice, whose rows are named by `result$names`.
shape_as_applied <- function(result, x, margin) {
  width <- length(result$values) / prod(dim(x)[margin])
  if (width == 1) {
    return(shape_as_margin(result$values, x, margin))
  }
  outer_labels <- dimnames(x)[margin]
  inner_labels <- dimnames(x)[-margin]
  first <- list(result$names)
  if (length(inner_labels) > 0 && length(result$names) == length(inner_labels[[1]])) {
    if (isTRUE(nzchar(names(inner_labels)[1]))) names(first) <- names(inner_labels)[1]
  }
  labels <- c(first, if (is.null(outer_labels)) vector("list", length(margin)) else outer_labels)
  labelled <- !is.null(names(labels)) || any(lengths(labels) > 0)
  with_attributes(result$values, dim = c(width, dim(x)[margin]), dimnames = if (labelled) labels)
}
