# Timings and their plots for the vignettes and the README. results.csv is written by the benchmark.

# The median milliseconds of each expression, after a first run that compiles its kernels.
timings <- function(...) {
  frame <- parent.frame()
  vapply(eval(substitute(alist(...))), function(expr) {
    run <- function() {
      start <- Sys.time()
      value <- eval(expr, frame)
      if (gpufuse::is_gpu(value)) gpufuse::gpu_eval(value)
      gpufuse::gpu_sync()
      1000 * as.numeric(Sys.time() - start, units = "secs")
    }
    first <- run()
    signif(if (first > 2000) run() else stats::median(replicate(3, run())), 3)
  }, 0)
}

read_figures <- function(file = system.file("benchmarks", "results.csv", package = "gpufuse")) {
  results <- utils::read.csv(file)
  results[results$scale == 1 & !is.na(results$ms), ]
}

# A row for each of the benchmark's `rows`, whose names are the labels.
figure_table <- function(rows, results = read_figures()) {
  ours <- results$engine == "gpufuse"
  columns <- list(
    "base R" = results$engine == "base",
    "fastest peer" = !ours & results$engine != "base",
    "gpufuse, OpenCL" = ours & results$backend == "opencl",
    "gpufuse, CUDA" = ours & results$backend == "cuda"
  )
  fastest <- function(row, column) sort(results$ms[column & results$row == row])[1]
  table <- do.call(cbind, lapply(columns, function(column) vapply(rows, fastest, 0, column)))
  table[, colSums(!is.na(table)) > 0, drop = FALSE]
}

figure_text <- function(table) {
  text <- formatC(signif(table, 3), digits = 3, width = 1, format = "fg", big.mark = ",")
  ifelse(is.na(table), "", text)
}

describe_hardware <- function(results = read_figures()) {
  device <- results[results$engine == "gpufuse", ][1, ]
  paste0(device$device, "; host: ", device$host)
}

plot_figures <- function(rows, results = read_figures()) {
  table <- figure_table(rows, results)
  styles <- data.frame(
    row.names = c("base R", "fastest peer", "gpufuse, OpenCL", "gpufuse, CUDA"),
    colour = c("grey40", "#E69F00", "#56B4E9", "#0072B2"), symbol = c(15, 17, 1, 16)
  )[colnames(table), ]
  margin <- max(graphics::strwidth(names(rows), "inches", cex = 0.85)) + 0.3
  previous <- graphics::par(cex = 0.85, mai = c(0.9, margin, 0.4, 0.35))
  on.exit(graphics::par(previous))
  heights <- rev(seq_along(rows))
  powers <- range(log10(table), na.rm = TRUE)
  decades <- 10^seq(floor(powers[1]), ceiling(powers[2]))
  plot(range(decades), c(0.5, length(rows) + 0.5), "n", log = "x", axes = FALSE, ann = FALSE)
  graphics::abline(h = heights, v = decades, col = "grey90")
  graphics::axis(1, decades, formatC(decades, format = "fg", big.mark = ","), col = "grey60")
  graphics::axis(2, heights, names(rows), las = 1, tick = FALSE)
  middle <- graphics::grconvertX(0.5, "ndc")
  graphics::mtext("Milliseconds (less is better)", 1, 2.2, cex = 0.85)
  graphics::mtext(describe_hardware(results), 1, 3.7, at = middle, cex = 0.7, col = "grey30")
  graphics::matpoints(table, heights, pch = styles$symbol, col = styles$colour, cex = 1.4, lwd = 2)
  graphics::legend(middle, graphics::grconvertY(1, "ndc"), paste0(colnames(table), "    "),
    pch = styles$symbol, col = styles$colour, pt.lwd = 2, horiz = TRUE, xjust = 0.5, xpd = NA,
    bty = "n", text.width = NA
  )
}

show_figures <- function(rows) {
  plot_figures(rows)
  shown <- figure_text(figure_table(rows))
  knitr::kable(shown, align = "r", caption = paste("Milliseconds on", describe_hardware()))
}

# Returns whether there is a device. Work goes to it at once, so that the timings are the device's.
begin_vignette <- function() {
  knitr::opts_chunk$set(
    collapse = TRUE, comment = "#>", fig.width = 6.5, fig.height = 3.8, dpi = 80
  )
  options(gpufuse.min_length = 1e4)
  set.seed(1)
  gpufuse::gpu_device()$backend != "none"
}

describe_timings <- function() {
  device <- gpufuse::gpu_device()
  if (device$backend == "none") {
    return("This page was built with no device, so its live timings are all base R's.")
  }
  paste0(
    "Live timings on this page are medians in milliseconds, after a first run that compiles. They ",
    "were taken on `", device$name, "`", if (device$type == "cpu") ", a CPU standing in for a GPU",
    ". So that these small examples reach it, the page sets `options(gpufuse.min_length = 1e4)`."
  )
}
