# apply() of a function that has no row in `slice_functions`.

# `slices` comes from slices_of(), and `arguments` lists FUN's further arguments. The result is a
# list: `values`, a device array with a column for each slice, and the `names` of FUN's result.
apply_compiled <- function(slices, FUN, arguments) {
  if (!is.null(slices$dim) && slices$labelled) decline("the slices are matrices with names")
  result <- cpp_apply_function(
    FUN, slices$x, slices$count, slices$by_row, slices$names, as.integer(slices$dim), arguments
  )
  if (is.null(result$reason)) {
    return(result)
  }
  give_up(FUN, result, function(i) {
    steps <- if (slices$by_row) c(1, slices$count) else c(slices$size, 1)
    slice <- fetch(cpp_view(slices$x, (i - 1) * steps[1], slices$size, steps[2]))
    slice <- structure(slice, dim = slices$dim, names = slices$names)
    do.call(FUN, c(list(slice), fetch_all(arguments)), quote = TRUE)
  })
}
