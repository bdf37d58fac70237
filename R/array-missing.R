# Finding and dropping missing values.

define("anyNA", "Missing values",
  cost = moving(), wrap = FALSE,
  device = function(x, recursive = FALSE) if (is.complex(x)) any(is.na(x)) else has_missing(x),
  composite = function(x, recursive = FALSE) any(is.na(x))
)

define("complete.cases", "Missing values", "stats",
  via = "mask", on = "...", cost = moving(operands = factor_codes(...), weight = 5),
  device = function(...) {
    parts <- factor_codes(...)
    do.call(need_elements, parts)
    ranks <- lengths(lapply(parts, dim))
    if (any(ranks > 2) || length(base::unique(lapply(parts, NROW))) > 1) leave_to_host()
    incomplete <- lapply(parts, function(x) {
      absent <- map_operation("is.na", x)
      if (is.matrix(x)) absent <- cpp_reduce("sum", absent, nrow(x), TRUE, FALSE)
      cpp_convert(absent, "logical")
    })
    with_attributes(none_of(incomplete))
  },
  compiled = function(...) {
    parts <- list(...)
    sizes <- vapply(unname(lapply(parts, NROW)), identity, 0L)
    stopifnot("the arguments differ in length" = sizes == sizes[1])
    complete_rows(parts)
  }
)

factor_codes <- function(...) lapply(list(...), function(x) if (is.factor(x)) unclass(x) else x)

none_of <- function(tests) {
  map_operation("!", Reduce(function(a, b) map_operation("|", a, b), tests))
}

define("na.omit", "Missing values", "stats",
  on = "object", cost = moving(weight = 10),
  before = quote(if (!is.element(length(dim(object)), c(0, 2)) || is_dist(object)) {
    return(NextMethod())
  }),
  device = function(object, ...) {
    complete <- gpu_eval(complete.cases(object))
    dropped <- fetch(which(!complete))
    if (length(dropped) == 0) {
      return(object)
    }
    if (is.matrix(object)) {
      # Base R lists the rows in the order of their first missing values, column by column.
      absent <- which(is.na(with_attributes(object)))
      dropped <- base::unique(fetch((absent - 1L) %% nrow(object) + 1L))
      dropped <- as.vector(dropped, typeof(stats::na.action(stats::na.omit(base::matrix(NA)))))
    }
    names(dropped) <- (if (is.matrix(object)) rownames(object) else names(object))[dropped]
    kept <- if (is.matrix(object)) object[complete, , drop = FALSE] else object[complete]
    omitted <- list(na.action = structure(dropped, class = "omit"))
    cpp_with_attributes(kept, c(shape_of(kept), omitted))
  },
  compiled = function(object) {
    if (is.ts(object) || .other_rank(object) > 0 || (is.list(object) && !is.data.frame(object))) {
      stop("it needs a vector, a matrix or a data frame")
    }
    kept <- complete_rows(object)
    if (is.data.frame(object) || is.matrix(object)) object[kept, , drop = FALSE] else object[kept]
  }
)
