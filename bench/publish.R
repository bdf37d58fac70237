# Rewrites the figures in docs/performance.md and the README from inst/benchmarks/results.csv.
#
#   Rscript bench/publish.R [CSV...]     first merges these files into inst/benchmarks/results.csv

for (file in c("rows", "results", "program-tables")) source(sprintf("bench/%s.R", file))
source("inst/benchmarks/report.R")

headline <- c(
  "gpu_dnorm(x), 1e7, host in and out" = "dnorm-host",
  "sum(dnorm(x, log = TRUE)), 1e8" = "loglik",
  "median(x), 1e8" = "median",
  "sort(x), 1e8" = "sort",
  "A %*% A, 4096 x 4096" = "gemm",
  "solve(A, b), 4096 x 4096" = "solve",
  "svd(A), 2048 x 2048" = "svd",
  "gpu_ga(), 5000 individuals, 200 runs" = "ga-runs"
)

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

publish_headline <- function(results) {
  results <- results[!is.na(results$ms) & results$backend != "opencl", ]
  times <- figure_table(headline, results)
  table <- cbind(Work = gsub("*", "\\*", names(headline), fixed = TRUE), figure_text(times))
  writeLines(fill_in(readLines("README.md"), "headline", markdown_table(table)), "README.md")
  grDevices::png("man/figures/speed.png", 7.5, 3.8, "in", res = 110)
  on.exit(grDevices::dev.off())
  plot_figures(headline, results)
}

local({
  for (path in commandArgs(trailingOnly = TRUE)) {
    if (!file.exists(path)) stop("There is no file ", path, ".", call. = FALSE)
    merge_results(read_results(path), results_file)
  }
  results <- read_results(results_file)
  if (is.null(results)) stop("There are no results yet: run bench/run.", call. = FALSE)
  results <- results[results$scale == 1, ]
  publish_headline(results)
  rows <- load_rows()
  fresh <- !vapply(rows, function(row) is.null(row$fresh), NA)
  figures <- c(markdown_table(results_table(results, rows[!fresh])), "", describe_setup(results))

  page <- fill_in(readLines("docs/performance.md"), "figures", figures)
  tables <- program_tables(results, rows[fresh])
  for (name in names(tables)) page <- fill_in(page, name, markdown_table(tables[[name]]))
  writeLines(page, "docs/performance.md")
})
