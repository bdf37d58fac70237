# The published tables of first use, small data and large data. See publish.R.

program_tables <- function(results, rows) {
  results <- results[!nzchar(results$error), ]
  # Where both backends were measured, CUDA's line comes first.
  ms <- function(name, engine) results$ms[results$row == name & results$engine == engine][1]
  table_of <- function(prefix, cells) {
    chosen <- Filter(function(row) {
      compared <- is.null(row$base) || !is.na(ms(row$name, "base"))
      startsWith(row$name, prefix) && compared && !is.na(ms(row$name, "gpufuse"))
    }, rows)
    do.call(rbind, lapply(chosen, function(row) cells(row, sub(prefix, "", row$name))))
  }
  grade <- function(must, goal) if (isTRUE(goal)) "Goal" else if (isTRUE(must)) "Must" else "MISSED"

  first_use <- table_of("first-", function(row, label) {
    ours <- ms(row$name, "gpufuse")
    meets <- if (is.na(row$must)) "" else grade(ours <= row$must, FALSE)
    c(Call = row$note, gpufuse = format_ms(ours), Must = format_ms(row$must), Meets = meets)
  })
  small <- table_of("program-small-", function(row, label) {
    both <- function(engine) c(ms(paste0(row$name, "-first"), engine), ms(row$name, engine))
    ours <- both("gpufuse")
    base <- both("base")
    grades <- mapply(grade, ours <= 3 * base + 20, ours <= 1.5 * base + 5)
    cells <- c(label, rbind(format_ms(base), format_ms(ours), grades))
    headings <- c("base", "gpufuse", "Meets")
    stats::setNames(cells, c("Program", paste("First:", headings), paste("Later:", headings)))
  })
  large <- table_of("program-large-", function(row, label) {
    times <- c(base = ms(row$name, "base"), gpufuse = ms(row$name, "gpufuse"))
    gain <- times[[1]] / times[[2]]
    meets <- grade(gain >= 10, gain >= 100)
    c(
      Program = label, Scale = format(row$size, scientific = FALSE), format_ms(times),
      `vs base` = paste0(format_ms(gain), "x"),
      Meets = if (meets == "MISSED" && nzchar(row$note)) "Host step" else meets,
      `Left on the host` = row$note
    )
  })
  Filter(Negate(is.null), list(`first use` = first_use, `small data` = small, `large data` = large))
}
