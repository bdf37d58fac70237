skip_if_not_installed("future")
skip_without_device()

# Two workers on loopback. PoCL shows them two devices.
workers <- withr::with_envvar(c(POCL_DEVICES = "pthread pthread"), parallelly::makeClusterPSOCK(
  2, rscript_libs = .libPaths()
))
pids <- unlist(parallel::clusterCall(workers, Sys.getpid))
withr::defer(tools::pskill(pids))
withr::defer(for (worker in workers) close(worker$con))
invisible(parallel::clusterCall(workers, options, gpufuse.min_length = 0))
previous <- future::plan(future::cluster, workers = workers)
withr::defer(future::plan(previous))
withr::local_options(future.globals.onReference = "error")

# As a user's script defines it. A test's environment would travel with the function.
in_script <- function(expr, ..., frame = parent.frame()) {
  list2env(list(...), globalenv())
  withr::defer(rm(list = ...names(), envir = globalenv()), frame)
  eval(substitute(expr), globalenv())
}

expect_same_search <- function(got, want) {
  slots <- function(result) to_host(attributes(result)[setdiff(result_slots, "call")])
  expect_identical(slots(got), slots(want))
}

test_that("each worker takes its own device", {
  ids <- in_script(function() with(gpufuse::gpu_devices(), id[name == name[active]]), ids = NULL)
  ids <- parallel::clusterCall(workers, ids)[[1]]
  skip_if(length(ids) < 2, "one device")
  own <- gpu_device()$id
  withr::defer(parallel::clusterCall(workers, gpu_use, own))
  parallel::clusterApply(workers, ids[1:2], gpu_use)
  expect_identical(vapply(parallel::clusterCall(workers, gpu_device), `[[`, 0L, "id"), ids[1:2])
})

test_that("arrays, kernels and evaluators cross to a worker, and work on its device", {
  lazy <- gpuMatrix(c(1:5, NA), 2, 3, type = "float", dimnames = list(c("a", "b"), NULL)) * 2
  twice <- gpu_kernel("__kernel void twice(__global int* x) { x[get_global_id(0)] *= 2; }")
  evaluate <- in_script(
    gpu_evaluator(function(p, y) sum(y) * p[1] + shift, y = as.double(1:5000)), shift = 3
  )
  remote <- in_script(lazy = lazy, twice = twice, evaluate = evaluate, future::future({
    evaluate(cbind(1:2))
    gpu_stats(reset = TRUE)
    values <- evaluate(cbind(1:2))
    list(stats = gpu_stats(), values = values, array = lazy + 1, doubled = twice(1:3))
  }))
  remote <- future::value(remote)
  expect_identical(remote$values, sum(1:5000) * 1:2 + 3)
  expect_gt(remote$stats$launches, 0)
  expect_lt(remote$stats$bytes_uploaded, 1000)
  expect_identical(remote$array[], lazy[] + 1)
  expect_identical(gpu_type(remote$array), "float")
  expect_identical(remote$doubled[], c(2L, 4L, 6L))
})

test_that("spread runs are the runs of one process", {
  fitness <- in_script(function(x) -sum(far(x)^2), far = in_script(function(x) x - aim, aim = 1))
  arguments <- list(fitness, runs = 5, maxiter = 30, run = 3, keepBest = TRUE, optim = TRUE)
  want <- do.call(real_ga, arguments)
  expect_gt(length(unique(want@runs$iter)), 1)
  expect_identical(count("launches", got <- do.call(real_ga, c(arguments, parallel = TRUE))), 0)
  expect_same_search(got, want)
  expect_true(is_gpu(got@population))

  search <- function(...) gpu_de(fitness, -(1:3), 1:3, popSize = 16, islands = 2, runs = 3, ...)
  want <- withr::with_seed(1, list(search(maxiter = 12), runif(1)))
  got <- withr::with_seed(1, list(search(maxiter = 12, parallel = TRUE), runif(1)))
  expect_same_search(got[[1]], want[[1]])
  expect_identical(got[[2]], want[[2]])
})

test_that("a worker's error of the fitness is raised", {
  fitness <- in_script(function(X) stop("no ", what), what = "luck")
  expect_error(
    real_ga(fitness, runs = 2, vectorized = TRUE, parallel = TRUE), "no luck",
    class = "gpufuse_error_fitness"
  )
})

test_that("the runs of a worker that is killed are made again", {
  fitness <- in_script(victim = pids[1], turns = new.env(parent = emptyenv()), function(X) {
    turns$count <- sum(turns$count, 1)
    if (turns$count > 2 && Sys.getpid() == victim) tools::pskill(victim, tools::SIGKILL)
    -X[, 1] * X[, 1]
  })
  search <- function(...) real_ga(fitness, runs = 4, maxiter = 5, vectorized = TRUE, ...)
  expect_message(got <- search(parallel = TRUE), "1 of 2 workers")
  want <- search()
  expect_same_search(got, want)
  expect_same_search(suppressMessages(search(parallel = TRUE)), want)
})
