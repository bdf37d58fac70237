skip_without_device()
allow_host_route(teardown_env())
x <- sin(1:2000)

test_that("a profile lists the user's calls, where they ran and why, the slowest first", {
  profile <- gpu_profile(with_gpu({
    total <- sum(exp(x))
    smooth <- lowess(x)
    Sys.sleep(0.2)
  }))
  calls <- profile$calls
  expect_false(is.unsorted(-calls$seconds))
  expect_identical(calls$where[calls$call == "sum(exp(x))"], "device")
  expect_identical(calls$where[calls$call == "Sys.sleep(0.2)"], "R")
  expect_match(calls$why[calls$call == "lowess(x)"], "C or Fortran")
  expect_output(print(profile), "lowess(x)", fixed = TRUE)
})

test_that("with default options it says that small work stays in R", {
  withr::local_options(gpufuse.min_length = NULL)
  cpp_reset_heuristics()
  y <- sin(1:2e4)
  calls <- gpu_profile(with_gpu(median(y)))$calls
  expect_identical(calls$where, "R")
  expect_match(calls$why, "too brief|too small")
})

test_that("a large hidden download suggests with_gpu(), once", {
  hints <- in_new_process(function() {
    hint_of <- function(expr) tryCatch(is.null(expr), gpufuse_hint = conditionMessage)
    fresh <- function() sqrt(gpuVector(as.double(1:2e6)))
    x <- fresh()
    list(hint_of(fresh()[]), hint_of(cor.test(x, -x)), hint_of(cor.test(fresh(), -x)))
  })
  expect_identical(hints[c(1, 3)], list(FALSE, FALSE))
  expect_match(hints[[2]], "`cor.test.default(x, -x)` has downloaded", fixed = TRUE)
})

test_that("a loop's reason is given for the user's loop, and not for one inside a package", {
  withr::local_options(gpufuse.min_length = NULL)
  calls <- gpu_profile(with_gpu({
    groups <- cut(1:9, 0:12)
    words <- sapply(1:20, format)
    out <- numeric(20)
    for (i in 1:20) out[i] <- i
    for (k in 1:3) for (j in 2:20) out[j] <- out[j - 1]
  }))$calls
  why <- function(start) calls$why[startsWith(calls$call, start)]
  expect_match(why("cut("), "^$|too little data")
  expect_match(why("sapply("), "no compiled form")
  expect_match(why("for (i "), "too brief")
  expect_match(why("for (j "), "another has assigned to `out`")
})
