# Shows gpufuse's times in two runs side by side, such as those of two installed versions.
#
#   Rscript bench/compare.R BEFORE.csv AFTER.csv

source("bench/results.R")

local({
  paths <- commandArgs(trailingOnly = TRUE)
  if (length(paths) != 2) stop("Give two files that bench/run wrote.", call. = FALSE)
  runs <- lapply(paths, function(path) {
    results <- read_results(path)
    results$ms[nzchar(results$error)] <- NA
    results[results$engine == "gpufuse", c("row", "backend", "n", "ms")]
  })
  both <- merge(runs[[1]], runs[[2]], by = c("row", "backend", "n"), all = TRUE)
  both <- both[order(both$ms.y / both$ms.x), ]
  print_table(cbind(
    Row = both$row, Backend = both$backend, `Before, ms` = format_ms(both$ms.x),
    `After, ms` = format_ms(both$ms.y), `After / before` = sprintf("%.2f", both$ms.y / both$ms.x)
  ))
})
