# Keeps functions that go by class from mistaking a device array for something else.

is.vector <- mask("is.vector", on = "x", function(x, mode = "any") {
  bare <- all(names(attributes(x)) %in% c("names", "class", "gpu_type")) && !has_own_class(x)
  bare && base::is.vector(vector(typeof(x)), mode)
})

# Whether x has a class besides ours, as the result of dist() does.
has_own_class <- function(x) is.object(fetch(structure(numeric(), class = oldClass(x))))

compare_plainly <- function(target, current, ...) {
  masked_function("all.equal")(fetch_within(target), fetch_within(current), ...)
}

# The method serves other packages' code, and the mask a device array in second place.
#' @rawNamespace S3method(base::all.equal, gpuArray, compare_plainly)
all.equal <- mask(
  "all.equal",
  when = quote(holds_device_array(target) || (!missing(current) && holds_device_array(current))),
  device = compare_plainly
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

fetching <- function(name) {
  function(...) do.call(masked_function(name), lapply(list(...), fetch_within), quote = TRUE)
}

writeBin <- mask("writeBin", on = "object", fetching("writeBin"))
poly <- mask("poly", on = c("x", "..."), fetching("poly"), home = "stats")
abline <- mask("abline", on = "a", fetching("abline"), home = "graphics")
dotchart <- mask("dotchart", on = "x", fetching("dotchart"), home = "graphics")
PP.test <- mask("PP.test", on = "x", home = "stats", function(x, ...) {
  result <- masked_function("PP.test")(fetch(x), ...)
  result$data.name <- deparse1(substitute(x))
  result
})
stack <- mask(
  "stack", when = quote(holds_device_array(x)), device = fetching("stack"), home = "utils"
)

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
