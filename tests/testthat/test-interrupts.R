skip_on_os("windows")
skip_without_device()

test_that("an interrupt ends work that would take hours, and little of it stays queued", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0)
    x <- gpuVector(seq_len(4e6) / 4e6)
    wide <- matrix(x, 4000)
    spin <- function(v) {
      for (i in 1:200000) v <- sin(v) + 1
      v
    }
    calls <- alist(
      reduction = sum(cos(outer(x, x))),
      margin = rowSums(cos(outer(x, x))),
      callback = unclass(qbeta(rep(x, 10), 2, 3))[1],
      dist = dist(wide, "minkowski", p = 1.5),
      compiled = gpu_map(spin, x),
      search = gpu_ga("real-valued", spin, lower = 0, upper = 1, popSize = 1e6, maxiter = 1e6),
      queue = repeat gpu_eval(cos(x))
    )
    lapply(calls, function(call) {
      system(paste("(sleep 0.7; kill -INT", Sys.getpid(), ")"), wait = FALSE)
      outcome <- tryCatch(repeat eval(call), interrupt = function(condition) "interrupted")
      list(outcome, sum(x > 0.5))
    })
  })
  expect_identical(unique(unname(got)), list(list("interrupted", 2000000L)))
})

test_that("a time limit is an error, after which the lazy array is still right", {
  got <- in_new_process(function() {
    options(gpufuse.min_length = 0)
    lazy <- NULL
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

test_that("work that is cut into slices gives base R's results", {
  cpp_set_brief_work(1e4)
  withr::defer(cpp_set_brief_work(0))
  set.seed(1)
  x <- runif(7e5)
  m <- matrix(runif(600 * 530), 600)
  expect_like_base(x * 2 + 1, x = x)
  expect_like_base(sum(x * x), x = x, tolerance = 1e-14)
  expect_like_base(rowSums(m), m = m, tolerance = 1e-14)
  expect_like_base(sort(x), x = x, downloads = Inf)
  expect_like_base(as.vector(dist(m)), m = m[, 1:9], downloads = Inf)
  expect_like_base(gpu_map(function(v) v * v + 1, x), x = x)
  expect_like_base(crossprod(m), m = m, tolerance = 1e-13)
  if (gpu_device()$type == "gpu") {
    m <- matrix(runif(1100^2), 1100) + diag(1100) * 50
    expect_like_base(
      list(m %*% m, crossprod(m), tcrossprod(m), solve(m, t(m))),
      m = m, tolerance = 1e-11, scaled = TRUE, downloads = Inf
    )
  }
})
