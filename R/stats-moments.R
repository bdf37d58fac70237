# Variances, weighted means and scale().

variance_of <- function(x, na.rm) {
  variance <- function(x) fetch(cpp_reduce("var", x, 0, FALSE, na.rm))
  found <- variance(x)
  if (!is.infinite(found)) {
    return(found)
  }
  if (cpp_type(x) != "double") decline("the squares of the values are too large for the device")
  rescaled_variance(variance, x)
}

# The sum of squares can overflow where their mean does not. Scaling by a power of two is exact.
rescaled_variance <- function(variance, x) variance(map_operation("*", x, 2^-600)) * 2^600 * 2^600

sd <- mask("sd", on = "x", home = "stats", function(x, na.rm = FALSE) {
  route(
    list(x), sqrt(variance_of(x, check_flag(na.rm, "na.rm"))), stats::sd(fetch(x), na.rm),
    wrap = FALSE
  )
})

var <- mask("var", on = c("x", "y"), home = "stats", function(x, y = NULL, na.rm = FALSE, use) {
  na.rm <- check_flag(na.rm, "na.rm")
  plain <- missing(use) && is.null(y) && !is.matrix(x)
  if (missing(use)) use <- if (na.rm) "na.or.complete" else "everything"
  if (!plain) {
    return(cov(x, if (is.null(y) && !is.matrix(x)) x else y, use = use))
  }
  route(list(x), variance_of(x, na.rm), stats::var(fetch(x), use = use), wrap = FALSE)
})

#' @importFrom stats weighted.mean
#' @export
weighted.mean.gpuArray <- function(x, w, ..., na.rm = FALSE) {
  if (missing(w)) {
    return(mean(x, na.rm = check_flag(na.rm, "na.rm")))
  }
  route(list(x, w), wrap = FALSE, host = weighted.mean(fetch(x), fetch(w), na.rm = na.rm), {
    if (length(x) != length(w)) {
      abort(
        "shape", "`x` and `w` must have the same length.\n",
        sprintf("They have %.0f and %.0f elements.", length(x), length(w))
      )
    }
    cpp_weighted_mean(x, w, check_flag(na.rm, "na.rm"))
  })
}

#' @export
scale.gpuArray <- function(x, center = TRUE, scale = TRUE) {
  route(list(x), host = base::scale(fetch(x), fetch(center), fetch(scale)), device = {
    x <- as_matrix(x)
    scale_columns(x, check_scaling(center, "center", x), check_scaling(scale, "scale", x))
  })
}

# TRUE, FALSE, or plain numbers, one for each column.
check_scaling <- function(value, name, x) {
  if (is.logical(value)) {
    return(check_flag(value, name))
  }
  value <- fetch(value)
  if (!is.numeric(value)) value <- as_users_call(as.numeric(value))
  if (length(value) != ncol(x)) {
    abort(
      "shape", "length of `", name, "` must equal the number of columns of `x`.\n",
      sprintf("They are %.0f and %.0f.", length(value), ncol(x))
    )
  }
  value
}

# One pass finds what has to be found. The result is lazy, and is built before the wait for that
# pass, which the plain attributes need.
scale_columns <- function(x, center, scale) {
  sizes <- as.double(dim(x))
  apply_by_column <- function(operation, x, values, offset = 0) {
    values <- with_precision_of(x, cpp_view(values, offset, sizes, c(0, 1)))
    map_operation(operation, x, values)
  }
  if (is.numeric(center)) x <- apply_by_column("-", x, unclass(center))
  found <- if (isTRUE(scale)) {
    cpp_scaling(x, sizes[1], isTRUE(center))
  } else if (isTRUE(center)) {
    cpp_reduce("mean", x, sizes[1], FALSE, TRUE)
  }
  if (isTRUE(center)) x <- apply_by_column("-", x, found)
  if (isTRUE(scale)) x <- apply_by_column("/", x, found, sizes[2])
  if (is.numeric(scale)) x <- apply_by_column("/", x, unclass(scale))

  kept <- attributes(x)
  # One download spares a wait, but picking from a long one costs R more than that.
  if (sizes[2] < 4096) found <- fetch(found)
  output <- function(which) {
    values <- found[((which - 1) * sizes[2] + 1):(which * sizes[2])]
    `names<-`(fetch(values), dimnames(x)[[2]])
  }
  if (isTRUE(center)) center <- output(1)
  if (isTRUE(scale)) scale <- output(2)
  if (is.numeric(center)) kept[["scaled:center"]] <- center
  if (is.numeric(scale)) kept[["scaled:scale"]] <- scale
  cpp_with_attributes(x, kept)
}
