heat_in_r <- function(plate, sources, steps) {
  u <- plate
  i <- 2:(nrow(u) - 1)
  j <- 2:(ncol(u) - 1)
  for (step in seq_len(steps)) {
    u[i, j] <- u[i, j] + 0.2 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j])
    u <- ifelse(sources, plate, u)
  }
  u
}

heat_in_kernel <- function(u, sources, steps) {
  heat_step <- gpu_kernel(system.file("examples", "heat.cl", package = "gpufuse"))
  for (step in seq_len(steps)) {
    u <- heat_step(u, u, sources, nrow(u), ncol(u), 0.2, .global = 16 * ceiling(dim(u) / 16))
  }
  u
}

test_that("a sine mode decays at its analytic rate", {
  skip_without_device()
  mode <- outer(sinpi(0:50 / 50), sinpi(2 * 0:36 / 36))
  none <- gpuMatrix(mode > 2)
  discrete <- (1 - 0.8 * (sinpi(1 / 100)^2 + sinpi(2 / 72)^2))^40
  continuous <- exp(-0.2 * 40 * pi^2 * (1 / 50^2 + 4 / 36^2))
  for (heat in list(heat_in_r, heat_in_kernel)) {
    # A step may fetch a few numbers, where ifelse() has to ask whether a branch is taken.
    expect_lt(count("bytes_downloaded", u <- heat(gpuMatrix(mode), none, 40)), 40 * 32)
    expect_same(u[], discrete * mode, 1e-13, scaled = TRUE)
    expect_same(u[], continuous * mode, 1e-3, scaled = TRUE)
  }
})

test_that("sources keep their temperature, and both versions give base R's bits", {
  plate <- matrix(0, 51, 37)
  plate[15:18, 16:17] <- 100
  u <- expect_like_base(heat_in_r(plate, sources, 40), plate = plate, sources = plate > 0)
  expect_identical(heat_in_kernel(plate, plate > 0, 40)[], u[])
  expect_identical(u[] == 100, plate > 0)
})
