# Changing an array's shape and names. The values stay where they are.

# Base R checks and applies `change`, and reads no values to do so.
change_attributes <- function(x, change) {
  if (cpp_location(x) == "host") {
    changed <- as_users_call(change(fetch(x)))
    return(
      if (holds_numbers(x)) cpp_classed(changed, endsWith(cpp_type(x), "float")) else changed
    )
  }
  changed <- attributes(as_users_call(change(unclass(x))))
  cpp_with_attributes(x, c(changed, list(class = oldClass(x))))
}

define(c("dim<-", "names<-"), "Shape", compiled = TRUE, direct = function(x, value) {
  change_attributes(x, function(y) .itself(y, fetch(value)))
})

define("dimnames<-", "Shape", compiled = TRUE, direct = function(x, value) {
  if (is.list(value)) value[] <- fetch_all(value)
  change_attributes(x, function(y) `dimnames<-`(y, value))
})

define("unname", "Shape", device = TRUE, compiled = TRUE)

define("length<-", "Shape",
  before = quote({
    value <- fetch(value)
    if (!is.numeric(value) || length(value) != 1 || !isTRUE(value >= 0 && value <= 2^52)) {
      abort("size", "invalid value.\nA length is one number that is not negative.")
    }
  }),
  cost = moving(work = value),
  device = function(x, value) {
    labels <- names(x)[seq_len(min(value, length(x)))]
    if (!is.null(labels)) labels <- c(labels, character(value - length(labels)))
    if (value == length(x)) x else with_attributes(cpp_resize(x, trunc(value)), names = labels)
  },
  compiled = function(x, value) {
    if (is.list(x) || !is.null(names(x))) stop("it needs a vector without names")
    x[seq_len(value)]
  }
)

drop_extents <- function(x) {
  if (all(dim(x) != 1)) x else cpp_with_attributes(x, dropped_attributes(x))
}

dropped_attributes <- function(x) {
  extents <- dim(x)
  kept <- extents != 1
  labels <- dimnames(x)
  shape <- if (sum(kept) > 1) {
    list(dim = extents[kept], dimnames = if (any(lengths(labels[kept]) > 0)) labels[kept])
  } else {
    # A single element keeps a name only if there is no choice of them.
    labels <- labels[lengths(labels) > 0 & (kept | !any(kept))]
    list(names = if (length(labels) == 1) labels[[1]])
  }
  c(shape, other_than(attributes(x), c("dim", "dimnames")))
}

define("drop", "Shape",
  via = "mask", compiled = TRUE, scoped = quote(drop_sharing_labels(x)),
  direct = function(x) {
    # A 1 x 1 product is a single number.
    if (!holds_numbers(x) || length(x) == 1) base::drop(fetch(x)) else drop_extents(x)
  }
)

# The size of a count such as `nrow`, as base R reads it.
check_extent <- function(value, name) {
  if (!is.numeric(value) && !is.logical(value)) abort("size", "non-numeric matrix extent.")
  check_sizes(as.double(value)[1], name)
}

# Base R's words for `n` values that do not fill a matrix of these `sizes` evenly.
misfit_warning <- function(n, sizes) {
  axis <- base::match(TRUE, n %% sizes != 0 & sizes %% n != 0)
  if (is.na(axis)) {
    sprintf("data length differs from size of matrix: [%.0f != %.0f x %.0f]", n, sizes[1], sizes[2])
  } else {
    sprintf(
      "data length [%.0f] is not a sub-multiple or multiple of the number of %s [%.0f]",
      n, c("rows", "columns")[axis], sizes[axis]
    )
  }
}

define("matrix", "Building",
  via = "mask", on = "data", grows = TRUE, compiled = TRUE,
  before = quote({
    sizes <- matrix_extents(data, nrow, ncol, c(missing(nrow), missing(ncol)))
    # An empty matrix needs none of the values.
    if (isTRUE(prod(sizes) == 0) && holds_numbers(data)) {
      data <- cpp_classed(vector(typeof(data), length(data)), cpp_prefers_float(list(data)))
    }
  }),
  cost = moving(work = if (is.finite(prod(sizes))) prod(sizes) else 0),
  device = function(data = NA, nrow = 1, ncol = 1, byrow = FALSE, dimnames = NULL) {
    sizes <- matrix_extents(data, nrow, ncol, c(missing(nrow), missing(ncol)))
    size <- prod(sizes)
    if (!isTRUE(size > 0 && size < Inf)) leave_to_host()
    sizes <- check_sizes(sizes, "nrow", single = FALSE)
    if (length(data) > 1 && size %% length(data) != 0) warn(misfit_warning(length(data), sizes))
    values <- cpp_recycle(data, size)
    if (check_flag(byrow, "byrow")) values <- cpp_view(values, 0, sizes, c(sizes[2], 1))
    as_users_call(with_attributes(values, dim = sizes, dimnames = dimnames))
  }
)

matrix_extents <- function(data, nrow, ncol, left_out) {
  sizes <- c(check_extent(nrow, "nrow"), check_extent(ncol, "ncol"))
  free <- base::match(TRUE, left_out)
  if (!is.na(free)) sizes[free] <- ceiling(length(data) / sizes[-free])
  sizes
}

define("array", "Building",
  via = "mask", on = "data", grows = TRUE, compiled = TRUE,
  before = quote(dim <- stats::setNames(check_sizes(dim, "dim", single = FALSE), names(dim))),
  cost = moving(work = prod(dim)),
  device = function(data = NA, dim = length(data), dimnames = NULL) {
    as_users_call(with_attributes(cpp_recycle(data, prod(dim)), dim = dim, dimnames = dimnames))
  }
)

define("aperm", "Shape",
  on = "a", cost = moving(), compiled = TRUE,
  device = function(a, perm = NULL, resize = TRUE, ...) {
    if (!is.array(a)) abort("shape", "invalid first argument, must be an array.")
    # Base R checks `perm`, and shows its meaning, on an empty array with the extents 0, 1, 2 ...
    axes <- seq_along(dim(a))
    labels <- stats::setNames(vector("list", length(axes)), names(dimnames(a)))
    perm <- dim(as_users_call(aperm(base::array(0, axes - 1, labels), fetch(perm)))) + 1
    values <- cpp_view(a, 0, dim(a)[perm], cumprod(c(1, dim(a)))[perm])
    if (check_flag(resize, "resize")) {
      with_attributes(values, dim = dim(a)[perm], dimnames = dimnames(a)[perm])
    } else {
      with_attributes(values, dim = dim(a))
    }
  }
)
