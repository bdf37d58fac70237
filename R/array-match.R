# Equal values: match(), %in%, unique() and duplicated().

match <- mask("match", on = c("x", "table"), function(x, table, nomatch = NA_integer_,
                                                      incomparables = NULL, ...) {
  in_base_r <- function(x, table) base::match(x, table, fetch(nomatch), fetch(incomparables))
  if (is.null(table)) table <- logical()
  route(list(x, table), host = with_operands(in_base_r, x, table), weight = 20, device = {
    nomatch <- as_users_call(base::match(0, 1, fetch(nomatch)))
    places <- cpp_match(x, table, nomatch)
    if (has_incomparables(incomparables)) {
      places <- map_operation("ifelse", is_in(x, incomparables), nomatch, places)
    }
    places
  })
})

`%in%` <- mask("%in%", on = c("x", "table"), function(x, table, ...) {
  if (is.null(table)) table <- logical()
  route(list(x, table), is_in(x, table), with_operands(base::`%in%`, x, table), weight = 20)
})

is_in <- function(x, table) map_operation(">", cpp_match(x, table, 0L), 0L)

has_incomparables <- function(values) length(values) > 0 && !isFALSE(fetch(values))

#' @export
duplicated.gpuArray <- function(x, incomparables = FALSE, ...) {
  route(list(x), host = duplicated(fetch(x), fetch(incomparables), ...), weight = 20, device = {
    found <- find_duplicates(x, incomparables, ...)
    if (is.null(dim(x))) {
      found$repeated
    } else if (is.matrix(x) && dim(x)[-found$margin] == 1) {
      with_attributes(found$repeated, dim = dim(x), dimnames = dimnames(x))
    } else {
      with_attributes(found$repeated, dim = dim(x)[found$margin], dimnames = dimnames(x)[found$margin])
    }
  })
}

#' @export
anyDuplicated.gpuArray <- function(x, incomparables = FALSE, ...) {
  route(list(x), host = anyDuplicated(fetch(x), fetch(incomparables), ...), wrap = FALSE, device = {
    found <- find_duplicates(x, incomparables, ...)
    places <- cpp_which(found$repeated)
    if (length(places) == 0) {
      0L
    } else {
      fetch(cpp_values_at(places, if (found$from_last) length(places) else 1))
    }
  })
}

#' @export
unique.gpuArray <- function(x, incomparables = FALSE, ...) {
  route(list(x), host = unique(fetch(x), fetch(incomparables), ...), weight = 20, device = {
    found <- find_duplicates(x, incomparables, ...)
    places <- cpp_which(!found$repeated)
    if (is.null(dim(x))) {
      cpp_values_at(x, places)
    } else if (!is.matrix(x)) {
      x[places, drop = FALSE]
    } else if (found$margin == 1) {
      x[places, , drop = FALSE]
    } else {
      x[, places, drop = FALSE]
    }
  })
}

# Which elements of a vector, or rows or columns of a matrix, repeat an earlier one.
find_duplicates <- function(x, incomparables, ...) {
  options <- if (is.null(dim(x))) vector_options(...) else array_options(...)
  from_last <- check_flag(options$from_last, "fromLast")
  margin <- options$margin
  if (!is.null(dim(x))) {
    simple <- length(dim(x)) <= 2 && is.numeric(margin) && length(margin) == 1
    if (!simple || !margin %in% seq_along(dim(x)) || has_incomparables(incomparables)) {
      decline("the device compares only the rows or the columns of a matrix")
    }
    if (length(x) == 0) decline("the matrix is empty")
  }
  width <- if (is.matrix(x)) dim(x)[-margin] else 1
  repeated <- cpp_duplicated(if (margin == 2) t(x) else x, width, from_last)
  if (has_incomparables(incomparables)) {
    # Base R converts them to x's type.
    repeated <- repeated & !is_in(x, as.vector(fetch(incomparables), typeof(x)))
  }
  list(repeated = repeated, margin = margin, from_last = from_last)
}

# The further arguments of base R's methods, in their order.
vector_options <- function(fromLast = FALSE, ...) list(margin = 1, from_last = fromLast)
array_options <- function(MARGIN = 1L, fromLast = FALSE, ...) {
  list(margin = MARGIN, from_last = fromLast)
}
