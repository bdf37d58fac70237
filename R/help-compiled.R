#' What compiles
#'
#' [gpu_map()], and [apply()] on a device matrix, compile an R function for the device. It keeps
#' R's meaning: types, `NA`, recycling, names and scoping. Captured data are read at each call, and
#' new values need no new compilation.
#'
#' | Topic | What compiles |
#' |---|---|
#' | Control | `if`, `for`, `while`, `repeat`, `break`, `next`, `return`, `switch`, `stop` |
#' | Errors | `stopifnot`, `tryCatch` with an `error` handler, which runs in R |
#' | Functions | Helpers, closures, defaults, `...`, `missing`, `<<-` within the function |
#' | Data | Numeric and logical vectors and matrices, lists, rows and columns of data frames |
#' | Lists | `list`, `as.list`, `unlist`, `with` |
#' | Subscripts | Positive, negative, logical, by name and two-column, also in assignments |
#' | Mathematics | Operators, the Math group, `ifelse`, `pmin`, `pmax`, `choose`, `factorial` |
#' | Distributions | The `d`, `p` and `q` functions of [gpu_dnorm()]'s families |
#' | Vectors | `c`, `:`, `seq`, `seq_len`, `seq_along`, `rep`, `numeric`, `rev`, `head`, `tail` |
#' | Series | `diff`, `embed`, `cumsum`, `cumprod`, `cummin`, `cummax`, `rle` |
#' | Summaries | `sum`, `prod`, `min`, `max`, `range`, `any`, `all`, `mean`, `weighted.mean` |
#' | Statistics | `var`, `sd`, `cov`, `cor`, `median`, `quantile`, `mad`, `tabulate` |
#' | Order | `which`, `which.min`, `which.max`, `order`, `sort`, `rank`, `findInterval` |
#' | Sets | `unique`, `duplicated`, `anyDuplicated`, `match`, `%in%`, `union`, `setdiff` |
#' | Matrices | `matrix`, `t`, `%*%`, `crossprod`, `cbind`, `rbind`, `outer`, `diag`, `rowSums` |
#' | Algebra | `norm`, and `solve` and `det` of up to 100 rows |
#' | Applying | `sapply`, `vapply`, `lapply`, `mapply`, `apply`, `sweep`, `Reduce`, `do.call` |
#'
#' @section When the function runs in R:
#' Anything else takes the host route, and a message of class `gpufuse_not_compiled` shows the
#' construct once. Common causes are random numbers, recursion, text, factors, printing, and
#' assignment to a variable outside the function.
#'
#' A call can also give up while it runs, at a subscript out of bounds or an `NA` in a condition.
#' That call is then repeated in R. If R raises an error, you get that error; otherwise all calls
#' take the host route. A subscript that turns out negative or zero does this too, unless it is
#' written with a minus sign or is the end of a range.
#'
#' @section Limits:
#' * A call is stopped with an error of class `gpufuse_error_loop` after 1e8 turns of its loops.
#'   Sixteen elements of a vector operation count as a turn. The option `gpufuse.max_steps` takes up
#'   to 2e9.
#' * The device needs double precision. Floats are computed as doubles.
#' * One call may hold 134 MB of vectors. A vector expression that only feeds a summary needs none.
#' * A function may capture 80 values, nest calls 300 deep, and come to 20,000 statements with its
#'   helpers written out. Its code may have 500,000 names, constants and calls, and 1,000
#'   parameters. A list or `...` may have 20,000 elements. Translation stops after five million
#'   steps, which take about two seconds.
#' * Names are followed for up to 256 elements.
#' * Warnings can differ: an element that nothing uses is not computed, and [ifelse()] of a vector
#'   computes both branches.
#'
#' @name gpufuse-compiled
#' @examples
#' centre <- c(1, 2, 3)
#' candidates <- gpuMatrix(runif(30), ncol = 3)
#' apply(candidates, 1, function(x) sum(abs(diff(x - centre))))
NULL
