samples <- withr::with_seed(1, matrix(stats::rnorm(3 * 12), 3))

test_that("singular values and principal components match R's, up to signs", {
  named <- function(x) matrix(x, 4, dimnames = list(NULL, c("a", "b", "c")))
  expect_compiled_whole(
    samples,
    lapply(svd(matrix(x, 3)), abs),
    with(prcomp(named(x), scale. = TRUE), list(sdev, abs(rotation), abs(x), center, scale)),
    cov2cor(cov(named(x))), diag(cov(named(x))), diag(c(u = x[1], v = 2)),
    matrix(x[1:4], 2) %x% t(1:3), toeplitz(x[1:3])
  )
})

test_that("eigenvalues of a general matrix match R's, real or complex", {
  expect_compiled_whole(samples, tolerance = 1e-7, {
    found <- eigen(matrix(x[1:9], 3))
    list(Re(found$values), Im(found$values), Mod(found$vectors))
  })
})

test_that("Fourier transforms of any length match R's", {
  parts <- function(z) cbind(Re(z), Im(z))
  expect_compiled_whole(
    samples,
    parts(fft(x)), Mod(fft(x[1:7]))[2:3],
    parts(sum(fft(fft(x) * Conj(fft(x)) / 2, inverse = TRUE))),
    Arg(x)
  )
})

test_that("autoregressions and densities match R's", {
  expect_compiled_whole(samples,
    pacf(x, 3, plot = FALSE)$acf,
    with(ar(cumsum(x), order.max = 3), list(order, ar, var.pred, x.mean)),
    test_fields(Box.test(x, 4, "Ljung", fitdf = 1)),
    as.vector(arima.sim(list(ar = 0.5, ma = 0.3), 6, innov = x, n.start = 6, start.innov = rev(x))),
    with(hist(round(x), -3:3, plot = FALSE), list(counts, density, mids)),
    with(density(x, n = 5), list(x, y, bw)),
    tolerance = 1e-8
  )
})
