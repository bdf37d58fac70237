test_that("a client package's generated exports include the header", {
  package <- withr::local_tempdir()
  dir.create(file.path(package, "src"))
  writeLines(c("Package: client", "LinkingTo: Rcpp, gpufuse"), file.path(package, "DESCRIPTION"))
  writeLines("useDynLib(client)", file.path(package, "NAMESPACE"))
  file.copy(test_path("clients", "client.cpp"), file.path(package, "src"))
  Rcpp::compileAttributes(package)
  expect_true("#include <gpufuse.h>" %in% readLines(file.path(package, "src", "RcppExports.cpp")))
})

skip_without_device()
compiler <- tryCatch(
  suppressWarnings(tools::Rcmd(c("config", "CXX"), stdout = TRUE, stderr = FALSE)),
  error = function(error) ""
)
skip_if(!nzchar(Sys.which(sub(" .*", "", compiler[1]))), "no C++ compiler")

client <- new.env()
withr::with_envvar(
  c(R_TESTS = "", MAKEFLAGS = "CXXFLAGS=-O0"),
  Rcpp::sourceCpp(test_path("clients", "client.cpp"), env = client)
)

test_that("a client takes, allocates and launches with no transfer and no further copy", {
  values <- matrix(as.double(1:6000), 20)
  x <- gpu_eval(gpuMatrix(values))
  gc()
  gpu_stats(reset = TRUE)
  before <- gpu_memory()$used
  total <- client$add_repeatedly(x, 10)
  expect_identical(
    gpu_stats()[c("launches", "bytes_uploaded", "bytes_downloaded")],
    list(launches = 10, bytes_uploaded = 0, bytes_downloaded = 0)
  )
  expect_lt(gpu_memory()$peak - before, 1.5 * 8 * length(values))
  expect_s3_class(total, "gpuMatrix")
  expect_identical(total[], 55 * values)
})

test_that("a client takes lazy arrays and host data", {
  expect_identical(client$add_repeatedly(gpuVector(c(1, 2)) + 1, 2)[], c(6, 9))
  expect_identical(client$add_repeatedly(c(1, 2), 2)[], c(3, 6))
  expect_error(client$add_repeatedly("a", 2), "numeric or logical", class = "gpufuse_error_type")
})

test_that("a client's launch changes no other array", {
  x <- gpuVector(c(1, 3))
  expect_identical(to_host(client$add_in_steps(x)), list(c(2, 6), c(4, 12), c(8, 24)))
  expect_identical(x[], c(1, 3))
})

test_that("a client's failures unwind its stack and are classed errors", {
  messages <- c("oops", "not const", "takes 3 arguments", "does not divide", "extent -1", "text")
  for (how in seq_along(messages)) {
    expect_error(client$misuse(how), messages[how], class = "gpufuse_error")
  }
  expect_identical(client$times_unwound(), length(messages))
})
