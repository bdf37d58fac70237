# Correlations, distances and Fourier transforms.

bench_row("cor",
  call = "`cor(X)`", data = "1e6 x 100",
  peer = "torch", must = 0.9, goal = 0.55,
  size = 1e6, slow_base = TRUE,
  inputs = function(n) list(X = normal_matrix(n, 100)),
  work = function(X) cor(X)
)

bench_row("dist",
  call = "`dist(X)`", data = "20,000 x 32",
  peer = "torch.compile", must = 2.2, goal = 1.5,
  size = 20000, dims = 2, slow_base = TRUE,
  inputs = function(n) list(X = normal_matrix(n, 32)),
  work = function(X) dist(X)
)

# The nearest power of two, so that a scaled run stays the same kind of transform.
complex_signal <- function(n) {
  n <- 2^round(log2(n))
  list(z = complex(real = normals(n), imaginary = normals(n, 2)))
}

bench_row("fft",
  call = "`fft(z)`", data = "2^24, complex",
  peer = "torch", must = 0.7, goal = 0.6,
  size = 2^24, inputs = complex_signal,
  work = function(z) fft(z)
)
