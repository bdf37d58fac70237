# Compares the engines' answers.

# An answer as plain numbers: up to `count` evenly spaced values of each part, in R's order.
# worker.py takes the same ones.
sample_answer <- function(value, count = 1000) {
  if (is.list(value)) {
    return(unlist(lapply(unclass(value), sample_answer, count), use.names = FALSE))
  }
  value <- as.vector(value)
  count <- min(count, length(value))
  taken <- value[1 + ((seq_len(count) - 1) * (length(value) - 1)) %/% max(count - 1, 1)]
  if (is.complex(taken)) c(Re(taken), Im(taken)) else as.numeric(taken)
}

same_answer <- function(actual, reference, tolerance) {
  finite <- is.finite(reference)
  length(actual) == length(reference) && identical(is.na(actual), is.na(reference)) &&
    all(actual[!finite] == reference[!finite], na.rm = TRUE) &&
    all(abs(actual - reference)[finite] <= tolerance * max(0, abs(reference[finite])))
}

# Gives each of one row's measurements a `check` (what its answer agreed with) or an `error`.
# The judge is the known answer, else base R, else any other engine. gpufuse's backends judge
# each other only when they ran alone.
check_answers <- function(measurements, row, n) {
  answered <- Filter(function(m) !is.null(m$answer), measurements)
  engines <- vapply(answered, `[[`, "", "engine")
  judges <- answered[order(engines != "base", engines == "gpufuse")]
  if (!is.null(row$expected)) {
    judges <- list(list(label = "known answer", answer = sample_answer(row$expected(n))))
  }
  lapply(measurements, function(m) {
    others <- Filter(function(judge) !identical(judge$engine, m$engine), judges)
    if (length(others) == 0) others <- Filter(function(judge) judge$label != m$label, judges)
    if (is.null(m$answer) || length(others) == 0 || m$label == "base" && is.null(row$expected)) {
      return(m)
    }
    agrees <- vapply(others, function(j) same_answer(m$answer, j$answer, row$tolerance), NA)
    if (others[[1]]$label == "base") agrees <- agrees[1]
    if (any(agrees)) {
      m$check <- paste(c(m$check, others[[which(agrees)[1]]]$label), collapse = "; ")
    } else {
      m$error <- paste("WRONG: the answer differs from that of", others[[1]]$label)
    }
    m
  })
}
