test_that("masks keep base R's arguments", {
  for (name in masked_names) {
    original <- original_of(registry[[name]])
    expect_identical(formals(getExportedValue("gpufuse", name)), formals(args(original)))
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
  match.host <- which.device <- function(...) stop("captured")
  expect_identical(match(2, 1:3), 2L)
  expect_identical(which(gpuVector(c(FALSE, TRUE)))[], 2L)
})

test_that("a mask gives way to another function of its name, and serves another generic", {
  results <- in_new_process(function() {
    detach("package:gpufuse")
    generic <- function(x, ...) UseMethod("rank")
    theirs <- list(which = function(...) "theirs", rank = generic, sd = 1)
    get("attach")(theirs, name = "other", warn.conflicts = FALSE)
    assign("rank.default", function(x, ...) "their method", globalenv())
    library(gpufuse)
    options(gpufuse.min_length = 0)
    list(which(TRUE), rank(2:1), rank(gpuVector(c(5, 3)))[], sd(1:3))
  })
  if (has_device) expect_equal(results, list("theirs", "their method", c(2, 1), 1))
  expect_equal(results[-3], list("theirs", "their method", 1))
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

test_that("host data meets base R's own errors, warnings, calls and frames", {
  condition <- function(expr) tryCatch(expr, condition = identity)
  calls <- alist(rowSums(1:3), dnorm(1, sd = -1), matrix(1:5, 2), apply(1, 1, sum), solve(), sd())
  for (call in calls) {
    expect_identical(condition(eval(call)), condition(eval(call, asNamespace("stats"))))
  }
  points <- cbind(1:3)
  expect_identical(attr(dist(points), "call"), quote(dist(x = points)))
  expect_identical(names(dimnames(table(points))), "points")
  local_total <- function(x) sum(x)
  expect_identical(apply(points, 2, "local_total"), 6L)
  expect_identical(diag(2), base::diag(2))
})

test_that("a device array meets the caller's own functions and call", {
  skip_without_device()
  points <- gpuMatrix(1:3)
  local_total <- function(x) sum(x)
  expect_identical(apply(points, 2, "local_total")[], 6L)
  expect_identical(attr(dist(points), "call"), quote(dist(x = points)))
  expect_identical(conditionCall(expect_error(diag(points, 2))), quote(diag(points, 2)))
})

test_that("masks force their arguments in the original's order", {
  M <- base::matrix(c(2, 1, 1, 3), 2)
  values <- c(
    Map(function(name) M, c("x", "y", "X", "Y", "a", "b", "r", "l", "m", "z", "cov")),
    list(
      qr = base::qr(M), MARGIN = 1, STATS = 1:2, FUN = function(x, ...) x, INDEX = c(1, 1, 2, 2),
      d = stats::dist(1:4), test = c(TRUE, FALSE), con = raw(), use = "everything", dim = 2,
      center = 1:2, group = 1:2, value = 1:2, "..." = c(1, 1, 2, 2), list. = FALSE, size = 2
    )
  )
  forced_by <- function(f, parameters) {
    forced <- character()
    note <- function(name) {
      forced <<- c(forced, name)
      values[[name]] %else% tryCatch(eval(formals(f)[[name]]), error = function(error) 1)
    }
    arguments <- lapply(parameters, function(name) call("note", name))
    names(arguments) <- sub("...", "", parameters, fixed = TRUE)
    try(suppressWarnings(do.call(f, arguments)), silent = TRUE)
    forced
  }
  withr::local_pdf(NULL)
  plot(1)
  alternatives <- c("ncp", "mu", "dnn", "exclude", "deparse.level", "modulus", "argument")
  for (name in setdiff(masked_names, c("%*%", "complex"))) {
    record <- registry[[name]]
    mask <- getExportedValue("gpufuse", name)
    unused <- c(alternatives, setdiff("...", c(record$on, record$forces)))
    unused <- c(unused, if (endsWith(name, "gamma")) "scale", if (name == "var") "use")
    parameters <- setdiff(names(formals(mask)), unused)
    want <- forced_by(original_of(record), parameters)
    expect_identical(utils::head(forced_by(mask, parameters), length(want)), want, label = name)
  }
})

test_that("a saved mask works without the package", {
  file <- withr::local_tempfile()
  saveRDS(list(sd, pmax, all.equal, table, solve, ifelse), file)
  results <- callr::r(args = list(file), libpath = .Library, function(file) {
    .libPaths(.Library, include.site = FALSE)
    f <- readRDS(file)
    saved <- structure(c(1, 2, 3), class = c("gpuVector", "gpuArray", "double", "numeric"))
    list(
      f[[1]](1:3), f[[1]](saved), f[[2]](1, 2), f[[3]](list(1), list(1)), c(f[[4]](factor(1))),
      f[[5]](1), f[[6]](c(TRUE, FALSE), 1, 2), isNamespaceLoaded("gpufuse")
    )
  })
  expect_equal(results, list(1, 1, 2, TRUE, c("1" = 1), matrix(1), 1:2, FALSE))
})

test_that("library() reports real conflicts alone, and obeys its own arguments", {
  results <- callr::r(function() {
    get("attach")(list(distance = identity), name = "other")
    before <- search()
    said <- utils::capture.output(library(gpufuse), type = "message")
    detach("package:gpufuse")
    left <- setdiff(search(), before)
    library(gpufuse, exclude = "sd", warn.conflicts = FALSE)
    excluded <- c(identical(sd, stats::sd), identical(var, stats::var))
    detach("package:gpufuse")
    library(gpufuse, include.only = c("gpuVector", "sd"))
    list(said, left, excluded, c(identical(sd, stats::sd), identical(var, stats::var)))
  })
  expect_identical(trimws(grep("^ +[a-z]", results[[1]], value = TRUE)), "distance")
  expect_identical(results[-1], list(character(), c(TRUE, FALSE), c(FALSE, TRUE)))
})

test_that("a mask that version 0.2.0 saved still works", {
  saved <- readRDS(test_path("saved", "masks-0.2.0.rds"))
  for (wrap in c(identity, gpuVector)) {
    x <- wrap(c(1, 2, 4))
    expect_equal(saved$sd(x), stats::sd(c(1, 2, 4)))
    expect_equal(fetch(saved$dnorm(x, sd = 2)), stats::dnorm(c(1, 2, 4), sd = 2))
    expect_equal(fetch(saved$ifelse(x > 1, x, 0)), c(0, 2, 4))
    expect_equal(fetch(saved$pmax(x, 2)), c(2, 2, 4))
    expect_equal(as.vector(saved$dist(x)), c(1, 3, 2))
    expect_equal(fetch(saved$solve(diag(x), x)), c(1, 1, 1))
  }
})

test_that("a copy of a mask with other defaults uses them for a device array", {
  skip_without_device()
  descending <- order
  formals(descending)$decreasing <- TRUE
  expect_identical(descending(gpuVector(c(1, 3, 2)))[], c(2L, 3L, 1L))
  expect_identical(descending(gpuVector(c(1, 3, 2)), decreasing = FALSE)[], c(1L, 3L, 2L))
  spread <- var
  formals(spread)$na.rm <- TRUE
  expect_equal(spread(gpuVector(c(1, NA, 3))), 2)
})
