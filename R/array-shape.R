# Changing an array's shape and names. The values stay where they are.

# Base R checks and applies `change`, and reads no values to do so.
change_attributes <- function(x, change) {
  if (cpp_location(x) == "host") {
    changed <- as_users_call(change(fetch(x)))
    return(
      if (holds_numbers(x)) cpp_classed(changed, endsWith(cpp_type(x), "float")) else changed
    )
  }
  cpp_with_attributes(x, c(attributes(as_users_call(change(unclass(x)))), list(class = oldClass(x))))
}

#' @export
`dim<-.gpuArray` <- function(x, value) change_attributes(x, function(y) `dim<-`(y, fetch(value)))

#' @export
`names<-.gpuArray` <- function(x, value) {
  change_attributes(x, function(y) `names<-`(y, fetch(value)))
}

#' @export
`dimnames<-.gpuArray` <- function(x, value) {
  if (is.list(value)) value[] <- fetch_all(value)
  change_attributes(x, function(y) `dimnames<-`(y, value))
}

#' @export
`length<-.gpuArray` <- function(x, value) {
  value <- fetch(value)
  if (!is.numeric(value) || length(value) != 1 || !isTRUE(value >= 0 && value <= 2^52)) {
    abort("size", "invalid value.\nA length is one number that is not negative.")
  }
  route_any(list(x), work = value, host = `length<-`(fetch(x), value), device = {
    labels <- names(x)[seq_len(min(value, length(x)))]
    if (!is.null(labels)) labels <- c(labels, character(value - length(labels)))
    if (value == length(x)) x else with_attributes(cpp_resize(x, trunc(value)), names = labels)
  })
}

drop_extents <- function(x) {
  extents <- dim(x)
  kept <- extents != 1
  if (all(kept)) {
    return(x)
  }
  labels <- dimnames(x)
  shape <- if (sum(kept) > 1) {
    list(dim = extents[kept], dimnames = if (any(lengths(labels[kept]) > 0)) labels[kept])
  } else {
    # A single element keeps a name only if there is no choice of them.
    labels <- labels[lengths(labels) > 0 & (kept | !any(kept))]
    list(names = if (length(labels) == 1) labels[[1]])
  }
  cpp_with_attributes(x, c(shape, other_than(attributes(x), c("dim", "dimnames"))))
}

drop <- mask("drop", on = "x", function(x) {
  # A 1 x 1 product is a single number.
  if (!holds_numbers(x) || length(x) == 1) base::drop(fetch(x)) else drop_extents(x)
})

# The size of a count such as `nrow`, as base R reads it.
check_extent <- function(value, name) {
  if (!is.numeric(value) && !is.logical(value)) abort("size", "non-numeric matrix extent.")
  check_sizes(as.double(value)[1], name)
}

device_matrix <- function(data = NA, nrow = 1, ncol = 1, byrow = FALSE, dimnames = NULL) {
  given <- c(nrow = !missing(nrow), ncol = !missing(ncol))
  sizes <- c(nrow = check_extent(nrow, "nrow"), ncol = check_extent(ncol, "ncol"))
  if (!given[1]) sizes[1] <- ceiling(length(data) / sizes[2])
  if (given[1] && !given[2]) sizes[2] <- ceiling(length(data) / sizes[1])
  in_base_r <- function(values) {
    do.call(
      base::matrix, c(list(values), as.list(sizes)[given], list(byrow = byrow, dimnames = dimnames))
    )
  }
  size <- prod(sizes)
  if (!isTRUE(size > 0 && size < Inf)) {
    return(rewrap(as_users_call(in_base_r(vector(typeof(data), length(data)))), list(data)))
  }
  route_any(list(data), work = size, host = in_base_r(fetch(data)), device = {
    sizes <- unname(check_sizes(sizes, "nrow", single = FALSE))
    if (length(data) > 1 && size %% length(data) != 0) {
      warn(
        sprintf(
          "data length [%.0f] does not fit a %.0f x %.0f matrix", length(data), sizes[1], sizes[2]
        )
      )
    }
    values <- cpp_recycle(data, size)
    if (check_flag(byrow, "byrow")) values <- cpp_view(values, 0, sizes, c(sizes[2], 1))
    as_users_call(with_attributes(values, dim = sizes, dimnames = dimnames))
  })
}

matrix <- mask("matrix", on = "data", device_matrix)

array <- mask("array", on = "data", function(data = NA, dim = length(data), dimnames = NULL) {
  extents <- stats::setNames(check_sizes(dim, "dim", single = FALSE), names(dim))
  route_any(
    list(data),
    as_users_call(with_attributes(cpp_recycle(data, prod(extents)), dim = extents, dimnames = dimnames)),
    base::array(fetch(data), extents, dimnames),
    work = prod(extents)
  )
})

#' @export
aperm.gpuArray <- function(a, perm = NULL, resize = TRUE, ...) {
  perm <- fetch(perm)
  route_any(list(a), host = aperm(fetch(a), perm, resize, ...), device = {
    if (!is.array(a)) abort("shape", "invalid first argument, must be an array.")
    # Base R checks `perm`, and shows its meaning, on an empty array with the extents 0, 1, 2 ...
    axes <- seq_along(dim(a))
    stand_in <- base::array(
      0, axes - 1, stats::setNames(vector("list", length(axes)), names(dimnames(a)))
    )
    perm <- dim(as_users_call(aperm(stand_in, perm))) + 1
    values <- cpp_view(a, 0, dim(a)[perm], cumprod(c(1, dim(a)))[perm])
    if (check_flag(resize, "resize")) {
      with_attributes(values, dim = dim(a)[perm], dimnames = dimnames(a)[perm])
    } else {
      with_attributes(values, dim = dim(a))
    }
  })
}

diag <- mask("diag", on = "x", function(x = 1, nrow, ncol, names = TRUE) {
  sizes <- fetch_all(
    c(if (!missing(nrow)) list(nrow = nrow), if (!missing(ncol)) list(ncol = ncol))
  )
  in_base_r <- function(x) do.call(base::diag, c(list(x), sizes, names = names))
  if (is.matrix(x)) {
    if (length(sizes) > 0) {
      abort("argument", "'nrow' or 'ncol' cannot be specified when 'x' is a matrix.")
    }
    return(route_any(list(x), diagonal_of(x, names), in_base_r(fetch(x))))
  }
  if (length(dim(x)) > 2) abort("shape", "'x' is an array, but not one-dimensional.")
  if (length(x) == 1 && nargs() == 1) {
    return(rewrap(as_users_call(base::diag(fetch(x)))))
  }
  rows <- check_extent(sizes$nrow %else% length(x), "nrow")
  cols <- check_extent(sizes$ncol %else% rows, "ncol")
  route_any(list(x), work = rows * cols, host = in_base_r(fetch(x)), device = {
    count <- min(rows, cols)
    if (length(x) == 0 && count > 0) abort("shape", "'x' must have positive length.")
    zeros <- cpp_recycle(vector(if (is.logical(x)) "logical" else "integer", 1), rows * cols)
    values <- cpp_replace(zeros, list(diagonal_positions(rows, cols)), cpp_recycle(x, count))
    # Versions of R differ on whether a vector's names label the result.
    named <- !is.null(dimnames(base::diag(c(a = 1, b = 1), names = names)))
    labels <- if (named && rows == cols && rows == length(x)) names(x)
    with_attributes(values, dim = c(rows, cols), dimnames = if (!is.null(labels)) list(labels, labels))
  })
})

diagonal_positions <- function(rows, cols) 1 + (seq_len(min(rows, cols)) - 1) * (rows + 1)

diagonal_of <- function(x, names) {
  count <- min(dim(x))
  labels <- lapply(dimnames(x), `[`, seq_len(count))
  named <- names && length(labels) == 2 && identical(labels[[1]], labels[[2]])
  with_attributes(cpp_view(x, 0, count, nrow(x) + 1), names = if (named) labels[[1]])
}

`diag<-` <- mask("diag<-", on = "x", function(x, value) {
  if (!is.matrix(x)) abort("shape", "only matrix diagonals can be replaced.")
  if (length(value) != 1 && length(value) != min(dim(x))) {
    abort("shape", "replacement diagonal has wrong length.")
  }
  if (length(x) > 0) x[diagonal_positions(nrow(x), ncol(x))] <- value
  x
})
