# Compares gpu_canny() with OpenCV's Canny, pixel by pixel.
#
#   Rscript bench/canny-agreement.R [PYTHON]     from the repository's root; PYTHON must have cv2

library(gpufuse, warn.conflicts = FALSE)
for (file in c("rows", "inputs")) source(sprintf("bench/%s.R", file))
Sys.setenv(BENCH_FOLDER = tempdir())
write_draws(tempdir())
python <- c(commandArgs(trailingOnly = TRUE), "python3")[1]

opencv_canny <- function(image, sigma, low, high) {
  file <- tempfile()
  writeBin(as.raw(t(image)), file)
  status <- system2(python, c("bench/canny_agreement.py", file, nrow(image), sigma, low, high))
  stopifnot(status == 0)
  matrix(readBin(file, "raw", length(image)) != 0, nrow(image), byrow = TRUE)
}

# The share of both maps' edge pixels that have one of the other map within `reach`.
matched <- function(a, b, reach) {
  near <- function(edges) gpu_convolve(edges, matrix(1, 2 * reach + 1, 2 * reach + 1), "zero") > 0
  (sum(a & near(b)) + sum(b & near(a))) / (sum(a) + sum(b))
}

image <- load_rows()$canny$inputs(1024)$image
for (sigma in c(0, 1.4)) {
  limits <- if (sigma == 0) c(60, 110) else c(25, 45)
  ours <- gpu_canny(image, sigma, limits[1], limits[2])
  theirs <- opencv_canny(image, sigma, limits[1], limits[2])
  cat(sprintf(
    "sigma %.1f: %.3f%% of pixels agree; of edge pixels %.2f%%, and %.2f%% within one pixel\n",
    sigma, 100 * mean(ours == theirs), 100 * matched(ours, theirs, 0),
    100 * matched(ours, theirs, 1)
  ))
}
