# Correlations, distances and Fourier transforms.

bench_row("cor",
  must = 1.6, goal = 0.8, size = 1e6, slow_base = TRUE,
  inputs = function(n) list(X = normal_matrix(n, 100)),
  work = function(X) cor(X)
)

bench_row("dist",
  must = 5.8, goal = 2, size = 20000, dims = 2, slow_base = TRUE,
  inputs = function(n) list(X = normal_matrix(n, 32)),
  work = function(X) dist(X)
)

# The nearest power of two, so that a scaled run stays the same kind of transform.
complex_signal <- function(n) {
  n <- 2^round(log2(n))
  list(z = complex(real = normals(n), imaginary = normals(n, 2)))
}

bench_row("fft",
  must = 0.7, goal = 0.6, size = 2^24, inputs = complex_signal,
  work = function(z) fft(z)
)
