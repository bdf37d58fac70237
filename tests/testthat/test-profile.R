skip_without_device()

test_that("a profile names each kernel, its operations and the call that needed it", {
  x <- gpuMatrix(seq(-3, 3, length.out = 1e5), 100, 1000)
  before <- gpu_stats()
  profile <- gpu_profile(rowSums(exp(x) + 1))
  kernels <- subset(as.data.frame(profile), kind == "kernel")
  expect_equal(nrow(kernels), gpu_stats()$launches - before$launches)
  expect_match(kernels$name[1], "^reduce: exp, \\+")
  expect_match(kernels$call, "^rowSums\\(")
  expect_true(all(kernels$seconds >= 0 & kernels$start >= 0) && sum(kernels$seconds) > 0)
  expect_equal(profile$value[], base::rowSums(exp(x[]) + 1))
})

test_that("transfers have their bytes, and one that other code causes has that code's call", {
  allow_host_route()
  values <- seq(0.5, 3e5)
  events <- as.data.frame(gpu_profile({
    x <- gpuVector(values)
    stats::fivenum(unclass(x + 1))
  }))
  moves <- events[events$kind == "transfer", ]
  expect_equal(moves$name, c("upload", "download"))
  expect_equal(moves$bytes, rep(8 * length(values), 2))
  expect_equal(moves$call, c("gpuVector(values)", "stats::fivenum(unclass(x + 1))"))
  streamed <- gpu_profile(gpu_dnorm(values))$events
  expect_equal(sum(streamed$bytes), 16 * length(values))
})

test_that("a lazy result is computed, and library calls and host fallbacks are recorded", {
  A <- gpuMatrix(seq_len(200^2) / 7, 200, 200)
  expect_true("the result" %in% gpu_profile(A * 2)$events$call)
  expect_true("A %*% A" %in% subset(gpu_profile(A %*% A)$events, kind == "kernel")$call)
  allow_host_route()
  host <- subset(gpu_profile(pt(A[1:9], 3, ncp = 1))$events, kind == "host")
  expect_match(host$name, "non-central")
  expect_equal(host$call, "pt(A[1:9], 3, ncp = 1)")
})

test_that("arrays that do.call() puts in a call are not downloaded to show it", {
  x <- gpuVector(c(1, 2, 2))
  calls <- gpu_profile(do.call("tapply", list(x, list(x), "length")))$events$call
  expect_equal(unique(calls), "tapply(x, list(x), \"length\")")
})

test_that("a compilation is recorded once", {
  x <- gpuVector(c(1, 2, 3))
  withr::local_envvar(R_USER_CACHE_DIR = withr::local_tempdir())
  compiled <- function() sum(gpu_profile(atan(sinh(-x)) - x)$events$kind == "compile")
  expect_equal(c(compiled(), compiled()), c(1, 0))
})

test_that("an error ends the recording, and profiles do not nest", {
  expect_error(gpu_profile(stop("mine")), "mine")
  expect_error(gpu_profile(gpu_profile(1)), "already running", class = "gpufuse_error")
  expect_error(gpu_profile(), class = "gpufuse_error")
  expect_output(print(gpu_profile(1)), "Nothing used the device")
})

test_that("a profile prints its totals and plots", {
  profile <- gpu_profile(for (i in 1:3) max(gpuVector(c(1, 2, i))))
  expect_output(print(profile), " 3 .*transfer +upload +gpuVector\\(c\\(1, 2, i\\)\\)")
  withr::local_pdf(NULL)
  expect_identical(plot(profile, main = "Three maxima"), profile)
  expect_equal(graphics::par("usr")[2], 1040 * profile$elapsed)
})
