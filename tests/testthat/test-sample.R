expect_frequencies <- function(drawn, prob) {
  observed <- base::tabulate(drawn, length(prob))
  expect_identical(sum(observed[prob > 0]), length(drawn))
  expect_gt(
    stats::chisq.test(observed[prob > 0], p = prob[prob > 0], rescale.p = TRUE)$p.value, 1e-4
  )
}

test_that("a sample without replacement is a permutation, the same as the host's", {
  for (n in c(1, 2, 255, 256, 257, 100003)) {
    launched <- count("launches", drawn <- seeded(gpu_sample(n))[])
    expect_identical(launched > 0, has_device)
    expect_identical(sort(drawn), seq_len(n))
    expect_identical(on_host(seeded(gpu_sample(n))), drawn)
  }
  expect_lt(abs(stats::cor(drawn, seq_len(n))), 0.015)
  expect_lt(abs(stats::cor(drawn[-1], drawn[-n])), 0.015)
})

test_that("every order of a small population is equally likely", {
  withr::local_seed(2)
  orders <- replicate(6000, cpp_sample_on_host(4, 4, FALSE, draw_seed()))
  expect_frequencies(as.integer(factor(4^(0:3) %*% orders)), rep(1, 24))
})

test_that("a sample with replacement is even", {
  drawn <- seeded(gpu_sample(37, 1e5, replace = TRUE))[]
  expect_frequencies(drawn, rep(1, 37))
  expect_identical(on_host(seeded(gpu_sample(37, 100, replace = TRUE))), drawn[1:100])
})

test_that("a huge population costs only the sample", {
  for (replace in c(FALSE, TRUE)) {
    drawn <- seeded(gpu_sample(4e15, 1e4, replace))[]
    expect_identical(anyDuplicated(drawn), 0L)
    expect_frequencies(ceiling(drawn / 4e14), rep(1, 10))
    expect_frequencies(drawn %% 16 + 1, rep(1, 16))
  }
})

test_that("weights set the chances, with and without replacement", {
  withr::local_seed(3)
  prob <- c(0, 5, 1, 0, 2, 0)
  expect_frequencies(gpu_sample(6, 1e5, TRUE, prob * 3e307)[], prob)
  expect_setequal(gpu_sample(6, 3, prob = gpuVector(prob))[], c(2L, 3L, 5L))
  # So few are drawn that the chances of the three kinds hardly change.
  drawn <- gpu_sample(3e5, 3000, prob = rep(c(1, 2, 5), 1e5))[]
  expect_identical(anyDuplicated(drawn), 0L)
  expect_frequencies((drawn - 1) %% 3 + 1, c(1, 2, 5))
  expect_identical(
    seeded(gpu_sample(6, 50, TRUE, prob))[], on_host(seeded(gpu_sample(6, 50, TRUE, prob)))
  )
})

test_that("a weighted sample of a device array stays on the device", {
  skip_without_device()
  x <- gpuVector(as.double(1:5000))
  for (replace in c(FALSE, TRUE)) {
    expect_lt(count("bytes_downloaded", drawn <- gpu_eval(gpu_sample(x, 1000, replace, x))), 1024)
    expect_true(is_gpu(drawn))
    expect_gt(mean(drawn), 3000)
  }
})

test_that("the elements of any vector can be drawn", {
  where <- seeded(gpu_sample(4))[]
  x <- c(a = 1.5, b = NA, c = 3, d = 4)
  expect_identical(seeded(gpu_sample(x))[], x[where])
  expect_identical(seeded(gpu_sample(gpuVector(x)))[], x[where])
  expect_identical(seeded(gpu_sample(x, 1))[], x[where[1]])
  expect_identical(seeded(gpu_sample(letters[1:4])), letters[where])
  expect_identical(seeded(gpu_sample(factor(1:4))), factor(1:4)[where])
  expect_identical(gpu_sample(0.5)[], 0.5)
  expect_identical(gpu_sample(numeric())[], numeric())
  expect_identical(gpu_sample(5, 0)[], integer())
})

test_that("impossible samples are refused", {
  expect_error(gpu_sample(3, 4), "sample of 4 from a population of 3", class = "gpufuse_error_size")
  expect_error(gpu_sample(numeric(), 1, TRUE), "population of 0", class = "gpufuse_error_size")
  expect_error(gpu_sample(3, -1), "`size` must be", class = "gpufuse_error_size")
  expect_error(gpu_sample(3, prob = 1:2), "2 weights for 3", class = "gpufuse_error_shape")
  expect_error(gpu_sample(3, prob = c(1, NA, 1)), "no NA", class = "gpufuse_error")
  expect_error(gpu_sample(3, prob = c(1, -1, 1)), "not negative", class = "gpufuse_error")
  expect_error(gpu_sample(3, prob = c(1, 0, 1)), "too few", class = "gpufuse_error")
})
