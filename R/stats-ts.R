# Arithmetic on a `ts` object, and the steps by which R's functions for series prepare one. Its
# class would otherwise send each step to the host.

define("na.fail.default", NULL, "stats", via = "scope", scoped = quote(complete_series(object)))
define("as.matrix.default", NULL, via = "scope", scoped = quote(series_as_column(x)))
define(".cbind.ts", NULL, "stats", via = "scope", scoped = quote(bind_series(sers, nmsers, dframe)))
define("[.ts", NULL, "stats",
  via = "scope", scoped = quote(series_column(x, if (missing(i) && !missing(j)) j, drop))
)
define("spec.pgram", NULL, "stats", via = "scope", scoped = quote(drop_series_times(x)))

is_long_series <- function(x) {
  inherits(x, "ts") && holds_numbers(x) && !is.complex(x) && may_gain(x) &&
    all(oldClass(x) %in% c("mts", "ts", "matrix", "array"))
}

without_times <- function(x) `attributes<-`(x, shape_of(x))

# For summaries, which read only the values.
forget_times <- function(x, frame = parent.frame()) {
  if (is.object(x) && is_long_series(x)) frame$x <- without_times(x)
  NULL
}

# For a call of the primitive `name`, the arguments as plain values and the attributes that the
# result then lacks. NULL where R's method must run, as when it has series to align.
plan_for_series <- function(name, values) {
  timed <- vapply(values, is_long_series, NA)
  series <- values[timed]
  alike <- function(x) {
    extras <- setdiff(names(attributes(x)), c("tsp", "class", if (sum(timed) == 1) dims))
    length(extras) == 0 && identical(stats::tsp(x), stats::tsp(series[[1]]))
  }
  fits <- function(x) {
    (is_gpu(x) || is.null(attributes(x))) && length(shape_of(x)) == 0 && holds_numbers(x) &&
      length(x) %in% c(1, length(series[[1]]))
  }
  dims <- c("dim", "dimnames")
  topics <- c("Operators", "Mathematics", "Summaries", "Missing values")
  if (!any(timed) || !registry[[name]]$topic %in% topics) {
    return(NULL)
  }
  if (!all(vapply(series, alike, NA), vapply(values[!timed], fits, NA))) {
    return(NULL)
  }
  times <- if (keeps_times(name, values, timed)) result_times(series)
  values[timed] <- lapply(series, without_times)
  list(unwrap(values), times)
}

# Versions of R differ, so this one is asked.
keeps_times <- function(name, values, timed) {
  samples <- lapply(values, function(x) as.vector(1, typeof(x)))
  samples[timed] <- lapply(samples[timed], structure, tsp = c(1, 1, 1), class = "ts")
  if (sum(timed) > 1 && registry[[name]]$topic == "Operators") {
    return(TRUE)
  }
  inherits(tryCatch(do.call(baseenv()[[name]], samples), error = identity), "ts")
}

# Aligning two series computes their times anew.
result_times <- function(series) {
  x <- series[[1]]
  if (length(series) > 1) {
    x <- stats::ts(without_times(x), start = stats::tsp(x)[1], frequency = stats::frequency(x))
    x <- with_start_of(without_times(x), x)
  }
  attributes(x)[c("tsp", "class")]
}

with_start_of <- function(values, x) {
  stats::ts(values, start = stats::start(x), frequency = stats::frequency(x))
}

with_times <- function(values, times) {
  if (is.null(times)) values else `attributes<-`(values, c(attributes(values), times))
}

series_column <- function(x, j, drop) {
  is_one <- is.matrix(x) && is_position(j, ncol(x))
  if (is_one && isTRUE(drop) && is_long_series(x) && is.null(rownames(x)) && nrow(x) > 1) {
    column <- where_it_pays(lift(without_times(x))[, j], x, weight = 2)
    if (!is.null(column)) with_start_of(unwrap(column), x)
  }
}

# For filter(), whose storage.mode<- would download a series of integers.
series_as_doubles <- function(x, frame = parent.frame()) {
  if (holds_numbers(x) && !is.double(x) && !is.complex(x) && may_gain(x)) {
    if (!is_foreign(x) || is_long_series(x)) {
      doubles <- unwrap(where_it_pays(lift_doubles(x), x, weight = 10))
      if (!is.null(doubles)) frame$x <- `attributes<-`(doubles, attributes(unwrap(x)))
    }
  }
  NULL
}

complete_series <- function(x) {
  if (is_long_series(x) && isFALSE(where_it_pays(has_missing(lift(bare(x))), x, weight = 10))) x
}

series_as_column <- function(x) {
  if (is_long_series(x) && is.null(dim(x)) && is.null(names(x))) series_as_matrix(x)
}

series_as_matrix <- function(x) {
  shape <- list(dim = dim(x) %else% c(length(x), 1L), dimnames = dimnames(x))
  `attributes<-`(x, shape)
}

# For functions that have no more use for a series' times once they have made it a matrix.
drop_series_times <- function(x, frame = parent.frame()) {
  as_matrix <- function(x) if (is_long_series(x)) series_as_matrix(x) else base::as.matrix(x)
  if (may_gain(x)) frame$as.matrix <- as_matrix
  NULL
}

# Single series over the same times need no aligning.
bind_series <- function(series, names, as_frame) {
  times <- if (length(series) > 1) stats::tsp(series[[1]])
  fits <- function(x) is_long_series(x) && is.null(dim(x)) && identical(stats::tsp(x), times)
  if (!is.null(times) && isFALSE(as_frame) && all(vapply(series, fits, NA))) {
    where_it_pays(series[[1]], weight = 100, device = {
      values <- do.call(c, lapply(unname(series), function(x) lift(`attributes<-`(x, NULL))))
      values <- with_attributes(values,
        dim = c(length(series[[1]]), length(series)), dimnames = list(NULL, names)
      )
      stats::ts(unwrap(values), start = times[1], frequency = times[3])
    })
  }
}
