# Forms that follow from a record's other forms.
#
# A composite is ordinary R over other records. In it, as.vector() drops attributes and leaves the
# values where they are, and stop() hands the call to base R.

composite_on_arrays <- function(composite) {
  body(composite) <- bquote({
    as.vector <- flat_on_device
    stop <- leave_to_host
    .(body(composite))
  })
  composite
}

# The composite gets a matrix with a row for each slice. A summary of each slice then recycles
# against it as a single number does against a vector.
composite_on_slices <- function(composite) {
  structure(parameters = formals(composite), function(slices, ...) {
    if (all(lengths(list(...)) == 1)) on_rows(composite, slices, ...)
  })
}

on_rows <- function(composite, slices, ..., unsupported = return(NULL)) {
  # Transposes are lazy and cancel, so each kernel still reads the array in its own order.
  turned <- function(x) if (slices$by_row) x else t(x)
  row_form <- function(name) {
    function(x, ...) {
      result <- apply_record(name, slices_of(turned(x), 2 - slices$by_row), list(...))
      values <- (result %else% unsupported)$values
      width <- length(values) / slices$count
      if (width == 1) values else t(with_attributes(values, dim = c(width, slices$count)))
    }
  }
  forms <- sapply(intersect(all.names(body(composite)), sliced_names), row_form, simplify = FALSE)
  forms <- c(forms, as.vector = identity, stop = function() unsupported)
  environment(composite) <- list2env(forms, parent = environment(on_rows))
  extents <- if (slices$by_row) c(slices$count, slices$size) else c(slices$size, slices$count)
  slice_result(composite(turned(with_attributes(slices$x, dim = extents)), ...))
}

# The device form of a record that has only a form for slices.
on_one_slice <- function(record) {
  parameters <- formals(record$slices)[-1]
  whole <- bquote(slices_of(.(as.name(record$on[1]))))
  form <- bquote(registry[[.(record$name)]]$slices)
  result <- as.call(c(form, whole, passed_on(names(parameters))))
  body <- bquote(shape_as_whole(.(result), .(!isFALSE(record$wrap))))
  first <- stats::setNames(formals(identity), record$on[1])
  as.function(c(first, parameters, body), environment(define))
}

shape_as_whole <- function(result, on_device) {
  if (on_device) with_attributes(result$values, names = result$names) else fetch(result$values)
}
