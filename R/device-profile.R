# gpu_profile(): a record of kernels, compilations, transfers and work on the host.

activities <- c("kernel", "compile", "transfer", "host", "collection")

#' See where the time goes
#'
#' Runs `expr` and records each kernel, compilation, transfer and host fallback, and each run of R's
#' collector that the package asks for. Printing the result gives a summary, and plotting it gives a
#' timeline.
#'
#' For code inside [with_gpu()] it also lists your own calls, the slowest first: whether each ran on
#' the device, in R or in both, and why any large work stayed in R.
#'
#' Arrays are lazy, so a kernel belongs to the call that needed its values, and its name lists the
#' operations that were fused into it. If `expr` gives a lazy array, that is computed too. Kernels
#' are timed by the device and run beside R's own work, so the times need not add up to the whole.
#' Recording slows code that makes many small calls. The first 100,000 events are kept.
#'
#' R hides the arguments of `sum()`, `max()` and the others of the Summary group from their methods,
#' so those calls show each array as `x`.
#'
#' @param expr The code to run, in the caller's environment.
#' @param x A profile.
#' @param n How many of the costliest calls to print.
#' @param ... Passed to [plot.default()] by `plot()`, and otherwise ignored.
#' @return A list of class `gpufuse_profile`: `value` is the value of `expr`, `elapsed` its seconds,
#'   and `dropped` the number of events that were not kept. `events`, which `as.data.frame()` also
#'   gives, has a row for each event:
#'
#' | Column | Meaning |
#' |---|---|
#' | `kind` | `"kernel"`, `"compile"`, `"transfer"`, `"host"` or `"collection"` |
#' | `name` | The kernel, the transfer's direction, or why the work ran on the host |
#' | `call` | The R call behind it |
#' | `start`, `seconds` | When it began and how long it took |
#' | `bytes` | The size of a transfer |
#'
#' `calls` has a row for each of your calls inside `with_gpu()`:
#'
#' | Column | Meaning |
#' |---|---|
#' | `call` | The call, as you wrote it |
#' | `where` | `"device"`, `"R"` or `"both"` |
#' | `why` | The reason for its work in R, or `""` |
#' | `count`, `seconds` | How often it ran, and its time without your other calls within it |
#' @seealso [gpu_stats()] for counts alone, and [gpu_explain()] for a kernel's source.
#' @examples
#' profile <- gpu_profile({
#'   x <- gpuVector(rnorm(1e6))
#'   sum(dnorm(x, log = TRUE))
#' })
#' profile
#' plot(profile)
#'
#' gpu_profile(with_gpu(hclust(dist(matrix(rnorm(2e4), 1000)))))
#' @export
gpu_profile <- function(expr) {
  cpp_start_trace()
  on.exit({
    cpp_stop_trace()
    cpp_take_report()
  })
  value <- expr
  if (is_gpu(value)) gpu_eval(value)
  trace <- cpp_stop_trace()
  events <- list2DF(trace[c("kind", "name", "call", "start", "seconds", "bytes")])
  events$kind <- factor(activities[events$kind], activities)
  profile <- list(
    value = value, events = events, calls = calls_in_scope(), elapsed = trace$elapsed,
    dropped = trace$dropped
  )
  structure(profile, class = "gpufuse_profile")
}

# The innermost call by which the profiled code entered a package. C++ asks for it before it returns
# to R, to label the events that it has just recorded.
call_behind_spans <- function() {
  if (!is.null(call <- cpp_reported_call())) {
    return(call_text(call))
  }
  frames <- seq_len(sys.nframe() - 1)
  functions <- lapply(frames, sys.function)
  first <- Position(function(f) identical(f, gpu_profile), functions)
  in_package <- function(f) isNamespace(topenv(environment(f)))
  packaged <- frames > first & vapply(functions, in_package, NA)
  parents <- sys.parents()[frames]
  entry <- max(0, frames[packaged & parents < frames & !parents %in% c(first, frames[packaged])])
  if (entry == 0) {
    return("the result")
  }
  call_text(sys.call(entry), get0(".Generic", sys.frame(entry), inherits = FALSE))
}

#' @rdname gpu_profile
#' @export
print.gpufuse_profile <- function(x, n = 10, ...) {
  events <- x$events
  n <- check_sizes(n, "n", most = Inf)
  cat(sprintf("Profile of %s ms, with %d events.\n", milliseconds(x$elapsed), nrow(events)))
  if (x$dropped > 0) cat(sprintf("i %.0f later events were not kept.\n", x$dropped))
  if (NROW(x$calls) > 0) {
    cat("\n")
    print_calls(x$calls, n)
  }
  if (nrow(events) == 0) {
    cat("i Nothing used the device. Small work runs in base R: see `gpufuse.min_length`.\n")
    return(invisible(x))
  }
  cat("\n")
  print_totals(events, "kind", Inf)
  cat("\n")
  print_totals(events, c("kind", "name", "call"), n)
  invisible(x)
}

milliseconds <- function(seconds) {
  formatC(signif(1000 * seconds, 3), digits = 3, format = "fg", width = 1)
}

# The `n` costliest groups of events that agree in the columns `by`, a line each.
print_totals <- function(events, by, n) {
  key <- do.call(paste, c(events[by], sep = "\r"))
  totals <- base::rowsum(cbind(events$seconds, 1, events$bytes), key, reorder = FALSE)
  rows <- utils::head(base::order(-totals[, 1]), min(n, nrow(totals)))
  totals <- totals[rows, , drop = FALSE]
  numbers <- list(
    ms = milliseconds(totals[, 1]), count = sprintf("%.0f", totals[, 2]),
    MB = ifelse(totals[, 3] > 0, sprintf("%.1f", totals[, 3] / 1e6), "")
  )
  words <- lapply(events[!duplicated(key), by, drop = FALSE], function(x) as.character(x[rows]))
  print_columns(numbers, words)
}

print_columns <- function(numbers, words, widths = 40) {
  column <- function(name, values, ...) format(c(name, values), ...)
  lines <- do.call(paste, c(
    Map(column, names(numbers), numbers, justify = "right"),
    Map(column, names(words), Map(shorten, words, widths)),
    sep = "  "
  ))
  writeLines(shorten(trimws(lines, "right"), max(getOption("width"), 120)))
}

shorten <- function(text, width) {
  long <- nchar(text) > width
  text[long] <- paste0(substr(text[long], 1, width - 3), "...")
  text
}

#' @rdname gpu_profile
#' @export
plot.gpufuse_profile <- function(x, ...) {
  events <- x$events
  lanes <- rev(seq_along(activities))
  previous <- graphics::par(mar = graphics::par("mar") + c(0, 2, 0, 0))
  on.exit(graphics::par(previous))
  settings <- list(
    x = NA, xlim = c(0, 1000 * x$elapsed), ylim = c(0.5, length(lanes) + 0.5),
    xlab = "Milliseconds", ylab = "", yaxt = "n"
  )
  do.call(graphics::plot.default, utils::modifyList(settings, list(...)))
  graphics::axis(2, lanes, activities, las = 1, tick = FALSE)
  graphics::abline(h = lanes, col = "grey90")
  lane <- lanes[events$kind]
  colour <- c("#009E73", "#E69F00", "#0072B2", "#D55E00", "grey50")[events$kind]
  left <- 1000 * events$start
  width <- 1000 * events$seconds
  # The border keeps the briefest events visible.
  graphics::rect(left, lane - 0.3, left + width, lane + 0.3, col = colour, border = colour)
  label <- shorten(events$call, 30)
  fits <- graphics::strwidth(label, cex = 0.7) < width
  if (any(fits)) {
    graphics::text((left + width / 2)[fits], lane[fits], label[fits], cex = 0.7, col = "white")
  }
  invisible(x)
}

#' @export
as.data.frame.gpufuse_profile <- function(x, ...) x$events
