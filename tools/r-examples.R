# Runs the examples of R's own help pages, and makes each call of a function that has a device form
# a second time, on device arrays. Prints the calls whose outcomes differ.
#
#   Rscript tools/r-examples.R [MIN_LENGTH]     gpufuse.min_length, which defaults to 0
#
# The examples are read from the installed R. Rounding, signs of eigenvectors and singular input
# explain some differences, so the list is for a person to read.

options(gpufuse.min_length = as.numeric(c(commandArgs(trailingOnly = TRUE), 0)[1]))
package <- asNamespace("gpufuse")
watched <- package$watched_functions()

read_examples <- function(home) {
  pages <- tools::Rd_db(home)
  wanted <- vapply(pages, function(page) {
    tags <- vapply(page, attr, "", "Rd_tag")
    any(unlist(page[tags == "\\alias"]) %in% watched) && any(tags == "\\examples")
  }, NA)
  lapply(pages[wanted], function(page) {
    code <- utils::capture.output(tools::Rd2ex(page, commentDonttest = TRUE))
    parse(text = code, keep.source = FALSE)
  })
}

wrap <- function(x) {
  numbers <- typeof(x) %in% c("double", "integer", "logical", "complex") && !is.object(x)
  if (numbers && length(x) > 1) package$cpp_array(x, FALSE) else x
}

# The plain value, the warnings and the next random number, or "error".
outcome <- function(f, arguments, frame) {
  # Some results record their call, so it must not hold the values.
  symbols <- paste0("argument", seq_along(arguments))
  frame <- list2env(c(stats::setNames(arguments, symbols), called = f), parent = frame)
  call <- as.call(c(quote(called), stats::setNames(lapply(symbols, as.name), names(arguments))))
  set.seed(1)
  warned <- FALSE
  tryCatch(error = function(error) "error", withCallingHandlers(
    list(
      package$fetch_within(eval(call, frame)),
      warned = warned, draw = stats::runif(1)
    ),
    warning = function(warning) {
      warned <<- TRUE
      invokeRestart("muffleWarning")
    }
  ))
}

# Returns a line for each call of the example: "" if the outcomes agree.
check_example <- function(code) {
  lines <- character()
  checker <- function(name) {
    original <- package$original_of(package$registry[[name]])
    function(...) {
      call <- sys.call()
      frame <- parent.frame()
      arguments <- tryCatch(list(...), error = function(error) NULL)
      wrapped <- lapply(arguments, wrap)
      if (length(lines) < 200 && any(vapply(wrapped, gpufuse::is_gpu, NA))) {
        want <- outcome(original, arguments, frame)
        got <- outcome(get(name, package), wrapped, frame)
        same <- all.equal(want, got, tolerance = 1e-10)
        text <- paste0(deparse(call, 70, nlines = 1), ": ", same[1])
        lines <<- c(lines, if (isTRUE(same)) "" else text)
      }
      if (is.null(arguments)) original(...) else do.call(original, arguments, TRUE, frame)
    }
  }
  frame <- new.env(parent = list2env(sapply(watched, checker), parent = globalenv()))
  utils::capture.output(for (step in code) try(suppressWarnings(eval(step, frame)), silent = TRUE))
  lines
}

examples <- unlist(lapply(c("base", "stats", "utils"), read_examples), recursive = FALSE)
results <- parallel::mclapply(examples, mc.cores = parallel::detectCores(), function(code) {
  grDevices::pdf(NULL)
  check_example(code)
})
for (page in names(results)) {
  writeLines(sprintf("%s  %s", page, unique(results[[page]][nzchar(results[[page]])])))
}
cat(sum(!nzchar(unlist(results))), "of", length(unlist(results)), "calls agree.\n")
