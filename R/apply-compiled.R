# apply() of a function that has no row in `slice_functions`.

# `slices` comes from slices_of(), and `arguments` lists FUN's further arguments. The result is a
# list: `values`, a device array with a column for each slice, and the `names` of FUN's result.
apply_compiled <- function(slices, FUN, arguments) {
  decline("`FUN` is not a function that the device can apply")
}
