# Operators, the Math group and tests such as is.na().

utils::globalVariables(c(".Generic", "_gpufuse_cpp_operator"))

#' @export
#' @evalNamespace operator_methods()
Ops.gpuArray <- function(e1, e2) {
  # Calling the routine through its wrapper, cpp_operator(), would cost a third more.
  result <- if (missing(e2)) {
    .Call(`_gpufuse_cpp_operator`, .Generic, e1, NULL, TRUE)
  } else {
    .Call(`_gpufuse_cpp_operator`, .Generic, e1, e2, FALSE)
  }
  if (!is.null(result)) {
    return(result)
  }
  operate_on_host(get(.Generic, baseenv()), if (missing(e2)) list(e1) else list(e1, e2))
}

# R looks first for the operator's own method for the first class, and each miss costs time.
operator_methods <- function() {
  operators <- c("+", "-", "*", "/", "^", "==", "!=", "<", "<=", ">", ">=", "&", "|")
  classes <- rep(c("gpuVector", "gpuMatrix"), each = length(operators))
  sprintf('S3method("%s",%s,Ops.gpuArray)', operators, classes)
}

operate_on_host <- function(operator, operands) {
  host <- function() do.call(operator, fetch_operands(operands), quote = TRUE)
  if (any(lengths(operands) == 0) && !any(vapply(operands, is_foreign, NA))) {
    return(rewrap(as_users_call(host()), operands))
  }
  route(operands, decline("the device has no double precision"), host())
}

# Beside a date, a factor or a data frame, R would otherwise use neither operand's method.
#' @rawNamespace if (getRversion() >= "4.3.0") S3method(chooseOpsMethod, gpuArray, prefer_ours)
prefer_ours <- function(x, y, mx, my, cl, reverse) TRUE

math_weight <- 10

#' @export
Math.gpuArray <- function(x, ...) {
  name <- .Generic
  f <- baseenv()[[name]]
  result <- if (...length() == 0 && is.double(x)) cpp_quick_map(name, list(x), NULL, math_weight)
  if (!is.null(result)) {
    return(if (is.list(result)) map_on_host(f, result) else result)
  }
  extra <- list(...)
  # R 4.2 hands a method the values of `log(base = b, x = x)` under each other's names.
  if (name == "log" && length(extra) == 1 && !is_gpu(x)) {
    return(log(extra[[1]], x))
  }
  operands <- c(list(x), extra)
  route(operands, device_math(name, f, x, extra),
    do.call(f, fetch_operands(operands), quote = TRUE),
    takes_complex = TRUE, weight = math_weight
  )
}

device_math <- function(name, f, x, extra) {
  if (name == "trunc") extra <- list()
  if (name == "signif" && length(extra) == 0) extra <- list(6)
  # Versions of R differ on which results are integer, so ask this one. That checks `extra` too.
  samples <- lapply(c(list(x), extra), function(operand) vector(typeof(operand), 1))
  type <- typeof(as_users_call(suppressWarnings(do.call(f, samples))))
  result <- cpp_map(name, c(list(x), extra), integer(), FALSE)
  if (typeof(result) == type) result else cpp_with_attributes(cpp_convert(result, type), attributes(result))
}

test_elements <- function(name, x) {
  route(list(x), map_operation(name, x, shape_only = TRUE), get(name, baseenv())(fetch(x)),
    takes_complex = TRUE
  )
}

#' @export
is.na.gpuArray <- function(x) test_elements("is.na", x)

#' @export
is.nan.gpuArray <- function(x) test_elements("is.nan", x)

#' @export
is.finite.gpuArray <- function(x) test_elements("is.finite", x)

#' @export
is.infinite.gpuArray <- function(x) test_elements("is.infinite", x)
