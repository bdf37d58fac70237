skip_if_not_installed("boot")

d <- data.frame(x = sin(1:40), y = cos(1:40 * 3) + sin(1:40), g = rep(1:2, 20))
correlation <- function(d, i, k = 1) c(r = k * cor(d$x[i], d$y[i]), m = mean(d$x[i]))

# Expects boot()'s own result, and its own seed afterwards.
expect_same_boot <- function(code, compiles = TRUE) {
  skip_without_device()
  run <- eval(call("function", NULL, bquote(list(.(substitute(code)), runif(1)))), parent.frame())
  expect_identical(has_compiled_loop(got <- seeded(with_gpu(run()))), compiles)
  expect_equal(got, seeded(run()))
  invisible(got[[1]])
}

test_that("boot() gives its own result, from which the indices can be drawn again", {
  b <- expect_same_boot(boot::boot(d, correlation, R = 300, k = 2))
  indices <- boot::boot.array(b, indices = TRUE)
  expect_equal(b$t[300, ], unname(correlation(d, indices[300, ], 2)))
  expect_equal(with_gpu(boot::boot.ci(b, type = "bca")), boot::boot.ci(b, type = "bca"))
})

test_that("other kinds of resampling give boot()'s result too", {
  expect_same_boot(boot::boot(d, correlation, 20, strata = d$g))
  expect_same_boot(boot::boot(d, correlation, 20, sim = "permutation"))
  expect_same_boot(boot::boot(d, correlation, 20, sim = "balanced"))
  expect_same_boot(boot::boot(d, correlation, 20, weights = 1:40))
  weighted <- function(x, w) sum(x * w) / sum(w)
  expect_same_boot(boot::boot(d$x, weighted, 20, stype = "w"))
  expect_same_boot(boot::boot(d$x, weighted, 20, stype = "f"))
  expect_same_boot(boot::boot(d, correlation, 20, simple = TRUE), compiles = FALSE)
  withr::defer(RNGkind("default"))
  RNGkind("Wichmann-Hill")
  expect_same_boot(boot::boot(d, correlation, 300))
})

test_that("a statistic that does not compile, or fails, behaves as in boot()", {
  withr::local_options(gpufuse.min_length = NULL)
  noisy <- function(d, i) nchar(format(d$x[i[1]])) + runif(1)
  expect_same_boot(boot::boot(d, noisy, 300), compiles = FALSE)
  failing <- function(d, i) if (i[1] == 7) stop("seven") else 1
  expect_loop_like_r(boot::boot(d, failing, 300), d = d, failing = failing, compiles = FALSE)
  expect_loop_like_r(boot::boot(d, mean, 9, stype = "z"), d = d, compiles = FALSE)
})

test_that("a parametric bootstrap draws from the streams", {
  skip_without_device()
  draw <- function(x, mle) rexp(length(x), mle)
  run <- function() boot::boot(d$x, median, 30, sim = "parametric", ran.gen = draw, mle = 2)
  expect_true(has_compiled_loop(got <- seeded(with_gpu(run()))))
  expect_equal(got$t[, 1], seeded(gpu_replicate(30, median(draw(d$x, 2)))))
  want <- seeded(run())
  want$t <- got$t
  expect_equal(got, want)
})

test_that("long draws in the boot package stay R's own", {
  withr::local_options(gpufuse.min_length = NULL)
  x <- sin(1:4000)
  b <- expect_same_boot(boot::boot(x, function(x, i) x[i[1]], 30), compiles = FALSE)
  expect_identical(with_gpu(boot::boot.array(b)), boot::boot.array(b))
  series <- function() boot::tsboot(x, function(x) x[1], 60, l = 2, sim = "fixed")$t
  expect_identical(seeded(with_gpu(series())), seeded(series()))
})

test_that("the quick indices are sample.int()'s", {
  for (n in c(1, 2, 3, 2^15, 2^15 + 1, 2^16, 70001)) {
    withr::local_seed(n)
    runif(n %% 5)
    drawn <- cpp_resamples(.Random.seed, n, 3)
    expect_identical(as.vector(drawn[[1]]), sample.int(n, 3 * n, TRUE))
    expect_identical(drawn[[2]], .Random.seed)
  }
})
