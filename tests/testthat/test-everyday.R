withr::local_pdf(NULL)

# These read no value of a device array.
needing_no_device <- c(
  "is.vector(x)",
  'is.vector(x, "numeric")',
  'is.vector(n, "double")',
  "is.vector(M)",
  "c(is.numeric(x), is.double(x), is.integer(n), is.logical(b), is.atomic(x), is.list(x))",
  "c(is.matrix(M), is.array(A), is.matrix(x), is.numeric(b))",
  "c(mode(x), typeof(n), storage.mode(M))",
  "c(NROW(x), NCOL(x), nrow(M), length(A), lengths(x))",
  "isSymmetric(M)",
  'inherits(M, "matrix")',
  'is(x, "numeric")',
  "seq(n)",
  "nlevels(x)",
  "predict(lm(h ~ poly(h^2, 2)), data.frame(h = 1:3))"
)

# Expects the same from each call as on host data. `fault` gets the change in gpu_stats() during a
# call, and says what is wrong with it, if anything.
expect_everyday_calls <- function(calls, min_length, fault) {
  withr::local_options(gpufuse.min_length = min_length, gpufuse.fallback = "allow")
  for (text in calls) {
    before <- gpu_stats()
    problems <- everyday_difference(text)
    problems <- c(problems, fault(Map(`-`, gpu_stats(), before)))
    expect(length(problems) == 0, paste0("`", text, "`: ", toString(problems)))
  }
}

calls <- everyday_calls("everyday-calls.txt")
readers <- everyday_calls("everyday-readers.txt")
unless_idle <- function(change) if (change$launches + change$bytes_downloaded > 0) "used the device"

test_that("everyday calls give the same on small arrays as on host data", {
  expect_everyday_calls(c(calls, readers, needing_no_device), 1e4, unless_idle)
})

test_that("each everyday call runs on the device, and gives the same as on host data", {
  skip_without_device()
  skip_on_cran()
  expect_everyday_calls(calls, 0, function(change) {
    c(if (change$launches == 0) "launched no kernel", if (change$host_fallbacks > 0) "fell back")
  })
})

test_that("other code reads the device's values, and gives the same as on host data", {
  skip_without_device()
  skip_on_cran()
  expect_everyday_calls(readers, 0, function(change) {
    if (change$launches + change$bytes_downloaded == 0) "read nothing from the device"
  })
})

test_that("types and shapes need neither a kernel nor a download", {
  expect_everyday_calls(needing_no_device, 0, unless_idle)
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

# Tests see the package's namespace, where R finds a method even if users' code would not.
test_that("every method is registered for the class in its name", {
  methods <- grep("[.](gpu[A-Z]|gpufuse_)\\w+$", ls(asNamespace("gpufuse")), value = TRUE)
  registered <- getNamespaceInfo("gpufuse", "S3methods")
  known <- c(paste(registered[, 1], registered[, 2], sep = "."), getNamespaceExports("gpufuse"))
  expect_identical(setdiff(methods, known), character())
})

test_that("on small arrays, a user's function sees its arguments' expressions", {
  withr::local_options(gpufuse.min_length = 1e4)
  M <- matrix(c(1, 5, 2, 7), 2)
  above <- function(row, test) eval(substitute(test), list(row = row))
  expect_identical(apply(gpuMatrix(M), 1, above, row > 1)[], apply(M, 1, above, row > 1))
  width <- function(x, y, label) x + y + nchar(deparse(substitute(label)))
  expect_identical(outer(gpuVector(1:2), 1:2, width, abc)[], outer(1:2, 1:2, width, abc))
})

test_that("an empty matrix keeps the type of its data", {
  empty <- suppressWarnings(matrix(gpuVector(1:2, type = "float"), 0, 0))
  expect_identical(gpu_type(empty), "float")
})
