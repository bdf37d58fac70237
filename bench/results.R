# Stores the measurements, a line for each row, engine and backend, and lays them out as a table.

peer_engines <- c("torch", "torch.compile", "jax", "cupy", "numpy")

describe_host <- function() {
  about <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo")
  model <- sub(".*: ", "", grep("^model name", about, value = TRUE))
  sprintf("%s, %d cores", c(model, R.version$arch)[1], parallel::detectCores())
}

result_line <- function(measurement, row, scale) {
  field <- function(name) c(measurement[[name]], "")[1]
  first <- measurement$first
  data.frame(
    row = c(row$name, if (!is.null(first)) paste0(row$name, "-first")),
    engine = field("engine"), backend = field("backend"),
    ms = signif(as.numeric(c(field("ms"), first)), 4),
    runs = c(as.integer(field("runs")), if (!is.null(first)) 1L),
    launches = as.integer(field("launches")),
    n = scaled_size(row, scale), scale = scale, check = field("check"), error = field("error"),
    device = field("device"), host = describe_host(), version = field("version"),
    date = format(Sys.Date())
  )
}

read_results <- function(path) {
  text <- c("check", "error", "device", "version")
  utils::read.csv(path, colClasses = sapply(text, function(x) "character"))
}

# By renaming, so that a run that is killed leaves a whole file.
write_results <- function(results, path) {
  if (is.null(results)) {
    return()
  }
  results <- results[order(results$row, results$engine, results$backend, method = "radix"), ]
  dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
  utils::write.csv(results, paste0(path, ".part"), row.names = FALSE, na = "")
  invisible(file.rename(paste0(path, ".part"), path))
}

format_ms <- function(ms) {
  ifelse(is.na(ms), "", trimws(formatC(signif(ms, 3), format = "fg", big.mark = ",")))
}

# For the console only. The targets hold for CUDA on an H100, at full size.
verdict <- function(line, row) {
  if (nrow(line) == 0 || line$scale != 1 || nzchar(line$error) || is.na(row$must)) {
    return("")
  }
  if (isTRUE(line$ms <= row$goal)) "Goal" else if (line$ms <= row$must) "Must" else "MISSED"
}

# The backend leaves the row to base R, which is no fault and has no figure of its own.
takes_host_route <- function(results) startsWith(results$error, "this needs the host")

# A character matrix with a line for each row and a column for each engine that has a figure.
results_table <- function(results, rows) {
  rows <- rows[names(rows) %in% results$row]
  results$column <- ifelse(results$engine == "gpufuse", results$backend, results$engine)
  results$cell <- ifelse(nzchar(results$error), "failed", format_ms(results$ms))
  results$cell[takes_host_route(results)] <- "host"
  columns <- intersect(c("cuda", "opencl", "base", peer_engines), results$column)
  table <- do.call(rbind, lapply(rows, function(row) {
    lines <- results[results$row == row$name, ]
    good <- lines[!nzchar(lines$error), ]
    ours <- good[good$engine == "gpufuse", ]
    ours <- ours[order(ours$backend), ]
    gain <- function(engines) {
      ms <- good$ms[good$engine %in% engines & good$n %in% ours$n[1]]
      if (length(ms) == 0) "" else paste0(format_ms(min(ms) / ours$ms[1]), "x")
    }
    c(
      Row = row$name, stats::setNames(lines$cell[match(columns, lines$column)], columns),
      `vs base` = gain("base"), `vs best peer` = gain(peer_engines),
      Must = format_ms(row$must), Goal = format_ms(row$goal),
      Meets = verdict(lines[lines$column == "cuda", ], row)
    )
  }))
  table[is.na(table)] <- ""
  table[, colSums(table != "") > 0, drop = FALSE]
}

print_table <- function(table) {
  cells <- apply(rbind(colnames(table), table), 2, format, justify = "right")
  writeLines(apply(cells, 1, paste, collapse = "  "))
}

print_results <- function(results, rows) {
  cat("Median ms; cuda and opencl are gpufuse.\n")
  print_table(results_table(results, rows))
  label <- sprintf("%s [%s %s]", results$row, results$engine, results$backend)
  failed <- nzchar(results$error)
  unchecked <- !failed & !nzchar(results$check) & results$engine != "base"
  on_cpu <- unique(results$engine[results$backend == "cpu" & results$engine != "base"])
  if (length(on_cpu) > 0) cat("On the CPU:", toString(on_cpu), "\n")
  idle <- results$launches %in% 0
  if (any(idle)) cat("Stayed in base R:", toString(label[idle]), "\n")
  if (any(unchecked)) cat("Nothing to check against:", toString(label[unchecked]), "\n")
  writeLines(sprintf("* %s %s", label[failed], strtrim(results$error[failed], 300)))
}
