# gpu_kernel(). Where CUDA cannot be run, the source is at least compiled for it.
portable_kernel <- function(code, name = NULL) {
  skip_without_device()
  if (checks_for_cuda()) cpp_check_kernel_for_cuda(kernel_source(code), paste0("", name))
  gpu_kernel(code, name)
}

checks_for_cuda <- function() {
  cpp_enable_checks(compile_for_cuda = !"cuda" %in% gpu_devices()$backend)
}

expect_refused <- function(code, pattern) {
  expect_error(gpu_kernel(code), pattern, class = "gpufuse_error_compile")
}

add_source <- "__global__ void add(const int* a, const int* b, int* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}"

density_source <- "__kernel void density(__global float* out, const unsigned int n,
                      __global const float* x, const float mu, const float sigma) {
  int i = get_global_id(0);
  if (i < n) { float z = (x[i] - mu) / sigma; out[i] = exp(-0.5f * z * z) / (sigma * 2.5066283f); }
}"
