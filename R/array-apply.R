# apply(): finds the device form of FUN, and shapes its result as base R does.

define("apply", "Margins",
  via = "mask", on = "X", forces = c("FUN", "simplify", "X"), compiled = TRUE,
  scoped = quote(scoped_apply()),
  before = quote({
    FUN <- users_function(FUN)
    # Whether `MARGIN` is valid is for either side to say.
    calls <- if (is.numeric(MARGIN) && isTRUE(all(MARGIN > 0))) prod(dim(X)[MARGIN], na.rm = TRUE)
    cost <- cost_of_calls(FUN, length(X), calls %else% 1)
    if (!is.primitive(FUN)) FUN <- drawing_in_turn(FUN, ...)
  }),
  cost = alist(
    work = cost$work, weight = cost$weight, size = 0,
    wrap = if (cpp_type(X) == "float") wrap_as(FUN) else TRUE
  ),
  device = function(X, MARGIN, FUN, ..., simplify = TRUE) {
    margin <- check_margin(MARGIN, X, "X")
    if (length(margin) != length(MARGIN)) decline("`MARGIN` is negative")
    if (!isTRUE(simplify)) decline("`simplify` is not TRUE")
    slices <- slices_of(X, margin)
    name <- sliced_name(FUN)
    result <- if (!is.null(name)) apply_record(name, slices, list(...))
    if (is.double(result$values) && isTRUE(wrap_as(FUN))) {
      result$values <- with_precision_of(X, result$values)
    }
    result <- result %else% apply_compiled(slices, FUN, list(...))
    (if (is.null(result$items)) shape_as_applied else shape_items)(result, X, margin)
  }
)

# If FUN draws random numbers, base R's apply() gets its twin. The device needs the original.
drawing_in_turn <- function(FUN, ...) {
  # A function that reads its arguments' expressions may never evaluate them.
  quotes <- ...length() > 0 && any(is.element(c("substitute", "match.call"), all.names(body(FUN))))
  twin <- if (!quotes) twin_of(FUN, list(...))
  if (is.null(twin$stream)) {
    return(FUN)
  }
  delayedAssign("in_r", in_turn(bind_on_host(twin), twin$stream, seq_len(2^52 - 1)))
  structure(function(x, ...) in_r(x), gpufuse_twin = c(twin, original = FUN))
}

# Base R shapes the values that FUN has given.
shape_items <- function(result, x, margin) {
  turn <- 0
  blank <- array(as.raw(0), dim(x), dimnames(x))
  rewrap(base::apply(blank, margin, function(slice) result$items[[turn <<- turn + 1]]), list(x))
}

# The name of FUN's record if that has a form for slices, and otherwise NULL.
sliced_name <- function(FUN) {
  name <- record_name(FUN, sliced_names)
  if (!is.null(name) && is.element(name, sliced_names)) name
}

# Results have the precision of the input, unless FUN's record has its own rule.
wrap_as <- function(FUN) {
  wrap <- registry[[sliced_name(FUN) %else% "apply"]]$wrap
  if (is.function(wrap)) wrap else TRUE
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

# `slices` comes from slices_of(), and `arguments` lists FUN's further arguments. The result is a
# list: `values`, a device array with a column for each slice, and the `names` of FUN's result; or
# `items`, a list with each slice's result.
apply_compiled <- function(slices, FUN, arguments) {
  twin <- attr(FUN, "gpufuse_twin") %else% list(f = FUN, arguments = arguments, original = FUN)
  run <- function(packed) {
    watched(function(watch) {
      run_slices(twin$original, slices, arguments, twin$stream, packed, watch)
    })
  }
  delayedAssign("on_host", bind_on_host(twin))
  in_r <- function(i) {
    steps <- if (slices$by_row) c(1, slices$count) else c(slices$size, 1)
    slice <- fetch(cpp_view(slices$x, (i - 1) * steps[1], slices$size, steps[2]))
    in_turn(on_host, twin$stream, i)(structure(slice, dim = slices$dim, names = slices$names))
  }
  applied_result(twin$original, make_calls(twin$original, run, in_r), in_r)
}

run_slices <- function(f, slices, arguments, stream, packed, watch) {
  if (!is.null(slices$dim) && slices$labelled) decline("the slices are matrices with names")
  cpp_apply_function(
    f, slices$x, slices$count, slices$by_row, slices$names, as.integer(slices$dim), arguments,
    stream, packed, watch
  )
}

applied_result <- function(f, result, in_r) {
  if (isTRUE(result$names_unknown) && result$width > 1) {
    reason <- "the names of the function's result are not known before it runs"
    give_up(f, list(reason = reason), in_r)
  }
  list(values = result$values, names = result$attributes$names, items = result$items)
}
