skip_on_os("windows")
skip_without_device()

test_that("children open the device if their parent has not", {
  got <- in_new_process(function() {
    small <- gpuVector(1:10)
    options(gpufuse.min_length = 0)
    parallel::mclapply(1:2, mc.cores = 2, function(i) {
      list(sum(small * i), gpu_stats()$launches > 0, (gpuVector(1:3) * i))
    })
  })
  expect_identical(to_host(got), list(list(55L, TRUE, 1:3), list(110L, TRUE, 1:3 * 2L)))
})

test_that("after gpu_devices() alone, children take the host route", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0)
    gpu_devices()
    child <- function(i) list(sum(gpuVector(1:10) * i), gpu_device()$backend)
    c(parallel::mclapply(1:2, child, mc.cores = 2), list(child(3L)))
  })
  backend <- gpu_device()$backend
  expect_identical(got, list(list(55L, "none"), list(110L, "none"), list(165L, backend)))
})

test_that("children of a busy parent use the host, or say why they cannot", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0, gpufuse.threads = 2)
    host <- seq_len(6e5) / 6e5
    x <- gpuVector(host)
    read <- gpuVector(c(1, 2, 3))
    base::which.max(read) # not generic, so it leaves a copy on the host
    lazy <- x * 2
    garbage <- gpu_eval(x + 1)
    child <- function(call) {
      rm(garbage, inherits = TRUE)
      gc()
      tryCatch(eval(call), gpufuse_error_device = conditionMessage)
    }
    calls <- alist(
      sum(gpuVector(host)), sum(gpu_dnorm(host)), sum(read * 2),
      length(gpu_rnorm(1e5)[]), sum(gpu_map(function(v) v + 1, 1:4)),
      length(c(gpu_sync(), gpu_trim(), gpu_memory(), gpu_devices(), dim(x))) > 0,
      gpu_ga("binary", sum, nBits = 2)@fitnessValue,
      sum(x), lazy[], x[1], serialize(x, NULL), gpu_eval(lazy), print(lazy), gpu_use(1),
      gpu_kernel("__kernel void f(__global int* x) { x[0] = 1; }")(1:3)
    )
    c(parallel::mclapply(calls, child, mc.cores = 2, mc.preschedule = FALSE), sum(lazy))
  })
  host <- seq_len(6e5) / 6e5
  expect_equal(got[1:7], list(sum(host), sum(dnorm(host)), 12, 1e5, 14, TRUE, 2))
  for (message in got[8:15]) expect_match(toString(message), "forked")
  expect_equal(got[[16]], 2 * sum(host))
})

test_that("children read a factor that was made on the device, and its copies", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0)
    f <- factor(gpuVector(c(5L, 7L, 7L)))
    codes <- as.integer(f)
    parallel::mccollect(parallel::mcparallel(list(c(table(f)), codes + 0L)))[[1]]
  })
  expect_identical(got, list(c(`5` = 1L, `7` = 2L), c(1L, 2L, 2L)))
})

test_that("a child that quits, or returns a parent's array, neither hangs nor harms the parent", {
  run <- run_script(function() {
    x <- gpu_eval(gpuVector(1:100) * 2L)
    returned <- parallel::mccollect(parallel::mcparallel(x))
    quitted <- suppressWarnings(parallel::mccollect(parallel::mcparallel(quit(status = 0))))
    cat(sum(x))
  })
  expect_identical(run$status, 0L)
  expect_match(run$output, "10100$")
  expect_no_match(run$output, "caught")
})
