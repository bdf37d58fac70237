skip_on_os("windows")
skip_without_device()

test_that("an interrupt ends work that would take hours, and little of it stays queued", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0)
    spin <- function(v) {
      for (i in 1:2000) v <- sin(v) + 1
      v
    }
    calls <- alist(
      reduction = sum(cos(outer(x, x))),
      margin = rowSums(cos(outer(x, x))),
      callback = unclass(qnorm(rep(x, 10)))[1],
      dist = dist(matrix(x, ncol = 1000), "minkowski", p = 1.5),
      compiled = gpu_map(spin, x),
      search = gpu_ga("real-valued", spin, lower = 0, upper = 1, popSize = length(x), maxiter = 1),
      queue = gpu_eval(cos(x))
    )
    x <- gpuVector(seq_len(4e6) / 4e6)
    lapply(calls, function(call) {
      # Compiles most of the kernels, so that the signal finds them running.
      eval(call, list(x = gpuVector(seq_len(2000) / 2000)))
      system(paste("(sleep 0.5; kill -INT", Sys.getpid(), ")"), wait = FALSE)
      stopped <- function(condition) "interrupted"
      # A search that is interrupted warns, or fails if it has nothing to return.
      outcome <- tryCatch(
        repeat eval(call),
        interrupt = stopped, gpufuse_error_interrupt = stopped, warning = stopped
      )
      list(outcome, sum(x > 0.5))
    })
  })
  expect_identical(unique(unname(got)), list(list("interrupted", 2000000L)))
})

test_that("the end of a calling handler does not resume work that was interrupted", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0)
    x <- gpuVector(seq_len(4e6) / 4e6)
    system(paste("(sleep 1; kill -INT", Sys.getpid(), ")"), wait = FALSE)
    tryCatch(
      withCallingHandlers(sum(cos(outer(x, x))), warning = identity),
      interrupt = function(condition) "interrupted"
    )
  })
  expect_identical(got, "interrupted")
})

test_that("a search that is interrupted between generations equals one that stopped there", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0)
    search <- function(maxiter) {
      set.seed(1)
      result <- gpu_ga(
        "real-valued", function(v) -sum(v^2),
        lower = rep(-1, 5), upper = rep(1, 5), popSize = 5000, maxiter = maxiter
      )
      list(result@iter, result@summary, result@solution, result@population[], result@fitness[])
    }
    search(300)
    system(paste("(sleep 0.5; kill -INT", Sys.getpid(), ")"), wait = FALSE)
    cut <- suppressWarnings(search(1e9))
    list(cut, search(cut[[1]]))
  })
  expect_identical(got[[1]], got[[2]])
})

test_that("a time limit is an error, after which the lazy array is still right", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0)
    # A limit that ends the loading of a package gives another message.
    lazy <- gpu_eval(cos(gpuVector(1:2e6) / 2e6))
    outcome <- tryCatch(error = conditionMessage, {
      setTimeLimit(elapsed = 1)
      repeat gpu_eval(lazy <- cos(gpuVector(1:2e6) / 2e6))
    })
    setTimeLimit()
    list(outcome, all.equal(lazy[], cos(1:2e6 / 2e6)))
  })
  expect_match(got[[1]], "time limit")
  expect_true(got[[2]])
})
