# The steps by which R's functions for series prepare a `ts` object. Its class would otherwise
# send each step to the host.

define("na.fail.default", NULL, "stats", via = "scope", scoped = quote(complete_series(object)))
define("as.matrix.default", NULL, via = "scope", scoped = quote(series_as_column(x)))
define(".cbind.ts", NULL, "stats", via = "scope", scoped = quote(bind_series(sers, nmsers, dframe)))
define("spec.pgram", NULL, "stats", via = "scope", scoped = quote(drop_series_times(x)))

is_long_series <- function(x) {
  is.object(x) && is.numeric(x) && all(oldClass(x) %in% c("mts", "ts", "matrix", "array")) &&
    stats::is.ts(x) && may_gain(x)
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
