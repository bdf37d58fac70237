# Running results, and the positions of TRUE and of extremes.

define(c("cumsum", "cumprod", "cummin", "cummax"), "Series",
  compiled = TRUE,
  slices = function(slices) {
    slice_result(cpp_scan(slice_columns(slices), .name, slices$height), slices$names)
  }
)

define("which", "Positions",
  via = "mask", compiled = TRUE,
  device = function(x, arr.ind = FALSE, useNames = TRUE, ...) {
    if (!is.logical(x)) {
      abort("type", "argument to 'which' is not logical.\nIt is ", describe_value(x), ".")
    }
    found <- cpp_which(x)
    found <- with_attributes(found, names = names_at(x, found))
    if (isTRUE(arr.ind) && !is.null(dim(x))) array_positions(found, x, useNames) else found
  }
)

# What arrayInd() gives for positions in x.
array_positions <- function(positions, x, use_names) {
  sizes <- dim(x)
  count <- length(positions)
  each <- function(values) cpp_view(values, 0, c(count, length(sizes)), c(0, 1))
  strides <- as.vector(strides_of(sizes), typeof(positions))
  before <- cpp_recycle(positions - 1L, count * length(sizes))
  digits <- map_operation("%%", map_operation("%/%", before, each(strides)), each(sizes))
  digits <- cpp_convert(map_operation("+", digits, 1L), "integer")
  labels <- dimnames(arrayInd(integer(), sizes, dimnames(x), use_names))
  if (!is.null(labels) && !is.null(rownames(x))) {
    labels[[1]] <- rownames(x)[fetch(cpp_view(digits, 0, count, 1))]
  }
  with_attributes(digits, dim = c(count, length(sizes)), dimnames = labels)
}

define(c("which.min", "which.max"), "Positions",
  via = "mask", wrap = FALSE,
  device = function(x) {
    position <- fetch(extreme_positions(slices_of(x), .name))
    if (is.na(position)) integer() else `names<-`(position, names(x)[position])
  },
  slices = function(slices) {
    found <- extreme_positions(slices, .name)
    if (!has_missing(found)) slice_result(found)
  },
  compiled = function(x) {
    which(x == switch(.name, which.min = min(x, na.rm = TRUE), max(x, na.rm = TRUE)))[1]
  }
)

extreme_positions <- function(slices, name) {
  cpp_extreme_position(slices$x, slices$rows, slices$by_row, name == "which.max", FALSE, TRUE)
}

define("max.col", "Positions",
  via = "mask", on = "m", forces = c("ties.method", "m"),
  compiled = function(m, ties.method = c("random", "first", "last")) {
    ties <- match.arg(ties.method)
    stopifnot("there are no columns" = NCOL(m) > 0)
    apply(unname(as.matrix(m)) + 0, 1, function(row) {
      if (anyNA(row)) {
        return(NA_integer_)
      }
      if (ties == "random" && sum(row >= max(row) - 1e-5 * max(abs(row[is.finite(row)]), 0)) > 1) {
        stop("a tie is broken at random", cure = 'use `ties.method = "first"`')
      }
      if (ties == "last") length(row) + 1L - which.max(rev(row)) else which.max(row)
    })
  },
  device = function(m, ties.method = c("random", "first", "last")) {
    ties <- as_users_call(match.arg(ties.method))
    rows <- if (is.matrix(m)) nrow(m) else length(m)
    found <- cpp_extreme_position(m, rows, TRUE, TRUE, ties == "last", FALSE)
    if (ties == "random" && length(m) > rows) {
      tied <- which(may_draw(m, rows))
      if (length(tied) > 0) found[tied] <- base::max.col(fetch(m[tied, , drop = FALSE]))
    }
    found
  }
)

# Base R draws a number when an element is within 1e-5 of the best before it, relative to the row's
# largest finite magnitude. Rows that come within twice that are left to it, in their order.
may_draw <- function(m, rows) {
  width <- length(m) / rows
  part <- function(x, first, strides) cpp_view(x, first, c(rows, width - 1), strides)
  running <- cpp_scan(slice_columns(slices_of(m, 1)), "cummax", width)
  best <- part(running, 0, c(width, 1))
  following <- part(m, rows, c(1, rows))
  sizes <- map_operation("ifelse", is.finite(m), abs(m), 0L)
  slack <- 2e-5 * part(cpp_reduce("max", sizes, rows, TRUE, FALSE), 0, c(1, 0))
  cpp_reduce("sum", following >= best - slack & following <= best + slack, rows, TRUE, TRUE) > 0
}
