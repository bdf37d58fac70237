#' The normal density on the device
#'
#' [stats::dnorm()], as accurate and much faster. Host vectors stream through the device and come
#' back as a host vector. With a device array among the arguments the result is a lazy device
#' array, and plain `dnorm()` does the same.
#'
#' @param x,mean,sd Numeric vectors, on the host or the device, recycled to the longest.
#' @param log Whether to give the logarithm of the density.
#' @param type `"double"`, or `"float"` for devices without double precision. By default, that of
#'   the device arrays, and otherwise `"double"`.
#' @returns The densities, with the attributes of the longest argument.
#' @examples
#' gpu_dnorm(c(-1, 0, 1))
#' x <- gpuVector(rnorm(1e5))
#' sum(dnorm(x, 0.1, 1.2, log = TRUE))
#' @export
gpu_dnorm <- function(x, mean = 0, sd = 1, log = FALSE, type = NULL) {
  distribution("dnorm", list(x = x, mean = mean, sd = sd), list(log = log), type)
}

dnorm <- mask("dnorm", on = c("x", "mean", "sd"), gpu_dnorm, home = "stats", by_name = TRUE)

distribution <- function(name, operands, flags, type) {
  for (argument in names(operands)) check_numbers(operands[[argument]], argument)
  for (argument in names(flags)) flags[[argument]] <- check_flag(flags[[argument]], argument)
  if (!is.null(type)) check_choice(type, c("double", "float"), "type")
  resident <- vapply(operands, is_gpu, NA)
  if (!is.null(type)) {
    operands[resident] <- lapply(operands[resident], function(x) {
      if (gpu_type(x) == type) x else cpp_dress(fill(x, length(x), type), attributes(x))
    })
  }
  host <- function() do.call(getExportedValue("stats", name), c(fetch_all(operands), flags))
  if (any(lengths(operands) == 0)) {
    return(if (any(resident)) rewrap(host(), operands) else host())
  }
  route(operands, wrap = any(resident), host = host(), device = {
    if (any(resident)) {
      cpp_map(name, operands, unlist(flags), FALSE)
    } else {
      cpp_stream(name, operands, unlist(flags), identical(type, "float"))
    }
  })
}
