# Reading with subscripts. src/bridge/subscript.cpp resolves numbers and logicals; names are here.

define(c("[", "[["), "Subscripts", device = TRUE, compiled = TRUE)

define("head", "Subscripts", "utils", device = TRUE, compiled = function(x, n = 6L) {
  size <- if (is.data.frame(x) || is.matrix(x)) nrow(x) else length(x)
  leading_part(x, seq_len(if (n < 0) max(size + n, 0) else min(n, size)))
})

define("tail", "Subscripts", "utils", device = TRUE, compiled = function(x, n = 6L) {
  size <- if (is.data.frame(x) || is.matrix(x)) nrow(x) else length(x)
  # R numbers the rows of a matrix that has no names for them.
  if (is.matrix(x) && is.null(rownames(x))) {
    x <- .rows_named_like(x, cbind(.with_some_names(x[, 1])))
  }
  kept <- if (n < 0) max(size + n, 0) else min(n, size)
  if (kept != floor(kept)) stop("`n` is not a whole number")
  leading_part(x, size - kept + seq_len(kept))
})

utils::globalVariables(c("_gpufuse_cpp_quick_subset", "_gpufuse_cpp_quick_element"))

# S3 dispatch defines this in a method's frame, at less cost than parent.frame(). A method that is
# called by its own name finds this one.
.GenericCallEnv <- NULL

gap <- alist(, )[1]

# A list of the subscripts, with the empty symbol for each gap.
subscript_list <- function(...) {
  count <- ...length()
  if (count <= 2) {
    first <- if (count == 0 || missing(..1)) gap else list(..1)
    return(if (count < 2) first else c(first, if (missing(..2)) gap else list(..2)))
  }
  frame <- environment()
  do.call(c, lapply(seq_len(count), function(k) {
    if (eval(call("missing", as.name(paste0("..", k))), frame)) {
      gap
    } else {
      list(eval(call("...elt", k), frame))
    }
  }))
}

is_gap <- function(subscripts, k) is.symbol(subscripts[[k]]) && !nzchar(subscripts[[k]])

# Loops notice each class for which R's search finds no method.
for_first_classes <- function(generics, method = paste0(generics, ".gpuArray")) {
  classes <- rep(setdiff(first_classes, "gpuArray"), each = length(generics))
  sprintf('S3method("%s", %s, "%s")', generics, classes, method)
}

#' @evalNamespace for_first_classes("[")
#' @export
`[.gpuArray` <- function(x, ..., drop = TRUE) {
  plain_pair <- ...length() == 2 && !missing(..1) && !missing(..2)
  subscripts <- if (plain_pair) list(...) else subscript_list(...)
  result <- .Call(`_gpufuse_cpp_quick_subset`, x, subscripts, drop, .GenericCallEnv)
  if (!is.null(result)) {
    return(result)
  }
  drop <- !isFALSE(as.logical(fetch(drop))[1])
  subscripts <- lapply(subscripts, decoded)
  in_base_r <- function() {
    value <- on_plain_values(`[`, x, subscripts, drop = drop)
    if (length(value) == 1 && is.null(dim(value))) value else rewrap(value, list(x))
  }
  work <- cpp_subscript_work(x, subscripts, NULL)
  route(list(x), labelled_subset(x, subscripts, drop), in_base_r(), work,
    wrap = FALSE, takes_complex = TRUE
  )
}

on_plain_values <- function(f, x, subscripts, ...) {
  do.call(f, fetch_all(c(list(x), subscripts, list(...))), quote = TRUE)
}

labelled_subset <- function(x, subscripts, drop) {
  subscripts <- numbered_subscripts(x, subscripts)
  values <- cpp_subset(x, subscripts, FALSE)
  shaped <- function(extents, labels) {
    with_attributes(values, dim = stats::setNames(extents, names(dim(x))), dimnames = labels)
  }
  pick <- function(labels, k) {
    whole <- is.null(labels) || is_gap(subscripts, k)
    unname(if (whole) labels else chosen_labels(labels, subscripts[[k]]))
  }
  if (length(subscripts) > 1) {
    labels <- dimnames(x)
    labels[] <- Map(pick, labels, seq_along(labels))
    values <- shaped(dim(values), labels)
    if (!drop) {
      return(values)
    }
    values <- drop_extents(values)
    return(if (length(values) == 1) fetch(values) else values)
  }
  # In x's shape, so that a matrix of coordinates finds them.
  labels <- names(x)
  if (!is.null(labels) && length(dim(x)) > 1) dim(labels) <- dim(x)
  labels <- pick(labels, 1)
  if (length(dim(x)) == 1 && (length(values) > 1 || !drop)) {
    labels <- if (!is.null(labels)) stats::setNames(list(labels), names(dimnames(x)))
    return(shaped(length(values), labels))
  }
  if (is_gpu(values)) with_attributes(values, names = labels) else stats::setNames(values, labels)
}

# Turns names into positions. A vector's unknown names become NA.
numbered_subscripts <- function(x, subscripts) {
  flat <- length(subscripts) == 1
  for (k in seq_along(subscripts)) {
    if (is_gap(subscripts, k)) next
    i <- subscripts[[k]]
    subscripts[[k]] <- if (is.null(i)) {
      integer()
    } else if (!is.character(i)) {
      if (!typeof(i) %in% c("logical", "integer", "double")) {
        abort("subscript", "invalid subscript type '", typeof(i), "'.")
      }
      i
    } else if (!flat) {
      if (length(subscripts) == length(dim(x))) match_dimnames(i, x, k) else 0
    } else if (is_name_matrix(x, i)) {
      known <- !is.na(i)
      at <- base::array(NA_integer_, dim(i))
      for (k in seq_len(ncol(i))) at[known[, k], k] <- match_dimnames(i[known[, k], k], x, k)
      return(list(at))
    } else {
      match_names(i, names(x))
    }
  }
  subscripts
}

is_name_matrix <- function(x, i) is.matrix(i) && ncol(i) == length(dim(x))

match_names <- function(wanted, labels) {
  base::match(fetch(wanted), labels, incomparables = c("", NA))
}

match_dimnames <- function(wanted, x, k) {
  at <- match_names(wanted, dimnames(x)[[k]])
  if (anyNA(at)) {
    name <- encodeString(wanted[is.na(at)][1], quote = "\"")
    abort("subscript", "subscript out of bounds.\nDimension ", k, " has no name ", name, ".")
  }
  at
}

#' @evalNamespace for_first_classes("[[")
#' @export
`[[.gpuArray` <- function(x, ..., exact = TRUE) {
  subscripts <- subscript_list(...)
  result <- .Call(`_gpufuse_cpp_quick_element`, x, subscripts)
  if (!is.null(result)) {
    return(result)
  }
  subscripts <- element_subscripts(subscripts)
  if (cpp_location(x) == "host" || is_small(x) || cpp_reads_element_on_host(x)) {
    return(as_users_call(do.call(function(...) .subset2(x, ..., exact = exact), subscripts, TRUE)))
  }
  cpp_subset(x, element_position(x, subscripts, exact), TRUE)
}

# `[[` takes a symbol for a name.
element_subscripts <- function(subscripts) {
  lapply(subscripts, function(i) if (is.symbol(i) && nzchar(i)) as.character(i) else decoded(i))
}

# The subscripts of `[[` as positive numbers. Base R resolves each, on its dimension's positions.
element_position <- function(x, subscripts, exact = TRUE) {
  flat <- length(subscripts) == 1
  extents <- if (flat) length(x) else dim(x)
  if (length(subscripts) != length(extents)) abort("subscript", "incorrect number of subscripts.")
  lapply(seq_along(subscripts), function(k) {
    if (is_gap(subscripts, k)) abort("subscript", "invalid subscript type 'symbol'.")
    i <- fetch(subscripts[[k]])
    positions <- seq_len(extents[k])
    if (is.character(i)) names(positions) <- if (flat) names(x) else dimnames(x)[[k]]
    as_users_call(positions[[i, exact = exact]])
  })
}
