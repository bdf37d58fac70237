# Numerical cores: device versions of the compiled routines in which functions such as kmeans() and
# density() end. The function's own R code still checks the arguments and builds the result, so
# errors, warnings and objects are those of the running version of R.

cores <- new.env()

# `core` takes the routine's arguments in their order, evaluates only those that it needs, and
# returns what the caller reads of the routine's value, or NULL to have the routine itself run. Its
# last parameter gets the frame that called the routine.
define_core <- function(package, routine, core) cores[[paste(package, routine)]] <- core

# For a record's `scoped` field: the function's code then calls cores through this `interface`.
# `...` are the data.
use_cores <- function(..., interface = ".Call", frame = parent.frame()) {
  if (may_gain(...)) for (name in interface) frame[[name]] <- core_caller(name)
  NULL
}

# The same for a frame that outlives its call, and so must not keep a function of ours.
use_core_once <- function(..., frame = parent.frame()) {
  if (may_gain(...)) {
    frame$.Call <- core_caller(".Call", then = function() rm(".Call", envir = frame))
  }
  NULL
}

# A test that spares small calls the cost of placing them.
may_gain <- function(...) {
  size <- 0
  for (x in list(...)) size <- size + if (is.list(x)) sum(lengths(x)) else length(x)
  size >= min(getOption("gpufuse.min_length"), 2000)
}

core_caller <- function(interface, then = NULL) {
  force(interface)
  function(.NAME, ...) {
    if (!is.null(then)) then()
    caller <- parent.frame()
    core <- if (is.list(.NAME)) cores[[paste(.NAME$dll[["name"]], .NAME$name)]]
    # Another number of arguments means another version of the routine.
    fits <- !is.null(core) && length(formals(core)) == ...length() + 1
    arguments <- c(lapply(sprintf("..%d", seq_len(...length())), as.name), caller)
    value <- if (fits) unwrap(do.call(core, arguments))
    value %else% as_callers(caller, baseenv()[[interface]](.NAME, ...))
  }
}

# A routine's error names the function that called it.
as_callers <- function(caller, expr) {
  withCallingHandlers(expr, simpleError = function(error) {
    error$call <- do.call(sys.call, list(), envir = caller)
    stop(error)
  })
}

# The value of `device` if that is where the work belongs, and otherwise NULL. See route().
# With `needs_gpu`, base R is faster than a CPU device.
where_it_pays <- function(device, ..., weight, work = 0, needs_gpu = FALSE) {
  operands <- lapply(list(...), bare)
  size <- max(lengths(operands))
  route(operands, if (all(lengths(operands) > 0)) device else leave_to_host(), NULL,
    work = work, size = size, weight = weight, dense = needs_gpu, wrap = FALSE
  )
}

# Routines ignore classes such as `ts`.
bare <- function(x) if (is_foreign(x)) unclass(x) else x

# The values of x as a device vector of doubles.
lift_doubles <- function(x) cpp_convert(lift(bare(x)), "double")

all_finite <- function(x) all(is.finite(cpp_extremes(x)))

# Kernels that do not stream need `copies` of x on the device together.
need_room <- function(x, copies) {
  if (!cpp_device_can_hold("double", copies * length(x))) {
    decline("the device cannot hold that many doubles")
  }
}
