#' Run your own kernel
#'
#' `gpu_kernel()` makes an R function of a kernel written in OpenCL C or CUDA C. Either language
#' runs on either backend, and no C++ compiler is needed.
#'
#' @section Calling the kernel:
#' The function takes the kernel's arguments, by name or position, and:
#'
#' * `.global`: the number of work-items (threads), as 1 to 3 numbers. Exactly that many run. The
#'   default is the length of the first array.
#' * `.local`: the size of a work-group (block), which must divide `.global`. It is chosen if left
#'   out. Give it whenever the kernel's result depends on it.
#' * `.shared`: for a CUDA kernel with an `extern __shared__` array, its size in bytes.
#'
#' A parameter is a `float`, `double`, `bool` or integer, or a pointer to those or to vectors such
#' as `float4`. A pointer takes a vector, matrix, array or numeric data frame, on the host or the
#' device, in column-major order. A `__local` pointer takes its number of elements. A value that an
#' integer type cannot hold exactly is an error. In an `int` array, `NA` is `INT_MIN`.
#'
#' The caller's arrays never change. The kernel works on a copy of each array passed as a pointer
#' that is not `const`, and the function returns those: one as itself, several as a named list.
#' They are device arrays of the declared type, with the dimensions and names of the arguments.
#' Unsigned and 64-bit integers come back as doubles. For speed, pass device arrays of the declared
#' type and mark inputs `const`: those are neither converted nor copied.
#'
#' Multiplications and additions are not fused, so that both backends round as R does. Write `fma()`
#' where one is wanted. `vignette("kernels", "gpufuse")` lists what else is portable.
#'
#' @section Limits:
#' Indices are not checked. One out of bounds can crash R on a CPU device. On a GPU it can give a
#' `gpufuse_error_device`; with CUDA the device's arrays are then lost, and R must be restarted.
#'
#' The source may have 1 MiB, expand to a million tokens in 1e8 steps, and nest brackets or macros
#' 200 deep. A kernel may have 120 parameters, a macro 200, and a launch 2^52 work-items.
#' [gpu_devices()] gives the device's limits on work-groups and on local and constant memory.
#'
#' @param code The source, as one string or a vector of lines, or the path of a file.
#' @param name Which kernel of the source to call. It may be left out if there is only one.
#' @returns A function. It can be saved or sent to a worker, and compiles again there.
#' @seealso [gpufuse-cpp] to do the same from C++.
#' @examples
#' if (gpu_device()$backend != "none") {
#'   add <- gpu_kernel("
#'     __global__ void add(const int* a, const int* b, int* c, int n) {
#'       int i = blockIdx.x * blockDim.x + threadIdx.x;
#'       if (i < n) c[i] = a[i] + b[i];
#'     }")
#'   add(1:5, 6:10, c = integer(5), n = 5)
#' }
#' @export
gpu_kernel <- function(code, name = NULL) {
  if (missing(code)) abort("argument", "give `code`: the source of a kernel, or a file's path.")
  if (!is.null(name) && !(is.character(name) && length(name) == 1 && !is.na(name))) {
    abort("argument", "`name` must be one string, not ", describe_value(name), ".")
  }
  kernel <- cpp_kernel(kernel_source(code), if (is.null(name)) "" else name)
  structure(
    kernel_function(kernel),
    class = c("gpufuse_kernel", "function"),
    signature = kernel[c("name", "declarations", "outputs")]
  )
}

#' @export
print.gpufuse_kernel <- function(x, ...) {
  kernel <- attr(x, "signature")
  writeLines(c(
    sprintf("Kernel %s(%s)", kernel$name, toString(kernel$declarations)),
    paste("Returns", if (length(kernel$outputs) > 0) toString(kernel$outputs) else "nothing")
  ))
  invisible(x)
}

kernel_source <- function(code) {
  if (!is.character(code) || length(code) == 0 || anyNA(code)) {
    abort("argument", "`code` must be text or a file's path, not ", describe_value(code), ".")
  }
  is_text <- length(code) > 1 || grepl("[{\n]", code, useBytes = TRUE)
  if (length(code) == 1 && (!is_text || nchar(code, "bytes") < 1000 && file.exists(code))) {
    code <- read_kernel_file(code)
  }
  # Outside comments and strings the source is ASCII, so bytes of another encoding do no harm.
  iconv(paste(code, collapse = "\n"), "UTF-8", "UTF-8", sub = "byte")
}

read_kernel_file <- function(path) {
  if (!file.exists(path) || dir.exists(path) || file.access(path, 4) != 0) {
    abort("argument", "`code` is neither a kernel nor a readable file: ", describe_value(path), ".")
  }
  # The C++ code refuses a source over 1 MiB, so one byte more is all that it needs to see.
  bytes <- readBin(path, "raw", 2^20 + 1)
  if (any(bytes == 0)) {
    abort("argument", "\"", path, "\" is UTF-16, or is not text.\nSave it as UTF-8.")
  }
  rawToChar(bytes)
}

# The handle is in the function's body, not in an environment, so that a saved copy has it too.
# The dots keep a surplus argument from being taken for `.global`.
kernel_function <- function(kernel) {
  symbols <- lapply(kernel$arguments, as.name)
  own <- setdiff(kernel$arguments, ".shared")
  required <- function(names) stats::setNames(rep(as.list(formals(identity)), length(names)), names)
  formals <- c(
    required(c(own, "...")), list(.global = NULL, .local = NULL),
    required(setdiff(kernel$arguments, own))
  )
  absent <- lapply(symbols, function(symbol) bquote(base::missing(.(symbol))))
  wrong <- Reduce(function(a, b) call("||", a, b), absent, quote(...length() > 0))
  run <- bquote(
    cpp_call_kernel(.(kernel$handle), list(..(symbols)), .global, .local),
    splice = TRUE
  )
  body <- bquote(splice = TRUE, {
    if (.(wrong)) {
      refuse_kernel_call(.(kernel$arguments), base::c(..(absent)), ...names(), ...length())
    }
    .(if (length(kernel$outputs) > 0) run else call("invisible", run))
  })
  as.function(c(formals, body), envir = topenv())
}

refuse_kernel_call <- function(arguments, absent, surplus_names, surplus) {
  unknown <- setdiff(surplus_names, c("", NA))
  fault <- if (length(unknown) > 0) {
    paste0("the kernel has no argument `", unknown[1], "`.")
  } else if (surplus > 0) {
    sprintf("the kernel takes %d arguments, and got %d more.", sum(arguments != ".shared"), surplus)
  } else if (arguments[absent][1] == ".shared") {
    "`.shared` is missing: give the size in bytes of the `extern __shared__` array."
  } else {
    paste0("the argument `", arguments[absent][1], "` is missing.")
  }
  known <- paste0("`", c(arguments, ".global", ".local"), "`")
  abort("argument", fault, "\nIts arguments are ", toString(known), ".")
}

# C++ calls this to convert an array argument that is not plain numbers, and then checks the result.
as_kernel_numbers <- function(x) {
  if (is.raw(x)) storage.mode(x) <- "integer"
  numeric <- if (is.data.frame(x)) all(vapply(x, is.numeric, NA)) else is.numeric(x)
  if (numeric) check_data(x) else x
}
