# Long columns of data frames, as plain R vectors whose values wait on the device. Strings wait as
# positions in a short vector of the distinct ones.

# Their subscripts and is.na() work on the numbers alone.
column_classes <- c(
  "factor", "ordered", "Date", "POSIXct", "POSIXt", "difftime", "AsIs", "matrix", "poly", "basis",
  "bs", "ns"
)

is_known_column <- function(x) {
  if (is.character(x)) {
    return(is.null(attributes(x)))
  }
  typeof(x) %in% c("double", "integer", "logical") && all(oldClass(x) %in% column_classes) &&
    length(x) > 0 && length(dim(x)) %in% c(0, 2) && is.null(attr(x, "tsp"))
}

# An equal vector that shares no memory with x, which other packages' C code may change in place.
resident_column <- function(x) {
  if (is.character(x)) {
    coded <- coded_strings(x)
    return(cpp_chosen_labels(coded$strings, list(coded$codes)))
  }
  `attributes<-`(unwrap(flat_on_device(lift(bare(x)))), attributes(x))
}

# x[rows], or x[rows, ] for a matrix.
column_rows <- function(x, rows) {
  if (is.character(x)) {
    coded <- if (!is.null(cpp_label_parts(x))) coded_strings(x) else list(strings = x)
    if (!is.null(coded$codes)) rows <- coded$codes[rows]
    return(cpp_chosen_labels(coded$strings, list(rows)))
  }
  take <- function(x, i) if (is.matrix(x)) x[i, , drop = FALSE] else x[i]
  shape <- c("names", "dim", "dimnames")
  values <- `attributes<-`(x, attributes(x)[intersect(shape, names(attributes(x)))])
  values <- unwrap(take(lift(values), lift(rows)))
  # R's own subscripts show which attributes last.
  lasting <- attributes(take(`oldClass<-`(without_values(x), oldClass(x)), 0))
  `attributes<-`(values, c(attributes(values), other_than(lasting, shape)))
}

# A column with no rows. x[0] would download one that is on the device.
without_values <- function(x) {
  kept <- other_than(attributes(x), c("names", "tsp", "dim", "dimnames", "class"))
  shape <- if (is.matrix(x)) list(dim = c(0, ncol(x)), dimnames = list(NULL, colnames(x)))
  `attributes<-`(vector(typeof(x)), c(shape, kept, if (is.factor(x)) list(class = class(x))))
}

# Some `strings`, and as `codes` a device vector of x's positions in them.
coded_strings <- function(x) {
  parts <- cpp_label_parts(x)
  if (!is.null(parts) && length(parts$strings) <= length(x)) {
    return(parts)
  }
  addresses <- cpp_string_addresses(x)
  firsts <- cpp_which(!duplicated(addresses))
  codes <- cpp_match(addresses, cpp_values_at(addresses, firsts), 0L)
  list(strings = unname(x[fetch(firsts)]), codes = codes)
}

has_missing_values <- function(x) {
  if (is.character(x)) any_true(missing_rows(x)) else has_missing(bare(x))
}

missing_rows <- function(x) {
  if (is.character(x)) {
    coded <- coded_strings(x)
    return(is.na(coded$codes) | cpp_values_at(is.na(coded$strings), coded$codes))
  }
  absent <- is.na(flat_on_device(lift(bare(x))))
  if (is.matrix(x)) cpp_reduce("sum", absent, nrow(x), TRUE, FALSE) > 0 else absent
}
