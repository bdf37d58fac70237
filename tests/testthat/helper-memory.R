# Leaves the device empty, with `bytes` to use. Arrays of earlier tests are spilled.
local_memory_limit <- function(bytes, frame = parent.frame()) {
  gpu_trim()
  withr::local_options(gpufuse.memory_limit = bytes, .local_envir = frame)
  gpuVector(0L, bytes %/% 4)
  gpu_trim()
  gpu_stats(reset = TRUE)
}

# Each expression must give base R's value within a limit of a quarter of the largest variable.
expect_streams <- function(expressions, ..., tolerance = 1e-12) {
  skip_without_device()
  inputs <- list(...)
  limit <- 2 * max(lengths(inputs))
  local_memory_limit(limit)
  arrays <- lapply(inputs, to_device)
  for (expr in as.list(substitute(expressions))[-1]) {
    want <- eval(expr, inputs, parent.frame())
    got <- to_host(eval(expr, arrays, parent.frame()))
    expect_same(got, want, tolerance, scaled = TRUE, label = deparse1(expr))
  }
  expect_gt(gpu_stats()$launches, 0)
  expect_gte(gpu_memory()$spilled, 2 * limit)
  expect_lte(gpu_memory()$peak, limit)
}
