# Users' own kernels: the cost of a call, and a length that no work-group size divides.

axpy_source <- "__global__ void axpy(double* y, const double* x, double a) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += a * x[i];
}"

bench_row("kernel-calls",
  size = 1e4, optional = TRUE, inputs = function(n) list(x = normals(n)),
  work = function(x) {
    axpy <- gpu_kernel(axpy_source)
    y <- x
    for (step in 1:1000) y <- axpy(y, x, 0.5)
    y
  },
  base = function(x) {
    y <- x
    for (step in 1:1000) y <- y + 0.5 * x
    y
  }
)

bench_row("kernel-prime",
  size = 1e8 + 7, optional = TRUE, inputs = function(n) list(x = normals(n)),
  work = function(x) gpu_kernel(axpy_source)(x, x, 0.5),
  base = function(x) x + 0.5 * x
)
