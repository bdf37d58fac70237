#' Running gpuR scripts
#'
#' A typical script for the package gpuR runs once its first line is `library(gpufuse)`. These are
#' gpuR's names for making and changing arrays, and [gpuR-devices] has those for devices. Operators,
#' `%*%`, `crossprod()`, `eigen()` and the like are base R's own; see [gpufuse-functions].
#'
#' @section Differences from gpuR:
#' Where gpuR departs from base R, gpufuse follows base R.
#'
#' | Topic | In gpufuse |
#' |---|---|
#' | Classes | Every type inherits from `gpuVector` or `gpuMatrix`. Test with [is_gpu()] |
#' | Default type | That of the data, and double for zeros. `gpuR.default.type` is not read |
#' | `typeof(x)` | R's own type, so `"double"` for floats. Ask [gpu_type()] |
#' | Complex types | They are called `"complex"` and `"complex float"` |
#' | `b <- a` | A copy, which costs nothing. Changing `b` leaves `a` alone, with no `deepcopy()` |
#' | `block()`, `slice()` | They hold the values of the moment. Assigning into one is an error |
#' | `inplace()` | It changes one variable. A function's caller keeps its own value |
#' | `x[i, j]`, `x[, ]` | Device arrays. `x[]`, a vector's `v[, ]` and single elements are plain |
#' | `/` on integers | It gives doubles, where gpuR truncates. Use `as.integer(x / y)` for that |
#' | `eigen()`, `svd()` | The values are in decreasing order |
#' | `solve()`, `det()`, `qr()` | They pivot as base R's do |
#' | `dist()` | A `dist` object. `distance(x, x)` is the full matrix, and takes `"sqEuclidean"` |
#' | Contexts | One device works at a time. `ctx_id` makes its device the current one |
#' | Timing | Element-wise work is lazy, so time `gpu_eval(x)` followed by `synchronize()` |
#' | Custom kernels | [gpu_kernel()] stands in for `custom_opencl()` and `setup_opencl()` |
#' | `permute()` | Write `x[order, ]` |
#'
#' When its first argument is not a device array, `slice()` calls the function of that name that
#' gpufuse hides, such as dplyr's.
#'
#' @inheritParams gpuVector
#' @param data Numbers to fill the array with. Without them it holds zeros.
#' @param length,nrow,ncol The size. By default, that of `data`.
#' @param x,object A device array. For `identity_matrix()`, the number of rows.
#' @param shared Whether the result stands for the elements of `x` itself, as a slice does.
#' @param source `FALSE`. A block does not keep the matrix that it came from.
#' @param rowStart,rowEnd,colStart,colEnd The first and last row and column, counted from 1.
#' @param ... `object`, `start` and `end`: a device vector, and the first and last element to take.
#' @param f A function of one or two arrays, such as `exp` or `` `+` ``.
#' @param y The second argument of `f`, if it has one. When `x` is a plain number, as in
#'   ``inplace(`-`, 1, A)``, `y` receives the result.
#' @returns A device array. `inplace()` returns the variable's new value, invisibly.
#' @examples
#' A <- vclMatrix(rnorm(16), nrow = 4, ncol = 4, type = "double")
#' B <- A %*% identity_matrix(4)
#' inplace(`+`, B, A)
#' all.equal(B[], 2 * A[])
#'
#' corner <- deepcopy(block(A, 1, 2, 1, 2))
#' corner[1, 1] <- 0
#' slice(vclVector(1:10), 2, 4)
#' as.vclVector(corner)
#' @name gpuR
NULL

#' @rdname gpuR
#' @export
vclVector <- gpuVector

#' @rdname gpuR
#' @export
vclMatrix <- gpuMatrix

#' @rdname gpuR
#' @export
as.vclVector <- function(x, type = NULL, shared = FALSE) {
  values <- as.gpuVector(x, type)
  if (check_flag(shared, "shared")) as_block(values) else values
}

#' @rdname gpuR
#' @export
identity_matrix <- function(x, type = NULL) {
  size <- check_sizes(x, "x")
  ones <- diag(gpuVector(1, type = type), size, size)
  if (is.null(type) || gpu_type(ones) == type) ones else as.gpuMatrix(ones, type)
}

#' @rdname gpuR
#' @export
deepcopy <- function(object, source = FALSE) {
  if (!inherits(object, "gpuBlock")) {
    return(object)
  }
  if (check_flag(source, "source")) {
    abort("argument", "a block or slice does not keep its source.\nCopy the source itself.")
  }
  cpp_with_attributes(object, attributes(object))
}

#' @rdname gpuR
#' @export
block <- function(object, rowStart, rowEnd, colStart, colEnd) {
  if (!is_gpu(object) || !is.matrix(object)) {
    abort("type", "`object` must be a device matrix, not ", describe_value(object), ".")
  }
  rows <- check_span(list(rowStart = rowStart, rowEnd = rowEnd), nrow(object))
  columns <- check_span(list(colStart = colStart, colEnd = colEnd), ncol(object))
  as_block(object[rows, columns, drop = FALSE])
}

#' @rdname gpuR
#' @export
slice <- function(...) {
  position <- base::match("package:gpufuse", search())
  hidden <- if (!is.na(position)) get0("slice", as.environment(position + 1), mode = "function")
  if (is.null(hidden) || (...length() > 0 && is_gpu(..1))) slice_array(...) else hidden(...)
}

slice_array <- function(object, start, end) {
  check_given("object", "start", "end")
  if (!is_gpu(object)) {
    abort("type", "`object` must be a device vector, not ", describe_value(object), ".")
  }
  part <- object[check_span(list(start = start, end = end), length(object))]
  as_block(if (is_gpu(part)) part else gpuVector(part, type = gpu_type(object)))
}

# The positions between two named `limits`.
check_span <- function(limits, extent) {
  span <- unlist(Map(check_sizes, limits, names(limits), most = Inf), use.names = FALSE)
  if (span[1] < 1 || span[1] > span[2] || span[2] > extent) {
    abort("subscript", sprintf(
      "`%s` and `%s` must be in order between 1 and %.0f, not %.0f and %.0f.",
      names(limits)[1], names(limits)[2], extent, span[1], span[2]
    ))
  }
  span[1]:span[2]
}

# A script that assigns into a block expects its parent to change, which arrays that are values
# cannot do. set_class() in src/bridge/array.cpp drops this class from every result.
as_block <- function(x) `oldClass<-`(x, c("gpuBlock", oldClass(x)))

refuse_block <- function(x, ..., value) {
  abort(
    "argument", "assigning into a block or slice would not change the array that it came from.\n",
    "Assign into that array, as in `x[i, j] <- value`, or into a `deepcopy()` of the part."
  )
}

#' @rawNamespace S3method("[<-", gpuBlock, refuse_block)
#' @rawNamespace S3method("[[<-", gpuBlock, refuse_block)
#' @rdname gpuR
#' @export
inplace <- function(f, x, y) {
  if (is.character(f) && length(f) == 1) f <- get0(f, parent.frame(), "function", ifnotfound = f)
  if (!is.function(f)) abort("argument", "`f` must be a function, not ", describe_value(f), ".")
  into_y <- !is_gpu(x) && !missing(y) && is_gpu(y)
  if (inherits(if (into_y) y else x, "gpuBlock")) refuse_block()
  target <- if (into_y) substitute(y) else substitute(x)
  home <- variable_home(target, parent.frame())
  value <- if (missing(y)) f(x) else f(x, y)

  # Subscripts belong to the caller, while the variable may live further out.
  scope <- new.env(parent = parent.frame())
  eval(call("<-", target, call("quote", value)), scope)
  assign(home$name, scope[[home$name]], home$frame)
  invisible(value)
}

# The variable that holds `target`, such as `layers` for `layers[[i]]$w`, and its environment.
variable_home <- function(target, frame) {
  root <- target
  while (is.call(root) && is.symbol(root[[1]]) && as.character(root[[1]]) %in% c("$", "[[", "@")) {
    root <- root[[2]]
  }
  if (!is.symbol(root)) {
    abort("argument", "the result needs a variable to go to, not `", short_label(target), "`.")
  }
  name <- as.character(root)
  while (!exists(name, frame, inherits = FALSE)) frame <- parent.env(frame)
  if (bindingIsLocked(name, frame)) abort("argument", "the variable `", name, "` is locked.")
  list(name = name, frame = frame)
}
