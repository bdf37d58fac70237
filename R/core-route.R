# The one place that decides between the device and base R.

# Evaluates `device` or `host`, two expressions for the same result.
#
# `operands` lists the data. Work too small to gain goes to `host` quietly. It is on the longest
# operand's elements, or on `work` if those are more, and each costs base R about `weight`
# nanoseconds. Where `work` counts steps, `size` is the result's length. Empty operands are always
# small. Otherwise `host` is the counted host route, taken when there is no device, when an operand
# is not plain numbers, or when `device` calls decline() or its C++ throws Declined.
#
# `dense` marks linear algebra, which a CPU device leaves to R's own libraries.
# `host` must fetch() the operands itself. With `wrap`, its numeric result becomes a device array.
# Complex operands reach `device` only with `takes_complex`.
route <- function(operands, device, host, work = 0, wrap = TRUE, takes_complex = FALSE,
                  weight = 3, size = work, dense = FALSE) {
  reason <- cpp_placement(operands, work, takes_complex, weight, size, dense)
  if (is.null(reason)) reason <- why_declined(return((device)))
  if (nzchar(reason)) {
    count_fallback(reason)
    span <- cpp_begin_host_span(reason)
    on.exit(cpp_end_span(span))
  }
  result <- as_users_call(host)
  if (wrap) cpp_rewrap(result, operands) else result
}

# tryCatch() would do, at five times the cost. Forcing `leave` returns from this function.
why_declined <- function(expr, leave = return(reason)) {
  reason <- NULL
  withCallingHandlers(expr, gpufuse_error_declined = function(declined) {
    reason <<- conditionMessage(declined)
    leave
  })
}

count_fallback <- function(reason) {
  policy <- getOption("gpufuse.fallback", "allow")
  check_choice(policy, c("allow", "warn", "error"), "gpufuse.fallback")
  if (policy == "error") {
    abort(
      "fallback", "this needs the host, because ", reason, ".\n`gpufuse.fallback` is \"error\"."
    )
  }
  cpp_count_fallback()
  if (policy == "warn") {
    warn("this runs on the host, because ", reason, ".", class = "gpufuse_fallback")
  }
}

# Base R's plain errors and warnings get the user's call in place of ours.
as_users_call <- function(expr) {
  withCallingHandlers(
    expr,
    error = function(error) {
      if (!inherits(error, c("simpleError", "subscriptOutOfBoundsError"))) {
        return()
      }
      message <- conditionMessage(error)
      kind <- if (startsWith(message, "cannot allocate")) "memory" else "base"
      class <- c(paste0("gpufuse_error_", kind), "gpufuse_error")
      stop(errorCondition(message, class = class, call = user_call()))
    },
    simpleWarning = function(warning) {
      warning$call <- user_call()
      warning(warning)
      tryInvokeRestart("muffleWarning")
    }
  )
}

# Finishes a call of base R's `f` for which cpp_quick_map() gave the plain arguments.
map_on_host <- function(f, arguments) cpp_rewrap(as_users_call(do.call(f, arguments)), NULL)

with_operands <- function(f, ...) do.call(f, fetch_operands(list(...)), quote = TRUE)


# route(), for work that only moves values and so takes complex ones too.
route_any <- function(...) route(..., takes_complex = TRUE)

# route() for linear algebra on the first operand. Base R spends `each` nanoseconds on an element
# for each row or column.
route_dense <- function(operands, ..., each) {
  shortest <- min(attr(operands[[1]], "dim") %else% 1)
  route(operands, ..., weight = 3 + each * shortest, dense = shortest > 1)
}

is_small <- function(x, weight = 0) {
  identical(cpp_placement(list(x), 0, TRUE, weight, 0, FALSE), "")
}
