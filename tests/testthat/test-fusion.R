test_that("an expression is one launch, and allocates only its result", {
  skip_without_device()
  x <- gpuVector(as.double(1:131072))
  gpu_trim()
  gpu_stats(reset = TRUE)
  before <- gpu_memory()$used
  y <- sqrt(x * 2 + 1) - (x > 3)
  expect_identical(gpu_stats()$launches, 0)
  gpu_eval(y)
  expect_identical(gpu_stats()$launches, 1)
  expect_identical(gpu_memory()$peak - before, 8 * length(x))
  expect_identical(count("launches", gpu_eval(y)), 0)
})

test_that("new scalars and sizes need no new kernel", {
  skip_without_device()
  gpu_eval(gpuVector(c(1, 2, 3)) * 2 - 7)
  expect_identical(count("compiles", gpu_eval(gpuVector(runif(5000)) * 0.3 - 1L)), 0)
})

test_that("wiring tells kernels apart", {
  expect_like_base(list((x - y) * x, (x - y) * y, (x - x) * y), x = c(1, 2), y = c(5, 9))
})

test_that("a long loop compiles a bounded number of kernels", {
  compiled <- count("compiles", expect_like_base(
    {
      for (i in 1:3000) a <- a * 0.999 + 1
      a
    },
    a = c(1, 2, 3)
  ))
  expect_lte(compiled, 4)
})

test_that("shared subexpressions do not multiply", {
  expect_like_base(
    {
      for (i in 1:60) a <- a + a
      a
    },
    a = c(1, 2, 3)
  )
})

test_that("an expression with more arguments than a kernel takes is split", {
  withr::local_seed(1)
  parts <- replicate(45, matrix(runif(6), 2), simplify = FALSE)
  total <- function(parts) Reduce(`+`, lapply(parts, t))
  expect_same(total(lapply(parts, gpuMatrix))[], total(parts))
})

test_that("costly work that a second kernel reaches is stored, and cheap work is not", {
  skip_without_device()
  x <- gpuVector(c(1, 2, 3))
  costly <- exp(x)
  cheap <- x + 1
  for (i in 1:2) c(sum(costly), sum(cheap))
  expect_identical(c(cpp_location(costly), cpp_location(cheap)), c("device", "lazy"))
})

test_that("gpu_explain shows the plan and the source without running anything", {
  skip_without_device()
  y <- exp(gpuVector(c(1, 2))) + 1
  expect_identical(count("launches", explanation <- gpu_explain(y)), 0)
  expect_match(explanation$plan[2], "`exp`(#1)  double[2]", fixed = TRUE)
  expect_output(print(explanation), "= gf_exp(", fixed = TRUE)
  expect_output(print(gpu_explain(gpu_eval(y))), "Nothing is pending")
  expect_error(gpu_explain(1), "device array", class = "gpufuse_error_type")
})

test_that("random chains of index maps read the right elements", {
  skip_without_device()
  withr::local_seed(2)
  for (trial in 1:25) {
    host <- as.double(seq_len(720))
    x <- gpuVector(host)
    for (step in seq_len(sample(3, 1))) {
      extents <- sample(c(1:6, 10), sample(3, 1), TRUE)
      strides <- sample(c(-3, -1, 0, 1, 1, 2, 6, 10), length(extents), TRUE)
      at <- Reduce(
        function(a, b) outer(a, b, "+"), Map(function(e, s) 0:(e - 1) * s, extents, strides)
      )
      room <- length(host) - diff(range(at))
      if (room < 1) next
      offset <- sample(room, 1) - 1 - min(at)
      host <- host[1 + offset + as.vector(at)]
      x <- cpp_view(x, offset, extents, strides)
    }
    expect_identical(x[], host)
  }
})

test_that("random expressions equal base R's bit for bit", {
  withr::local_seed(3)
  grow <- function(depth) {
    if (depth == 0) {
      return(sample(list(quote(x), quote(i), quote(b), quote(t(m)), 2.5, 3L), 1)[[1]])
    }
    call(sample(c("+", "-", "*", "/", ">", "&"), 1), grow(depth - 1), grow(sample(depth, 1) - 1))
  }
  for (trial in 1:12) {
    inputs <- list(
      x = sample(c(rnorm(59), NA)), i = sample(c(-5:5, NA)), b = c(TRUE, FALSE, NA),
      m = matrix(rnorm(60), 5)
    )
    do.call(expect_like_base, c(list(call("+", quote(x), grow(4)), nan = FALSE), inputs))
  }
})
