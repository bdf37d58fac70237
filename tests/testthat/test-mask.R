test_that("masks keep base R's arguments", {
  for (name in names(masks)) {
    original <- formals(args(getExportedValue(masks[[name]]$home, name)))
    expect_identical(as.list(formals(args(masks[[name]]$mask)))[names(original)], as.list(original))
  }
})

test_that("masks change nothing for host data", {
  M <- matrix(1:6, 2)
  expect_identical(crossprod(y = M, x = 1:2), base::crossprod(y = M, x = 1:2))
  expect_identical(M %*% t(M), base::`%*%`(M, t(M)))
  expect_identical(dnorm(sd = 2, 1:3), stats::dnorm(1:3, sd = 2))
  expect_error(M %*% M, "non-conformable", class = "simpleError")
})

test_that("a density still works when a fitting function reorders its arguments", {
  skip_if_not_installed("MASS")
  fit <- function(density) {
    MASS::fitdistr(faithful$waiting, density, list(sd = 10, mean = 70))$estimate
  }
  expect_identical(fit(dnorm), fit(stats::dnorm))
})

test_that("Matrix and the masks work together, whichever is attached first", {
  results <- beside_matrix(function() {
    S <- Diagonal(3, 2)
    x <- gpuMatrix(1:6, 3)
    product <- crossprod(x)
    on_device <- is_gpu(product) && gpu_stats()$bytes_downloaded == 0
    values <- list(crossprod(S), S %*% gpuVector(1:3), S %*% x, Matrix(x))
    detach("package:Matrix")
    list(on_device, lapply(values, as.vector), crossprod(1:2))
  })
  for (result in results) {
    expect_true(result[[1]])
    expect_equal(result[[2]], list(c(diag(4, 3)), 2 * 1:3, 2 * 1:6, 1:6))
    expect_identical(result[[3]], matrix(5))
  }
})

test_that("attaching is quiet", {
  expect_identical(
    callr::r(function() utils::capture.output(library(gpufuse), type = "message")), character()
  )
})

test_that("a user's function with a dotted name does not capture a mask", {
  match.host <- which.device <- function(...) stop("captured") # nolint: object_name_linter.
  expect_identical(match(2, 1:3), 2L)
  expect_identical(which(gpuVector(c(FALSE, TRUE)))[], 2L)
})

test_that("a mask finds the function behind it as the search path changes", {
  results <- in_new_process(function() {
    get("attach")(list(which = function(...) "theirs", rank = 1), pos = 3, name = "other")
    before <- list(which(TRUE), rank(2:1))
    detach("other")
    detach("package:stats")
    c(before, which(TRUE), sd(1:3))
  })
  expect_equal(results, list("theirs", c(2, 1), 1, 1))
})

test_that("all.equal() sees a device array at any depth of a list", {
  expect_true(all.equal(list(1, list(list(1:3))), list(1, list(list(gpuVector(1:3))))))
})

test_that("S3 methods are registered and found through the mask of a generic", {
  results <- in_new_process(function() {
    x <- structure(1, class = "foo")
    generics <- c("solve", "all.equal", "stack", "rowsum")
    for (name in generics) .S3method(name, "foo", function(...) "mine")
    list(
      c(solve(x), base::solve(x), all.equal(x, 1), stack(x), rowsum(x, 1)),
      vapply(generics, function(name) is.function(getS3method(name, "default")), NA),
      c(all.equal(1:2, gpuVector(1:2)), base::all.equal(gpuVector(1:2), 1:2))
    )
  })
  expect_identical(results[[1]], rep("mine", 5))
  expect_true(all(results[[2]], results[[3]]))
})
