# The compiled forms for lists, attributes, data frames, series and arrays.

# The translator calls the functions in this first part in R, on captured data and constants.

# A list of like vectors end to end, or NULL. `starts` and `types` are NULL where they do not vary.
# A data frame may have other columns too, and `first` is the first that is numbers.
packed_list <- function(x) {
  parts <- unname(unclass(x))
  are_numbers <- vapply(parts, function(p) (is.numeric(p) || is.logical(p)) && !is.object(p), NA)
  first <- base::match(TRUE, are_numbers)
  if (is.na(first) || !(all(are_numbers) || is.data.frame(x))) {
    return(NULL)
  }
  if (length(base::unique(lapply(parts[are_numbers], attributes))) > 1) {
    return(NULL)
  }
  parts[!are_numbers] <- list(logical(length(parts[[first]])))
  sizes <- base::lengths(parts)
  types <- base::match(vapply(parts, typeof, ""), c("logical", "integer", "double")) * are_numbers
  list(
    values = unlist(parts, use.names = FALSE),
    starts = if (any(sizes != sizes[1])) c(0L, cumsum(sizes)),
    types = if (any(types != types[1])) types,
    first = first
  )
}

# The first generic that the translator would wrongly treat as that of a plain list or vector.
own_method <- function(classes, f) {
  basic <- c(
    "character", "numeric", "integer", "logical", "list", "matrix", "array", "function", "table",
    "ordered"
  )
  if (any(is.element(classes, basic))) {
    return("class")
  }
  generics <- c(
    "$", "[[", "[", "$<-", "[[<-", "[<-", "length", "names", "names<-", "dim", "dimnames", "c",
    "as.list", "unlist", "with", "rev", "rep", "as.double", "as.integer", "as.vector"
  )
  registered <- get(".__S3MethodsTable__.", baseenv())
  visible <- environment(f) %else% globalenv()
  for (generic in generics) {
    for (method in paste(generic, classes, sep = ".")) {
      if (exists(method, registered, inherits = FALSE) || exists(method, visible)) {
        return(generic)
      }
    }
  }
}

# NULL if R would warn that some of the text is no number.
numbers_in <- function(text) tryCatch(as.numeric(text), warning = function(warning) NULL)

# From R 4.5 on, head() and tail() of a series give a series.
keeps_series <- function() getRversion() >= "4.5.0"

define(c("is.list", "is.character"), "Types", compiled = TRUE)

define("lengths", "Lists", compiled = function(x) {
  if (length(x) == 0) integer() else vapply(as.list(x), length, 0L)
})

define("character", "Building", compiled = function(length = 0L) rep("", length))

define(
  c(
    "structure", "class", "class<-", "unclass", "inherits", "attr", "attr<-", "dimnames",
    "rownames", "colnames", "rownames<-", "colnames<-"
  ),
  "Attributes",
  compiled = TRUE
)

define("is.array", "Types", compiled = function(x) is.matrix(x) || .other_rank(x) > 0)

define("is.data.frame", "Data frames", compiled = function(x) inherits(x, "data.frame"))

define("data.frame", "Data frames", compiled = function(..., row.names = NULL, check.rows = FALSE,
                                                        check.names = TRUE, fix.empty.names = TRUE,
                                                        stringsAsFactors = FALSE) {
  if (check.rows || !fix.empty.names) stop("`check.rows` and `fix.empty.names` are not supported")
  frame <- .data_frame(..., .checks = check.names)
  if (!missing(row.names)) {
    if (!is.null(row.names) && length(row.names) == 1) stop("`row.names` must name every row")
    rownames(frame) <- row.names
  }
  if (stringsAsFactors) {
    frame[] <- lapply(frame, function(column) if (is.character(column)) factor(column) else column)
  }
  frame
})

define("as.data.frame", "Data frames", compiled = function(x) {
  if (is.data.frame(x)) {
    if (length(class(x)) > 1) stop("the data frame has another class too")
    x
  } else if (is.list(x)) {
    .data_frame(x)
  } else if (inherits(x, "table")) {
    sides <- dimnames(x)
    names(sides) <- .in_r("default_names", names(sides), length(sides), "Var")
    data.frame(grid_columns(sides, 1L, TRUE), Freq = as.vector(x))
  } else if (is.matrix(x)) {
    .frame_of_matrix(x)
  } else {
    stop("it needs a list, a matrix or a table", cure = "use data.frame()")
  }
})

define("transform", "Data frames", compiled = function(`_data`, ...) {
  frame <- `_data`
  if (!is.data.frame(frame)) stop("it needs a data frame")
  columns <- .among(frame, ...)
  frame[names(columns)] <- columns
  frame
})

define("subset", "Data frames", compiled = function(x, subset, select) {
  if (!is.data.frame(x)) {
    if (is.matrix(x) || !is.logical(subset)) stop("it needs a vector or a data frame, and a test")
    return(x[subset & !is.na(subset)])
  }
  kept <- if (missing(subset)) TRUE else .among(x, subset)[[1]]
  if (!is.logical(kept)) stop("`subset` must be logical")
  if (!missing(select)) {
    x <- x[.among(as.list(setNames(seq_along(x), names(x))), select)[[1]]]
  }
  x[kept & !is.na(kept), , drop = FALSE]
})

define_helper("complete_rows", function(x) {
  if (is.list(x)) {
    missing <- lapply(unname(as.list(x)), function(column) !complete_rows(column))
    rowSums(do.call(cbind, missing)) == 0
  } else if (is.matrix(x)) {
    unname(rowSums(is.na(x)) == 0)
  } else {
    if (.other_rank(x) > 1) stop("it needs vectors, matrices or data frames")
    as.vector(!is.na(x))
  }
})

# head() and tail(), given the positions to keep of a vector's elements or of rows.
define_helper("leading_part", function(x, kept) {
  if (.other_rank(x) > 1) stop("it needs a vector, a matrix or a data frame")
  if (is.data.frame(x) || is.matrix(x)) {
    x[kept, , drop = FALSE]
  } else if (is.ts(x) && .in_r("keeps_series")) {
    ts(x[kept], start = tsp(x)[1] + (kept[1] - 1) / frequency(x), frequency = frequency(x))
  } else {
    x[kept, drop = .other_rank(x) == 0 && !is.factor(x)]
  }
})

# rowSums() and its like.
define_helper("over_margin", function(x, by_row, f, na.rm) {
  values <- (if (is.data.frame(x)) as.matrix(x) else x) + 0
  if (.other_rank(values) == 1) stop("it needs a matrix")
  apply(values, if (by_row) 1 else 2:max(2, .other_rank(values)), f, na.rm = na.rm)
})

define("is.ts", "Series", "stats", compiled = function(x) inherits(x, "ts"))

define("tsp", "Series", "stats", compiled = function(x) attr(x, "tsp"))

define("ts", "Series", "stats", compiled = function(data = NA, start = 1, end, frequency = 1) {
  if (!missing(end)) stop("`end` is not supported")
  if (is.array(data) || is.list(data) || is.factor(data)) stop("it needs a vector of numbers")
  stopifnot(
    "the series is empty" = length(data) > 0,
    "`frequency` is not a whole number" = frequency >= 1 & frequency == round(frequency)
  )
  first <- if (length(start) > 1) start[[1]] + (start[[2]] - 1) / frequency else start
  times <- as.double(c(first, first + (length(data) - 1) / frequency, frequency))
  structure(c(data), tsp = times, class = "ts")
})

define("as.ts", "Series", "stats", compiled = function(x) {
  if (is.null(tsp(x))) ts(x) else structure(x, class = "ts")
})

define("frequency", "Series", "stats", compiled = function(x) {
  if (is.null(tsp(x))) 1 else tsp(x)[3]
})

define(c("time", "cycle"), "Series", "stats", compiled = function(x) {
  if (!is.ts(x)) stop("it needs a series", cure = "use as.ts() first")
  times <- tsp(x)
  before <- seq_along(x) - 1
  values <- switch(.name,
    time = times[1] + before * ((times[2] - times[1]) / max(length(x) - 1, 1)),
    cycle = (before + round(times[1] %% 1 * times[3])) %% times[3] + 1
  )
  structure(values, tsp = times, class = "ts")
})

define("lag", "Series", "stats", compiled = function(x, k = 1) {
  stopifnot("`k` is not a whole number" = k == round(k))
  times <- if (is.null(tsp(x))) c(1, NROW(x), 1) else tsp(x)
  structure(x, tsp = times - k / times[3] * c(1, 1, 0))
})
