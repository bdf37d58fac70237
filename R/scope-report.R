# Telling the user what with_gpu() has done, and when it would help.

# For gpu_profile(): a row for each call in the user's code, the slowest first.
calls_in_scope <- function() {
  rows <- cpp_take_report()
  numbers <- vapply(rows, `[[`, numeric(3), 2)
  why <- vapply(rows, `[[`, "", 3)
  where <- ifelse(numbers[2, ] == 0, "R", ifelse(nzchar(why), "both", "device"))
  calls <- data.frame(
    call = vapply(rows, function(row) call_text(row[[1]]), ""), where = as.character(where),
    why = why, count = numbers[1, ], seconds = numbers[3, ]
  )
  `rownames<-`(calls[base::order(-calls$seconds), ], NULL)
}

call_text <- function(call, generic = NULL) {
  trimws(deparse(tidy_call(call, generic), width.cutoff = 500, nlines = 1))
}

print_calls <- function(calls, n) {
  calls <- utils::head(calls, min(n, nrow(calls)))
  print_columns(
    list(ms = milliseconds(calls$seconds), count = sprintf("%.0f", calls$count)),
    list(where = calls$where, call = calls$call, `in R because` = calls$why), c(6, 40, 80)
  )
}

# A download of fewer elements is over before anyone notices.
least_for_hint <- 1e6

hints <- new.env()

# Suggests with_gpu(), once, if the download of so many elements is for a function that it would
# have sent to the device. `frames` are those from the reader out to the user's `call`.
suggest_scope <- function(elements, frames, call) {
  quiet <- !identical(getOption("gpufuse.fallback", "allow"), "allow")
  if (elements < least_for_hint || !is.null(hints$scope) || quiet || cpp_in_scope()) {
    return()
  }
  gains <- function(frame) !is.null(scope_record(sys.function(frame)))
  if (any(vapply(frames, gains, NA))) {
    hints$scope <- TRUE
    text <- paste0(
      "`", shorten(call_text(call), 60), "` has downloaded a device array.\n",
      "i Inside `with_gpu()`, its work would stay on the device.\n"
    )
    message(structure(list(message = text), class = c("gpufuse_hint", "message", "condition")))
  }
}
