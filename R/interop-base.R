# Keeps functions that go by class from mistaking a device array for something else.

define("is.vector", NULL, via = "mask", compiled = TRUE, direct = function(x, mode = "any") {
  bare <- all(names(attributes(x)) %in% c("names", "class", "gpu_type")) && !has_own_class(x)
  bare && base::is.vector(vector(typeof(x)), mode)
})

# Whether x has a class besides ours, as the result of dist() does.
has_own_class <- function(x) is.object(fetch(structure(numeric(), class = oldClass(x))))

# The method serves other packages' code, and the mask a device array in second place.
define("all.equal", NULL,
  via = c("method", "mask"), on = c("target", "current"),
  when = quote(holds_device_array(target) || holds_device_array(current)),
  direct = function(target, current, ...) {
    host_function(.name)(fetch_within(target), fetch_within(current), ...)
  },
  compiled = function(target, current, ...) {
    is_nearly_equal(target, current, ...) || stop("the values differ", cure = "use isTRUE() on it")
  }
)

# Base R can change `dim` or the type and leave the class, which then picks the wrong method.
is_misclassed <- function(x) {
  !holds_numbers(x) || inherits(x, "matrix") != is.matrix(x) || inherits(x, "array") != is.array(x)
}

reclassed <- function(x) if (holds_numbers(x)) cpp_with_attributes(x, attributes(x)) else fetch(x)

#' @importFrom utils head tail
#' @export
head.gpuArray <- function(x, ...) if (is_misclassed(x)) head(reclassed(x), ...) else NextMethod()

#' @export
tail.gpuArray <- function(x, ...) if (is_misclassed(x)) tail(reclassed(x), ...) else NextMethod()

#' @export
subset.gpuArray <- function(x, ...) {
  if (is_misclassed(x)) subset(reclassed(x), ...) else NextMethod()
}

#' @export
summary.gpuArray <- function(object, ...) {
  if (is_misclassed(object)) summary(reclassed(object), ...) else NextMethod()
}

# These functions refuse or misread a vector that has a class, so they get plain values.

define_plain <- function(name, home, on, ...) {
  define(name, NULL, home, on, "mask", ..., direct = function(...) {
    do.call(host_function(.name), lapply(list(...), fetch_within), quote = TRUE)
  })
}

define_plain("writeBin", "base", "object", forces = c("endian", "object"))
define_plain("poly", "stats", c("...", "x"),
  compiled = function(x, ..., degree = 1, coefs = NULL, raw = FALSE) {
    if (length(list(...)) > 1) stop("it takes one variable")
    polynomial_basis(x, if (length(list(...)) == 1) c(...) else degree, coefs, .is_set(raw))
  }
)
define_plain("abline", "graphics", "a", forces = c("reg", "a"))
define_plain("dotchart", "graphics", "x", forces = c("cex", "x"))
define_plain("stack", "utils", "x", when = quote(holds_device_array(x)))

define("PP.test", NULL, "stats", via = "mask", direct = function(x, ...) {
  result <- stats::PP.test(fetch(x), ...)
  result$data.name <- deparse1(substitute(x, parent.frame()))
  result
})

#' @importFrom graphics barplot
#' @export
barplot.gpuArray <- function(height, ...) barplot(fetch(height), ...)

#' @importFrom stats diffinv kernapply
#' @export
diffinv.gpuArray <- function(x, ...) diffinv(fetch(x), ...)

#' @export
kernapply.gpuArray <- function(x, ...) kernapply(fetch(x), ...)

# Base R's methods add x to a date, for which R 4.2 would use neither operand's method.
#' @export
as.Date.gpuArray <- function(x, ...) as.Date(fetch(x), ...)

#' @export
as.POSIXct.gpuArray <- function(x, tz = "", ...) as.POSIXct(fetch(x), tz, ...)

#' @export
as.POSIXlt.gpuArray <- function(x, tz = "", ...) as.POSIXlt(fetch(x), tz, ...)
