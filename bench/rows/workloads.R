# The programs that the tests run, with default options, and timed from host inputs to host results.
# Each has a row at scale 1, and one at a scale where base R needs about 2 s or more.

source("tests/testthat/cases/workloads.R", local = TRUE)
source("tests/testthat/helper-workloads.R", local = TRUE)

large_scales <- c(
  gmm_em = 1500, mle_optim = 60, logistic_irls = 6000, least_squares_qr = 2500, pca = 1500,
  nmf = 1000, kmeans_lloyd = 600, kde_outer = 300, black_scholes = 60, mc_paths = 60,
  permutation_test = 1600, cor_missing = 7000, quantile_normalise = 160, heat_diffusion = 150,
  conjugate_gradient = 300, neural_net = 240, classical_mds = 130, fft_convolution = 1200,
  data_cleaning = 40000, softmax_regression = 260
)
host_steps <- c(
  least_squares_qr = "`lm()`", classical_mds = "`hclust()`",
  fft_convolution = "`fft(pad(kernel))`, whose argument is not a device array",
  permutation_test = "`g[perms]`, a plain vector with a device subscript",
  data_cleaning = "`c(NA, ozone)`, whose first argument is plain, and its subscript"
)

# Drawing millions of permutations takes ten times as long as the program, so some are repeated.
workloads$permutation_test$data <- local({
  draw <- workloads$permutation_test$data
  function(scale) {
    inputs <- draw(min(scale, 10))
    inputs$perms <- matrix(rep_len(inputs$perms, 60 * round(2000 * scale)), 60)
    inputs
  }
})

workload_row <- function(name, workload, scale, ...) {
  force(workload)
  bench_row(name,
    size = scale, optional = TRUE, tolerance = workload$tolerance, ...,
    inputs = function(scale) list(inputs = workload$data(scale)),
    base = function(inputs) do.call(workload$run, inputs),
    work = function(inputs) {
      inputs <- device_inputs(workload, inputs)
      lapply(do.call(workload$run, inputs), function(x) if (is_gpu(x)) x[] else x)
    }
  )
}

for (name in names(workloads)) {
  workload_row(paste0("program-small-", name), workloads[[name]], 1, fresh = "cold")
}
for (name in names(workloads)) {
  workload_row(paste0("program-large-", name), workloads[[name]], large_scales[[name]],
    fresh = "warm", note = if (name %in% names(host_steps)) host_steps[[name]] else ""
  )
}
