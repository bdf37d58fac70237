# What with_gpu() does about the time that compiling takes.
skip_without_device()
allow_host_route(teardown_env())

test_that("while compiling has not paid, a call stays in R until it is repeated", {
  local_gpu()
  x <- with_gpu(sin(seq_len(3e5)))
  sum(x)
  withr::local_options(gpufuse.min_length = NULL)
  withr::defer(cpp_reset_heuristics())
  where <- function(times, credit) {
    cpp_reset_heuristics(opening_credit = credit)
    calls <- gpu_profile(with_gpu(while ((times <- times - 1) >= 0) max(x)))$calls
    as.list(calls[calls$call == "max(x)", c("where", "why")])
  }
  reason <- "compiling its kernels would take longer"
  expect_identical(where(1, -1e12), list(where = "R", why = reason))
  expect_identical(where(3, -1e12), list(where = "both", why = reason))
  expect_identical(where(1, 1e10), list(where = "device", why = ""))
})
