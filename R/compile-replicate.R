#' Simulations and bootstraps on the device
#'
#' `gpu_replicate()` is [replicate()], compiled: all the replicates run at once on the device. The
#' expression may draw random numbers, and use whatever else [gpufuse-compiled] lists. Anything else
#' runs in R, after a message that shows the construct.
#'
#' [set.seed()] reproduces the values, although they are not those of `replicate()`. Each replicate
#' has its own stream of random numbers, which depends only on the seed and the replicate's number.
#' So the values are the same, to rounding, on any device or none, and a larger `n` extends them.
#'
#' The first replicates run in R, for about 20 milliseconds. If the rest would take less time there
#' than compiling does, they stay in R. `options(gpufuse.min_length = 0)` always uses the device.
#'
#' @param n The number of replicates.
#' @param expr The expression to evaluate for each. Its value may be a vector, a matrix or a list.
#' @param simplify `"array"`, `TRUE` or `FALSE`, as in [sapply()].
#' @returns What `replicate()` gives, as a plain R value: a vector, a matrix or an array whose last
#'   dimension counts the replicates, or a list.
#' @seealso [gpu_map()] for calls that differ in their arguments.
#' @examples
#' set.seed(1)
#' x <- faithful$waiting
#' y <- faithful$eruptions
#' draws <- gpu_replicate(1000, {
#'   i <- sample(length(x), replace = TRUE)
#'   c(mean = mean(x[i]), cor = cor(x[i], y[i]))
#' })
#' apply(draws, 1, quantile, c(0.025, 0.975))
#' @export
gpu_replicate <- function(n, expr, simplify = "array") {
  check_given("n", "expr")
  n <- check_sizes(n, "n")
  if (!isTRUE(simplify) && !isFALSE(simplify) && !identical(simplify, "array")) {
    given <- describe_value(simplify)
    abort("argument", "`simplify` must be \"array\", TRUE or FALSE, not ", given, ".")
  }
  f <- eval(call("function", NULL, substitute(expr)), parent.frame())
  twin <- twin_of(f)
  replicates <- function(numbers) {
    once <- in_turn(twin$f, twin$stream, numbers)
    fetch_within(lapply(numbers, function(i) once()))
  }
  trial <- as_users_call(timed_trial(f, n, replicates))
  done <- length(trial$values)
  host <- function() simplified(c(trial$values, replicates(done + seq_len(n - done))), simplify)
  if (done == n) {
    return(host())
  }
  in_r <- function(i) if (i <= done) trial$values[[i]] else replicates(i)[[1]]
  route(list(), host = host(), work = n - done, weight = trial$nanoseconds, wrap = FALSE, device = {
    run <- function(packed) cpp_map_function(f, list(), n, NULL, twin$stream, packed)
    result <- labelled_as_first(f, make_calls(f, run, in_r, isFALSE(simplify)), in_r)
    if (done > 0) moved$loops <- c(utils::tail(moved$loops, 99), list(list(code = body(f), n = n)))
    shape_as_replicated(result, n, simplify)
  })
}

# The loops that have gone to the device after a trial. They need no second one.
moved <- new.env()

# Makes the first replicates in R. Returns their `values`, and the `nanoseconds` that one takes.
# That is the least over batches, since R compiles the code to bytes during the first two.
timed_trial <- function(f, n, replicates) {
  trial <- list(values = list(), nanoseconds = Inf)
  has_moved <- function(loop) n >= loop$n && identical(loop$code, body(f))
  if (!is.null(getOption("gpufuse.min_length")) || any(vapply(moved$loops, has_moved, NA))) {
    return(trial)
  }
  spent <- 0
  done <- 0
  while (done < n && spent < (if (done < 7) 0.5 else 0.02)) {
    numbers <- done + seq_len(min(done + 1, n - done))
    started <- as.double(Sys.time())
    trial$values[numbers] <- replicates(numbers)
    seconds <- max(as.double(Sys.time()) - started, 0)
    trial$nanoseconds <- min(trial$nanoseconds, 1e9 * seconds / length(numbers))
    spent <- spent + seconds
    done <- done + length(numbers)
  }
  trial
}

simplified <- function(values, simplify) {
  if (isFALSE(simplify) || length(values) == 0) {
    return(values)
  }
  simplify2array(values, higher = identical(simplify, "array"))
}

# Base R shapes one replicate, and that shape is extended to `n`.
shape_as_replicated <- function(result, n, simplify) {
  if (!is.null(result$items)) {
    return(simplified(result$items, simplify))
  }
  one <- simplified(list(`attributes<-`(logical(result$width), result$attributes)), simplify)
  values <- fetch(result$values)
  if (is.null(dim(one))) {
    if (!is.null(names(one))) names(values) <- rep(names(one), n)
  } else {
    dim(values) <- c(dim(one)[-length(dim(one))], n)
    dimnames(values) <- dimnames(one)
  }
  values
}
