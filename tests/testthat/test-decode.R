skip_if_not_installed("bit64")
wide <- bit64::as.integer64

test_that("constructors take the numbers that a class prints", {
  for (h in list(c(1, -2, NA), c(0, 0, 0))) {
    expect_identical(gpuVector(stats::setNames(wide(h), 1:3))[], stats::setNames(h, 1:3))
    expect_identical(gpuMatrix(data.frame(a = wide(h), b = 1:3))[], cbind(a = h, b = 1:3))
  }
  expect_identical(gpuMatrix(`dim<-`(wide(1:4), c(2, 2)))[], matrix(c(1, 2, 3, 4), 2))
  expect_identical(gpuMatrix(0, wide(2), wide(3))[], matrix(0, 2, 3))
  flags <- rep(c(TRUE, FALSE, FALSE), 30)
  for (packed in list(bit::as.bit(flags), bit::as.bitwhich(flags))) {
    expect_identical(gpuVector(packed)[], flags)
  }
  expect_identical(gpuMatrix(list2DF(list(a = bit::as.bit(flags))))[], cbind(a = flags))
  expect_identical(gpuVector(bit::ri(2, 3, 4))[], c(FALSE, TRUE, TRUE, FALSE))
})

test_that("any class with a conversion of its own is converted, and a date is refused", {
  registerS3method("as.double", "hundredths", function(x, ...) unclass(x) / 100, baseenv())
  cents <- structure(c(150L, 25L), class = "hundredths")
  expect_identical(gpuVector(cents)[], c(1.5, 0.25))
  expect_equal(gpu_dnorm(cents), dnorm(c(1.5, 0.25)))
  for (x in list(Sys.Date(), as.difftime(1, units = "days"))) {
    expect_error(gpuVector(x), class(x), class = "gpufuse_error_type")
  }
})

test_that("an integer64 vector is read rightly before bit64 is loaded", {
  file <- withr::local_tempfile()
  saveRDS(wide(c(1, NA)), file)
  expect_identical(in_new_process(function(file) gpuVector(readRDS(file))[], file), c(1, NA))
})

test_that("every entry gives for integer64 what it gives for doubles", {
  corners <- function(w) data.frame(x1 = w(0), y1 = w(0), x2 = w(4), y2 = w(0))
  fitness <- function(v, to) -sum((v - to)^2)
  search <- function(...) gpu_de(fitness, ..., maxiter = 3, seed = 1)@summary
  x <- gpuVector(c(a = 5, b = 6, c = 7))
  M <- gpuMatrix(1:6, 2)
  calls <- alist(
    gpu_dnorm(w(1:2)), gpu_pgamma(1:2, w(2), scale = w(3)), dnorm(x, w(5)), gpu_dt(w(0), 2, w(0)),
    gpu_rnorm(w(3), w(10), w(2)), gpu_rgamma(3, w(2), w(4)), gpu_rt(3, w(5), w(1)),
    gpu_sample(w(3), w(2), prob = w(1:3)),
    x[w(2:3)], x[w(-1)], x[[w(2)]], M[w(2), w(c(3, 1))], `[<-`(x, w(2), value = w(9)),
    `[[<-`(x, w(2), value = w(9)), replace(M, 1:2, w(8:9)),
    gpu_map(function(a, b, k) a / b + k, w(1:3), x, MoreArgs = list(k = w(2))),
    gpu_evaluator(function(v, d) sum(v * d$a), d = data.frame(a = w(1:2)))(diag(2) / 2),
    distance(data.frame(a = w(1:2)), cbind(5)), gpu_convolve(diag(2), w(1:3)),
    gpu_nearest_segment(data.frame(x = w(1:2), y = w(3:4)), corners(w), w(9)),
    search(data.frame(w(0), w(1)), w(c(5, 5)), to = w(2:3), maxFitness = w(-1))
  )
  if (has_device) {
    add <- gpu_kernel("__kernel void add(__global int* x, int k) { x[get_global_id(0)] += k; }")
    calls <- c(calls, quote(add(w(1:2), w(3), .global = w(2))))
  }
  for (least in c(0, 100)) {
    withr::local_options(gpufuse.min_length = least, gpufuse.fallback = "allow")
    for (call in calls) {
      with_class <- function(w) withr::with_seed(1, to_host(eval(call, list(w = w))))
      expect_identical(with_class(wide), with_class(as.double), label = deparse(call)[1])
    }
  }
})

test_that("a bit vector is a mask, and factors and dates are subscripts as in base R", {
  mask <- rep(c(TRUE, FALSE), 40)
  x <- gpuVector(1:80)
  expect_identical(x[bit::as.bit(mask)][], which(mask))
  x[bit::as.bit(mask)] <- 0L
  expect_identical(x[], replace(1:80, mask, 0L))
  expect_like_base(x[factor(c(30, 10, 30))], x = c(5, 6, 7))
  expect_like_base(x[.Date(c(3, 1, 3))], x = c(5, 6, 7))
})
