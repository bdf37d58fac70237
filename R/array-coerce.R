# The ways back to a plain R object, and conversions.

# Inside with_gpu() a plain value can wait on the device.
plain_for_caller <- function(x) if (waits_in_scope(x)) unwrap(x) else fetch_for_caller(x)

waits_in_scope <- function(x) cpp_in_scope() && cpp_location(x) != "host"

#' @export
as.vector.gpuArray <- function(x, mode = "any") as.vector(plain_for_caller(x), mode)

#' @export
as.double.gpuArray <- function(x, ...) {
  as.double(plain_for_caller(if (waits_in_scope(x) && !is.complex(x)) as_doubles(x) else x))
}

as_doubles <- function(x) {
  if (is.double(x) || !cpp_device_can_hold("double", length(x))) x else cpp_convert(x, "double")
}

# `storage.mode<-` of a plain vector that waits on the device, or NULL to leave it to R.
with_storage_mode <- function(x, mode) {
  if (identical(mode, "double") && !is.double(x) && !is.complex(x)) {
    unwrap(where_it_pays(with_attributes_of(lift_doubles(x), x), x, weight = 5))
  }
}

#' @export
as.character.gpuArray <- function(x, ...) as.character(fetch_for_caller(x))

#' @export
as.matrix.gpuArray <- function(x, ...) {
  if (is_dist(x)) dist_matrix(x) else as.matrix(plain_for_caller(x), ...)
}

#' @export
as.array.gpuArray <- function(x, ...) as.array(fetch_for_caller(x), ...)

# A package that knows nothing of gpufuse converts in order to be rid of any class, as Matrix does
# before it fills a slot. So that caller gets a plain vector.
convert_elements <- function(x, type, caller) {
  home <- topenv(caller)
  if (isNamespace(home) && !isBaseNamespace(home) && !knows_gpufuse(home)) {
    return(as.vector(fetch_for_caller(x), type))
  }
  route(list(x), cpp_convert(x, type), as.vector(fetch(x), type))
}

#' @export
as.integer.gpuArray <- function(x, ...) convert_elements(x, "integer", parent.frame())

#' @export
as.logical.gpuArray <- function(x, ...) convert_elements(x, "logical", parent.frame())

#' @export
as.data.frame.gpuArray <- function(x, row.names = NULL, optional = FALSE, ...) {
  result <- as.data.frame(fetch_for_caller(x), row.names = row.names, optional = optional, ...)
  # A vector's column is named after the caller's expression.
  if (!optional && length(dim(x)) < 2) names(result) <- short_label(substitute(x))
  result
}

define(c("as.integer", "as.logical"), "Types", device = TRUE, compiled = TRUE)

# Base R would keep the class, which names the old type.
define(c("storage.mode<-", "mode<-"), "Types", via = "mask", compiled = function(x, value) {
  with_storage(x, value, .name)
}, direct = function(x, value) {
  change <- function(values) as_users_call(host_function(.name)(values, value))
  type <- if (holds_numbers(x)) typeof(change(vector(typeof(x))))
  if (identical(type, typeof(x))) {
    return(x)
  }
  if (is.complex(x) || !isTRUE(is.element(type, array_types))) {
    return(rewrap(change(fetch(x)), list(x)))
  }
  route(list(x), cpp_with_attributes(cpp_convert(x, type), attributes(x)), change(fetch(x)))
})
