# What with_gpu() does about the time that compiling takes.
skip_without_device()
allow_host_route(teardown_env())

test_that("drafts give the results of the optimised kernels, which are the ones saved", {
  cache <- withr::local_tempdir()
  session <- function() {
    if (gpu_device()$backend != "cuda") gpu_use(gpufuse:::cpp_add_faulty_device(drafts = TRUE))
    options(gpufuse.min_length = 0, gpufuse.threads = 8)
    x <- sin(1:3000)
    run <- function() with_gpu(c(sum(exp(x) / 3), sum(dgamma(x + 2, 3.5)), sort(x)[7]))
    list(first = run(), again = run(), compiles = gpu_stats()$compiles)
  }
  cold <- in_new_process(session, env = c(R_USER_CACHE_DIR = cache))
  warm <- in_new_process(session, env = c(R_USER_CACHE_DIR = cache))
  expect_gt(cold$compiles, 0)
  expect_identical(warm$compiles, 0)
  expect_identical(cold$first, warm$first)
  expect_identical(cold$again, warm$first)
})

test_that("while compiling has not paid, a call stays in R until it is repeated", {
  local_gpu()
  x <- with_gpu(sin(seq_len(3e5)))
  sum(x)
  withr::local_options(gpufuse.min_length = NULL)
  withr::defer(cpp_reset_heuristics())
  where <- function(times, credit) {
    cpp_reset_heuristics(compiling_credit = credit)
    calls <- gpu_profile(with_gpu(while ((times <- times - 1) >= 0) max(x)))$calls
    as.list(calls[calls$call == "max(x)", c("where", "why")])
  }
  reason <- "compiling its kernels would take longer"
  expect_identical(where(1, -1e12), list(where = "R", why = reason))
  expect_identical(where(3, -1e12), list(where = "both", why = reason))
  expect_identical(where(1, 1e10), list(where = "device", why = ""))
})
