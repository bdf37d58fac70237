# Rewrites the figures in docs/performance.md from inst/benchmarks/results.csv.
#
#   Rscript bench/publish.R [CSV...]     first merges these files into inst/benchmarks/results.csv

for (file in c("rows", "results", "program-tables")) source(sprintf("bench/%s.R", file))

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

fill_in <- function(page, name, lines) {
  marks <- match(sprintf(c("<!-- %s -->", "<!-- end of %s -->"), name), page)
  c(page[seq_len(marks[1])], "", lines, "", page[marks[2]:length(page)])
}

local({
  for (path in commandArgs(trailingOnly = TRUE)) {
    if (!file.exists(path)) stop("There is no file ", path, ".", call. = FALSE)
    merge_results(read_results(path), results_file)
  }
  results <- read_results(results_file)
  if (is.null(results)) stop("There are no results yet: run bench/run.", call. = FALSE)
  results <- results[results$scale == 1, ]
  rows <- load_rows()
  fresh <- !vapply(rows, function(row) is.null(row$fresh), NA)
  figures <- c(markdown_table(results_table(results, rows[!fresh])), "", describe_setup(results))

  page <- fill_in(readLines("docs/performance.md"), "figures", figures)
  tables <- program_tables(results, rows[fresh])
  for (name in names(tables)) page <- fill_in(page, name, markdown_table(tables[[name]]))
  writeLines(page, "docs/performance.md")
})
