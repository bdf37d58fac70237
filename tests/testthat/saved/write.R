# Writes a file of what the installed version of gpufuse saves, for test-saving.R.
#
#   Rscript write.R     in this folder, at each release
library(gpufuse)
options(gpufuse.min_length = 0, keep.source = FALSE)

arrays <- list(
  double = gpuVector(c(a = 1.5, b = NA, c = NaN)) * 1, integer = gpuVector(c(1L, NA, 3L)),
  logical = gpuVector(c(1, 2, NA)) > 1, complex = gpuVector(c(1i, 2 - 3i)),
  float = gpuMatrix(c(0.5, NA, 3, 4), 2, type = "float", dimnames = list(c("u", "v"), NULL)),
  cube = gpuArray(1:24, 2:4), distances = dist(gpuMatrix(c(0, 3, 7), 3))
)
kernel <- gpu_kernel(
  "__kernel void twice(__global const int* x, __global int* y) {
     y[get_global_id(0)] = 2 * x[get_global_id(0)];
   }"
)
fitness <- function(v, target) -sum((v - target)^2)
evaluator <- gpu_evaluator(fitness, target = c(1, 2))
search <- gpu_ga(
  "real-valued", fitness, target = c(1, 2), lower = c(0, 0), upper = c(3, 3), popSize = 10,
  maxiter = 3, seed = 1
)
shown <- capture.output(search, summary(search), kernel)
saveRDS(
  mget(c("arrays", "kernel", "evaluator", "search", "shown")),
  paste0(packageVersion("gpufuse"), ".rds")
)
