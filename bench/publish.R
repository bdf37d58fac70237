# Rewrites the figures in docs/performance.md from bench/results.csv.
#
#   Rscript bench/publish.R [CSV...]     first merges these files into bench/results.csv

for (file in c("rows", "results")) source(sprintf("bench/%s.R", file))

markdown_table <- function(table) {
  line <- function(cells) paste("|", paste(cells, collapse = " | "), "|")
  rule <- c("---", rep("---:", ncol(table) - 1))
  c(line(colnames(table)), line(rule), apply(table, 1, line))
}

describe_setup <- function(results) {
  listed <- function(values) paste(sort(unique(values[nzchar(values)])), collapse = "; ")
  c(
    paste("- Device:", listed(results$device)),
    paste("- Host:", listed(results$host)),
    paste("- Software:", listed(results$version)),
    paste("- Measured:", listed(results$date))
  )
}

local({
  for (path in commandArgs(trailingOnly = TRUE)) {
    if (!file.exists(path)) stop("There is no file ", path, ".", call. = FALSE)
    merge_results(read_results(path), results_file)
  }
  results <- read_results(results_file)
  if (is.null(results)) stop("There are no results yet: run bench/run.", call. = FALSE)
  results <- results[results$scale == 1, ]
  figures <- c(markdown_table(results_table(results, load_rows())), "", describe_setup(results))

  page <- readLines("docs/performance.md")
  marks <- match(c("<!-- figures -->", "<!-- end of figures -->"), page)
  page <- c(page[seq_len(marks[1])], "", figures, "", page[marks[2]:length(page)])
  writeLines(page, "docs/performance.md")
})
