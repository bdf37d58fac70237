skip_if_not_installed("MASS")
cases <- load_workloads()

# The larger scale moves work to the device by default, but compiles many of the kernels again.
scales <- c(1, if (is_thorough()) 20)

# R dispatches these on their first argument alone.
excused <- function(name, arguments) {
  is.element(name, c("c", "[", "[<-", getGroupMembers("Summary"))) && !is_gpu(arguments[[1]])
}

expect_like_base_program <- function(workload, scale, run = workload$run) {
  inputs <- withr::with_preserve_seed(workload$data(scale))
  wanted <- observe(do.call(workload$run, inputs))
  seen <- observe(to_host(do.call(run, device_inputs(workload, inputs))))
  expect_same_warnings(seen, wanted)
  want <- wanted$value
  got <- seen$value
  errors <- vapply(names(want), function(part) cases$workload_error(got[part], want[part]), 0)
  wrong <- errors[!errors <= workload$tolerance]
  expect(length(wrong) == 0, toString(sprintf("`%s` is off by %.2g", names(wrong), wrong)))
}

for (name in names(cases$workloads)) {
  workload <- cases$workloads[[name]]

  for (scale in scales) {
    test_that(sprintf("%s at scale %d matches base R with default options", name, scale), {
      withr::local_options(gpufuse.min_length = NULL, gpufuse.fallback = NULL)
      expect_like_base_program(workload, scale)
    })

    test_that(sprintf("%s at scale %d matches base R and stays on the device", name, scale), {
      skip_without_device()
      # A CPU device would leave this one's large eigen() to R's LAPACK.
      if (name == "classical_mds") local_gpu()
      allow_host_route()
      faults <- character()
      report <- function(fault) faults[fault] <<- fault
      run <- watch_calls(workload$run, watched_functions(), excused, report)
      launches <- count("launches", expect_like_base_program(workload, scale, run))
      expect_gt(launches, 0)
      expect(length(faults) == 0, paste(faults, collapse = "\n"))
    })
  }
}

test_that("no program at scale 1 starts a driver with default options", {
  errors <- in_new_process(cases, env = c(GPUFUSE_DEVICE = "no such device"), f = function(cases) {
    vapply(cases$workloads, function(workload) {
      inputs <- workload$data(1)
      wrap <- function(x) if (is.matrix(x)) gpuMatrix(x) else gpuVector(x)
      inputs[workload$device] <- lapply(inputs[workload$device], wrap)
      tryCatch(toString(do.call(workload$run, inputs)[0]), error = conditionMessage)
    }, "")
  })
  expect_identical(errors[nzchar(errors)], errors[0])
})

test_that("the watcher sees each way of leaving the device", {
  skip_without_device()
  allow_host_route()
  run <- function(x) {
    y <- rev(x)
    y[1] <- sum(x)
    list(apply(t(y), 1, toString), y[])
  }
  faults <- character()
  watched <- c("sum", "rev", "apply", "[", "[<-")
  run <- watch_calls(run, watched, function(...) FALSE, function(fault) faults <<- c(faults, fault))
  run(gpuVector(sin(1:100)))
  expect_identical(
    faults, c("`apply(t(y), 1, toString)` takes the host route", "`y[]` downloads an array")
  )
})
