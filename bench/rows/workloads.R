# The programs that the tests run, with default options, and timed from host inputs to host results.
# Each has a row at scale 1, and one at a scale where base R needs about 2 s.

source("tests/testthat/cases/workloads.R", local = TRUE)

large_scales <- c(
  gmm_em = 1500, mle_optim = 60, logistic_irls = 4000, least_squares_qr = 3500, pca = 1500,
  nmf = 1200, kmeans_lloyd = 600, kde_outer = 220, black_scholes = 60, mc_paths = 50,
  permutation_test = 1600, cor_missing = 10000, quantile_normalise = 220, heat_diffusion = 150,
  conjugate_gradient = 200, neural_net = 80, classical_mds = 80, fft_convolution = 2000,
  data_cleaning = 15000, softmax_regression = 260
)

workload_row <- function(name, workload, scale) {
  force(workload)
  bench_row(name,
    size = scale, optional = TRUE, tolerance = workload$tolerance,
    inputs = function(scale) list(inputs = workload$data(scale)),
    base = function(inputs) do.call(workload$run, inputs),
    work = function(inputs) {
      previous <- options(gpufuse.min_length = NULL, gpufuse.fallback = NULL)
      on.exit(options(previous))
      wrap <- function(x) if (is.matrix(x)) gpuMatrix(x) else gpuVector(x)
      inputs[workload$device] <- lapply(inputs[workload$device], wrap)
      lapply(do.call(workload$run, inputs), function(x) if (is_gpu(x)) x[] else x)
    }
  )
}

for (name in names(workloads)) {
  workload_row(paste0("program-small-", name), workloads[[name]], 1)
  workload_row(paste0("program-large-", name), workloads[[name]], large_scales[[name]])
}
