# Warnings that depend on values, such as "NaNs produced". A kernel may find one long after the call
# that asked for the work, and it must still reach the handlers that base R's would have reached.
#
# `handlers` are the numbers of the frames that have a handler for warnings or that are signalling a
# condition, outermost first. See src/bridge/handlers.h.

# For a call that may warn: TRUE if its warnings must be found before it returns, and FALSE if
# nobody will see them. Otherwise they can wait until the innermost calling handler ends, whose
# depth and frame this gives, or NULL if there is none.
plan_warnings <- function(handlers) {
  inner <- 0L
  for (depth in rev(handlers)) {
    frame <- sys.frame(depth)
    if (is.null(frame$gpufuse_effect)) frame$gpufuse_effect <- handler_effect(depth)
    if (frame$gpufuse_effect == "leaves") {
      return(TRUE)
    }
    if (frame$gpufuse_effect == "muffles") {
      return(if (inner > 0) home_at(inner) else FALSE)
    }
    if (inner == 0) inner <- depth
  }
  # An editor may keep a global handler for the whole session, and code must still fuse there.
  global <- for_warnings(globalCallingHandlers())
  if (getOption("warn") >= 2 || any(vapply(global, names_an_exit, NA))) {
    return(TRUE)
  }
  if (inner > 0) home_at(inner)
}

# Finding warnings at once is always right, so whatever is in doubt "leaves".
handler_effect <- function(depth) {
  if (!identical(sys.function(depth), withCallingHandlers)) {
    return("leaves")
  }
  if (identical(sys.function(depth - 1), suppressWarnings)) {
    muffles <- inherits(simpleWarning(""), sys.frame(depth - 1)$classes)
    return(if (muffles) "muffles" else "watches")
  }
  if (any(vapply(for_warnings(sys.frame(depth)$handlers), may_leave, NA))) "leaves" else "watches"
}

for_warnings <- function(handlers) handlers[is.element(names(handlers), class(simpleWarning("")))]

# Whether a calling handler looks as if it might end the computation or change its course. One that
# the user wrote shares variables and functions with the code that it watches, so it always might.
may_leave <- function(handler) {
  is_users <- typeof(handler) == "closure" && !isNamespace(topenv(environment(handler), NULL))
  is_users || names_an_exit(handler)
}

names_an_exit <- function(handler) {
  code <- if (is.function(handler)) body(handler)
  names <- all.names(code)
  restarts <- any(grepl("nvokeRestart", names, fixed = TRUE))
  any(is.element(names, c("stop", "abort", "cli_abort", "throw", "return_from", "quit"))) ||
    (restarts && !any(grepl("muffleWarning", deparse(code), fixed = TRUE)))
}

home_at <- function(depth) {
  frame <- sys.frame(depth)
  if (is.null(frame$gpufuse_home)) {
    frame$gpufuse_home <- list(depth = depth, frame = frame)
    at_end_of(frame, function() cpp_find_warnings(depth))
  }
  frame$gpufuse_home
}

# By the time that `action` runs, R has removed the frame's handlers.
at_end_of <- function(frame, action) {
  run <- function() {
    frame$gpufuse_ending <- TRUE
    action()
  }
  do.call(on.exit, list(as.call(list(run)), add = TRUE), envir = frame)
}

# The core calls this with the GF_WARN_* bits that it has found for one call. Handlers that were set
# up since that call must not see them, so then they wait until those have ended.
raise_warnings <- function(bits, counts, origin, handlers) {
  names(origin) <- c("call", "generic", "warn", "plan")
  home <- if (is.list(origin$plan)) origin$plan else list(depth = 0)
  ended <- home$depth > sys.nframe() || !identical(sys.frame(home$depth), home$frame)
  # That happens only if an interrupt has cut short the search at the end of the frame.
  if (home$depth > 0 && ended) {
    return()
  }
  # With no handler, R keeps only so many warnings for printing.
  most <- if (is.null(origin$plan)) getOption("nwarnings") else Inf
  messages <- warning_messages(bits, counts, most)
  raise <- function() raise_from(origin, messages, home$frame)
  newer <- handlers[handlers > home$depth]
  if (isTRUE(origin$plan) || length(newer) == 0) {
    return(raise())
  }
  # tryCatch() may already be in its `finally`. Its handlers last only as long as the next frame.
  last <- newer[1] + identical(sys.function(newer[1]), tryCatch)
  at_end_of(home$frame %else% sys.frame(last), raise)
}

raise_from <- function(origin, messages, frame) {
  generic <- if (!is.null(origin$generic)) as.character(origin$generic)
  call <- if (!is.null(origin$call)) tidy_call(origin$call, generic)
  if (!identical(getOption("warn"), origin$warn)) {
    later <- options(warn = origin$warn)
    on.exit(options(later))
  }
  raise <- function() for (message in messages) warning(simpleWarning(message, call))
  if (is.null(frame$gpufuse_ending)) {
    raise()
  } else {
    do.call(withCallingHandlers, c(list(as.call(list(raise))), frame$handlers))
  }
}

# In the order of the GF_WARN_* bits of inst/kernels/core/prelude.cl, lowest first. The named ones
# are for a fraction in place of a count, where a compiled function cannot tell its value.
device_warnings <- c(
  "NaNs produced",
  "NAs produced by integer overflow",
  "NAs introduced by coercion to integer range",
  x = "non-integer x",
  "NAs produced",
  "longer object length is not a multiple of shorter object length",
  "integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'",
  "NaNs produced in function \"exp\"",
  k = "'k' must be integer, rounded",
  n = "non-integer n"
)

# Base R warns of each fraction among the `counts`, and before anything else.
warning_messages <- function(bits, counts, most) {
  messages <- device_warnings[intToBits(bits)[seq_along(device_warnings)] > 0]
  name <- names(messages)[nzchar(names(messages))]
  if (length(name) == 0 || is.null(counts)) {
    return(unname(messages))
  }
  x <- fetch(counts)
  gap <- abs(x - round(x))
  x <- utils::head(x[which(gap > 1e-7 & (name[1] == "k" | gap > 1e-7 * abs(x)))], most)
  quoted <- if (name[1] == "k") {
    sprintf("'k' (%.2f) must be integer, rounded to %.0f", x, round(x))
  } else {
    sprintf("non-integer %s = %f", name[1], x)
  }
  c(quoted, unname(messages[!nzchar(names(messages))]))
}
