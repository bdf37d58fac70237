test_that("a compiled search stays on the device and fills GA's slots", {
  skip_without_device()
  gpu_stats(reset = TRUE)
  result <- real_ga(popSize = 3000, maxiter = 40, names = c("a", "b", "c"))
  expect_gt(gpu_stats()$launches, 0)
  expect_lt(gpu_stats()$bytes_downloaded, 3000)
  expect_identical(result@evaluation, "compiled")
  expect_equal(result@solution, cbind(a = 1, b = 1, c = 1), tolerance = 1e-4)
  expect_true(is_gpu(result@population) && is_gpu(result@fitness))
  expect_false(is.unsorted(result@summary[, "max"]))
  expect_consistent(result, sphere)
  expect_true(methods::validObject(result))
})

test_that("the seed decides the result, and leaves R's own stream alone", {
  withr::local_seed(5)
  before <- .Random.seed
  expect_identical(real_ga()@summary, real_ga()@summary)
  expect_identical(.Random.seed, before)
  expect_false(identical(real_ga()@summary, real_ga(seed = 2)@summary))
  expect_identical(withr::with_seed(1, real_ga(seed = NULL))@summary, real_ga()@summary)
})

test_that("compiled, vectorized and host evaluation make the same search", {
  allow_host_route()
  compiled <- real_ga(function(x, to) -sum(abs(x - to)), to = 0.5, maxiter = 8)
  vectorized <- real_ga(
    function(X, to) -rowSums(abs(X - to)), to = 0.5, maxiter = 8, vectorized = TRUE
  )
  in_r <- function(x, to) -sum(abs(eval(quote(x)) - to))
  expect_message(host <- real_ga(in_r, to = 0.5, maxiter = 8), class = "gpufuse_not_compiled")
  expect_identical(c(vectorized@evaluation, host@evaluation), c("vectorized", "host"))
  expect_equal(vectorized@population[], compiled@population[])
  expect_equal(host@summary, compiled@summary)
})

test_that("run and maxFitness stop each run on its own", {
  result <- real_ga(maxiter = 500, maxFitness = -1e-3, runs = 6)
  expect_true(all(result@runs$fitnessValue >= -1e-3 & result@runs$iter < 500))
  expect_gt(length(unique(result@runs$iter)), 1)
  expect_lt(result@summary[result@iter - 1, "max"], -1e-3)
  expect_identical(result@fitnessValue, max(result@runs$fitnessValue))
  expect_equal(apply(result@runs$solution, 1, sphere), result@runs$fitnessValue)
  expect_consistent(result, sphere)
  expect_identical(real_ga(suggestions = c(1, 1, 1), run = 7)@iter, 7L)
})

test_that("statistics are exact for large populations and across batches", {
  expect_consistent(real_ga(popSize = 20001, maxiter = 3, runs = 2), sphere)
  expect_consistent(real_ga(popSize = 7, maxiter = 300, elitism = 0), sphere)
})

test_that("elites survive unchanged", {
  best <- list()
  keep <- function(so_far) best[[so_far@iter]] <<- sort(so_far@fitness[], decreasing = TRUE)[1:5]
  real_ga(elitism = 5, pmutation = 1, maxiter = 6, monitor = keep)
  expect_length(best, 6)
  expect_true(all(diff(do.call(rbind, best)) >= 0))
})

test_that("migrants go round the ring, and only then", {
  has_optimum <- function(maxiter) {
    result <- real_ga(
      popSize = 60, islands = 3, migrationInterval = 4, suggestions = c(1, 1, 1), maxiter = maxiter
    )
    expect_consistent(result, sphere)
    colSums(matrix(result@fitness[] == 0, 20)) > 0
  }
  expect_identical(has_optimum(4), c(TRUE, FALSE, FALSE))
  expect_identical(has_optimum(5), c(TRUE, TRUE, FALSE))
  expect_identical(has_optimum(9), c(TRUE, TRUE, TRUE))
})

test_that("a missing fitness ranks last, and all missing is an error", {
  partly <- function(x, edge) if (x[1] > edge) NA else -sum((x - 1)^2)
  result <- real_ga(partly, edge = 0, popSize = 200)
  expect_equal(unname(result@solution[1, ]), c(0, 1, 1), tolerance = 1e-2)
  expect_consistent(result, partly, edge = 0)
  expect_error(real_ga(partly, edge = -9), "NA or NaN for every", class = "gpufuse_error_fitness")
})

test_that("a fitness that needs scratch memory, or a whole work-group, gives R's values", {
  growing <- function(x) {
    steps <- numeric(round(abs(x[1]) * 300) + 1)
    for (i in seq_along(steps)) steps[i] <- x[2] / i
    -abs(sum(steps) - 3)
  }
  expect_consistent(real_ga(growing, maxiter = 5), growing)

  y <- sin(1:3000)
  squares <- function(p) -sum((y - p[1] - p[2] * y^2)^2) - p[3]^2
  local_gpu()
  expect_consistent(real_ga(squares, maxiter = 5), squares)
})

test_that("optim polishes the best of each run", {
  result <- real_ga(maxiter = 3, optim = TRUE, runs = 2)
  expect_gt(min(result@runs$fitnessValue), -1e-10)
  expect_identical(max(result@fitness), result@fitnessValue)
})

test_that("an interrupt returns the best so far", {
  stop_at_three <- function(so_far) {
    if (so_far@iter == 3) signalCondition(structure(list(), class = c("interrupt", "condition")))
  }
  expect_warning(result <- real_ga(monitor = stop_at_three), "interrupted")
  expect_identical(result@summary, real_ga(maxiter = 3)@summary)
})

test_that("results print, summarise, plot and survive saving", {
  expect_output(result <- real_ga(maxiter = 2, runs = 3, monitor = TRUE), "iter = 2 \\| mean")
  expect_output(methods::show(result), "2 generations of 50, the best of 3 runs")
  expect_output(print(summary(result)), "Evaluation +compiled.*Solution")
  withr::local_pdf(NULL)
  expect_identical(plot(result), data.frame(iter = 1:2, result@summary))
  file <- withr::local_tempfile()
  saveRDS(result, file)
  shown <- in_new_process(function(file) utils::capture.output(readRDS(file)), file)
  expect_identical(shown, capture.output(result))
})

test_that("a faulty fitness gets a clear error", {
  allow_host_route()
  fails <- function(pattern, ...) {
    expect_error(suppressMessages(real_ga(...)), pattern, class = "gpufuse_error_fitness")
  }
  fails("one number, not a double vector of length 3", function(x) x)
  fails("failed: too big.*The genome was", function(x) if (x[1] > 0) stop("too big") else 1)
  fails("subscript out of bounds", function(x) x[[3 + (x[1] > 0)]])
  fails("must return 50 numbers", function(X) 1:3, vectorized = TRUE)
})

test_that("bad arguments are named", {
  refuses <- function(pattern, ...) {
    expect_error(gpu_ga(fitness = sphere, ...), pattern, class = "gpufuse_error")
  }
  refuses("`lower` exceeds `upper` at gene 2", type = "real", lower = c(0, 2), upper = c(1, 1))
  refuses("`upper` must be finite", type = "real-valued", lower = 0, upper = Inf)
  refuses("`nBits`", type = "binary")
  refuses("`type` must be one of", type = "tree")
  refuses("`crossover` must be one of", nBits = 3, crossover = "pmx")
  refuses("multiple of `islands`", nBits = 3, islands = 3)
  refuses("`pmutation`", nBits = 3, pmutation = 2)
  refuses("not a permutation", type = "permutation", lower = 1, upper = 3, suggestions = c(1, 1, 2))
  refuses("32767 values", type = "permutation", lower = 1, upper = 1e5)
})

test_that("with no device the host makes the same search", {
  expect_same_on_host(function() real_ga(maxiter = 20, popSize = 60, islands = 2, elitism = 2))
  result <- without_device(gpu_ga("binary", sum, nBits = 20, seed = 1))
  expect_identical(result@fitnessValue, 20)
  expect_true(is_gpu(result@population) && is_gpu(result@fitness))
})

test_that("a large search begins with the runs that a small one makes", {
  skip_without_device()
  # 70,000 individuals in all, which a GPU breeds by way of local memory.
  for (genes in 3:4) {
    search <- function(runs) {
      gpu_ga("real-valued", function(x) -sum(x^2),
        lower = rep(-1, genes), upper = rep(1, genes), popSize = 700, maxiter = 5, runs = runs,
        seed = 1
      )@runs$solution[1:2, ]
    }
    expect_identical(search(100), search(2))
  }
})
