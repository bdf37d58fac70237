#' Heat flow, in R and as a kernel
#'
#' A worked example of a stencil. Heat spreads over a plate from sources of fixed temperature, and
#' the plate's border stays cold. Each step moves a cell towards its four neighbours, which is
#' stable for a `rate` up to 0.25.
#'
#' The first version is plain R. Its plate is a [gpuMatrix()], so it runs on the device when it is
#' large enough to gain. The second is a [gpu_kernel()] that keeps a tile of the plate in local
#' memory. Both give the same bits.
#'
#' @name gpufuse-heat
#' @examples
#' n <- 200
#' x <- row(diag(n)) / n
#' y <- col(diag(n)) / n
#' start <- 100 * ((x - 0.3)^2 + (y - 0.65)^2 < 0.01) +
#'   60 * (abs(x - 0.65) < 0.02 & abs(y - 0.4) < 0.25)
#' plate <- gpuMatrix(start)
#' sources <- plate > 0
#' rate <- 0.2
#'
#' u <- plate
#' i <- j <- 2:(n - 1)
#' for (step in 1:500) {
#'   u[i, j] <- u[i, j] +
#'     rate * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j])
#'   u <- ifelse(sources, plate, u)
#' }
#' image(u[], col = hcl.colors(64, "Inferno"), asp = 1, axes = FALSE, useRaster = TRUE)
#' contour(u[], levels = c(1, 10, 30, 50), col = "white", add = TRUE)
#'
#' file <- system.file("examples", "heat.cl", package = "gpufuse")
#' writeLines(readLines(file))
#' if (gpu_device()$backend != "none") {
#'   heat_step <- gpu_kernel(file)
#'   whole_tiles <- 16 * ceiling(dim(plate) / 16)
#'   v <- plate
#'   for (step in 1:500) v <- heat_step(v, v, sources, n, n, rate, .global = whole_tiles)
#'   max(abs(u - v))
#' }
NULL
