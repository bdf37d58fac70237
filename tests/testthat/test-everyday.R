withr::local_pdf(NULL)

expect_everyday_calls <- function(min_length) {
  withr::local_options(gpufuse.min_length = min_length, gpufuse.fallback = "allow")
  for (text in everyday_calls()) {
    difference <- everyday_difference(text)
    expect(is.null(difference), paste0("`", text, "`: ", difference))
  }
}

test_that("everyday calls give the same on small arrays as on host data", {
  expect_equal(count("launches", expect_everyday_calls(1e4)), 0)
})

test_that("everyday calls give the same on the device as on host data", {
  skip_without_device()
  skip_on_cran()
  expect_gt(count("launches", expect_everyday_calls(0)), 0)
})

test_that("beside Matrix, shapes stay on the device and Matrix's own methods still run", {
  results <- beside_matrix(function() {
    x <- gpuMatrix(1:4 + 0, 2)
    S <- Diagonal(2, 3)
    diag(S) <- 4:5
    shapes <- list(diag(x), `diag<-`(x, 0), drop(x[, 1, drop = FALSE]), head(x, 1), cbind(x, x))
    on_device <- all(vapply(shapes, is_gpu, NA)) && gpu_stats()$bytes_downloaded == 0
    list(on_device, diag(S), drop(S[, 1, drop = FALSE]), all.equal(S, S), diag(2))
  })
  for (result in results) {
    expect_equal(result, list(TRUE, c(4, 5), c(4, 0), TRUE, base::diag(2)))
  }
})

test_that("numbers become times without a warning", {
  for (convert in list(as.POSIXct, as.POSIXlt)) {
    expect_no_warning(got <- convert(gpuVector(1:2), "UTC", origin = "2020-01-01"))
    expect_identical(got, convert(1:2, "UTC", origin = "2020-01-01"))
  }
})
