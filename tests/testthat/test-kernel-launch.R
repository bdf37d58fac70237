counting <- c(
  opencl = "__kernel void count(__global int* hits) {
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    atomic_inc(&hits[x + get_global_size(0) * (y + get_global_size(1) * z)]);
  }",
  cuda = "__global__ void count(int* hits) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    atomicAdd(hits + x + gridDim.x * blockDim.x * (y + blockDim.y * gridDim.y * z), 1);
  }"
)

test_that("exactly .global work-items run", {
  for (code in counting) {
    count <- portable_kernel(code)
    for (global in list(0, 1, 257, 10007, c(37, 19), c(5, 3, 7))) {
      n <- prod(global)
      expect_identical(count(integer(n + 600), .global = global)[], rep(1:0, c(n, 600)))
    }
    expect_identical(count(integer(1009))[], rep(1L, 1009))
  }
})

test_that("a kernel that can see its groups gets whole ones", {
  sizes <- portable_kernel("__kernel void sizes(__global int* out) {
    out[get_global_id(0)] = get_local_size(0) * get_num_groups(0);
  }")
  for (n in c(1000L, 1009L)) expect_identical(sizes(integer(n))[], rep(n, n))

  pairs <- portable_kernel("__global__ void pairs(int* x) {
    int i = 2 * blockIdx.x * blockDim.x + threadIdx.x;
    x[i] += 1;
    x[i + blockDim.x] += 1;
  }")
  expect_identical(pairs(integer(600), .global = 300)[], rep(1L, 600))
})

test_that("a kernel that reads only threadIdx runs as one block", {
  one <- portable_kernel("__global__ void k(int* x) { x[threadIdx.x] = threadIdx.x + 1; }")
  expect_identical(one(integer(500))[], 1:500)
  expect_error(one(integer(1e5)), "device's limit of", class = "gpufuse_error_size")
})

test_that("reqd_work_group_size is obeyed", {
  fixed <- portable_kernel("#define N 4
    __kernel __attribute__((reqd_work_group_size(2 * N, 1, 1))) void k(__global int* x) {
      x[get_global_id(0)] = get_group_id(0);
    }")
  expect_identical(fixed(integer(16))[], rep(0:1, each = 8))
  expect_error(fixed(integer(16), .local = 4), "`reqd_work_group_size` is 8")
})

test_that("a launch that cannot run names the reason", {
  count <- portable_kernel(counting[["opencl"]])
  device <- gpu_device()
  refuses <- function(pattern, ...) {
    expect_error(count(1:10, ...), pattern, class = "gpufuse_error_size")
  }
  refuses("`.local` is 4, which does not divide `.global`, 10", .local = 4)
  refuses("2 x 2, which does not divide `.global`, 2 x 5", .global = c(2, 5), .local = c(2, 2))
  refuses("1 dimensions, and `.global` has 2", .global = c(2, 5), .local = 2)
  refuses(paste("limit of", device$max_group_size), .local = 2 * device$max_group_size)
  refuses("work-groups along axis 2, above the device's limit", .global = c(1, 2^40))
  refuses("limit of 2\\^52", .global = c(2^30, 2^30))
  for (bad in list(-1, 1.5, NA, 1:4, "1", double())) refuses("`.global` must be", .global = bad)
  refuses("`.local` must be", .local = 0)
  expect_error(gpu_kernel("__kernel void k(void) {}")(), "`.global` must be given")
})

test_that("local memory is sized at launch, within the device's limit", {
  reverse <- portable_kernel("
    kernel void k(global int* x, local char* flags, local int* kept) {
      size_t i = get_local_id(0), last = get_local_size(0) - 1;
      flags[i] = 1;
      kept[i] = x[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      x[get_global_id(0)] = kept[last - i] * flags[last - i];
    }")
  expect_identical(reverse(1:6, 3, 3, .local = 3)[], c(3:1, 6:4))
  expect_identical(reverse(1:6, 3, 3)[], c(3:1, 6:4))
  expect_error(reverse(1:6, 3, 0), "`kept`.*positive number of elements")
  limit <- gpu_device()$local_memory
  expect_error(reverse(1:6, 3, limit), sprintf("local \\(shared\\) memory.*limit of %.0f", limit))

  reverse <- portable_kernel("
    extern __shared__ int kept[];
    __global__ void k(int* x) {
      int* own = x + blockIdx.x * blockDim.x;
      kept[threadIdx.x] = own[threadIdx.x];
      __syncthreads();
      own[threadIdx.x] = kept[blockDim.x - 1 - threadIdx.x];
    }")
  expect_identical(reverse(1:6, .local = 3, .shared = 12)[], c(3:1, 6:4))
  expect_error(reverse(1:6, .local = 3), "`.shared` is missing")
})
