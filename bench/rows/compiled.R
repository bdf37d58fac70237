# R functions compiled for the device.

escape_time <- function(re, im, most) {
  x <- 0
  y <- 0
  turn <- 0L
  while (turn < most && x * x + y * y <= 4) {
    next_x <- x * x - y * y + re
    y <- 2 * x * y + im
    x <- next_x
    turn <- turn + 1L
  }
  turn
}

escape_kernel <- "
__kernel void escape(__global const double* re, __global const double* im, __global int* turns,
                     const int most) {
  const int i = get_global_id(0);
  const double a = re[i], b = im[i];
  double x = 0, y = 0;
  int turn = 0;
  while (turn < most && x * x + y * y <= 4) {
    const double next_x = x * x - y * y + a;
    y = 2 * x * y + b;
    x = next_x;
    ++turn;
  }
  turns[i] = turn;
}"

plane <- function(n) {
  list(re = rep(seq(-2, 1, length.out = n), n), im = rep(seq(-1.5, 1.5, length.out = n), each = n))
}
escape_in_r <- function(re, im) mapply(escape_time, re, im, MoreArgs = list(most = 1000L))

# The same loop as a compiled R function and as a kernel.
bench_row("mandelbrot",
  call = "Mandelbrot's set to 1,000 steps, by `gpu_map()`", data = "4096 x 4096",
  size = 4096, dims = 2, inputs = plane, base = escape_in_r, slow_base = TRUE,
  work = function(re, im) gpu_map(escape_time, re, im, MoreArgs = list(most = 1000L))
)

kernels <- new.env()
bench_row("mandelbrot-kernel",
  call = "Mandelbrot's set to 1,000 steps, by `gpu_kernel()`", data = "4096 x 4096",
  size = 4096, dims = 2, inputs = plane, base = escape_in_r, slow_base = TRUE,
  work = function(re, im) {
    if (is.null(kernels$escape)) kernels$escape <- gpu_kernel(escape_kernel)
    kernels$escape(re, im, gpuVector(0L, length(re)), 1000L)
  }
)

centre <- seq(-1, 1, length.out = 10)
rastrigin <- function(x) {
  z <- x - centre
  100 + sum(z^2 - 10 * cos(2 * pi * z))
}

# The cost of a call whose function has been compiled already, with its launch and its wait.
bench_row("compiled-call",
  call = "`apply(X, 1, rastrigin)`", data = "1,000 x 10",
  must = 0.15, goal = 0.075, size = 1000,
  inputs = function(n) list(X = normal_matrix(max(n, 1000), 10)),
  work = function(X) apply(X, 1, rastrigin)
)

bench_row("compiled-rows",
  call = "`apply(X, 1, rastrigin)`", data = "1e7 x 10",
  size = 1e7, inputs = function(n) list(X = normal_matrix(n, 10)), slow_base = TRUE,
  work = function(X) apply(X, 1, rastrigin)
)
