test_that("storage.mode<- and mode<- give the class of the new type", {
  allow_host_route()
  inputs <- list(c(a = 1L, b = NA), c(1.5, 0), c(TRUE, FALSE), matrix(1:4, 2), c(1 + 0i, 2))
  for (h in inputs) {
    for (value in c("logical", "integer", "double", "numeric", "complex", "character", "list")) {
      for (change in list(`storage.mode<-`, `mode<-`)) {
        want <- change(h, value)
        got <- change(to_device(h), value)
        expect_identical(fetch(got), want)
        expect_identical(class(got), class(rewrap(want)))
      }
    }
  }
  expect_error(`storage.mode<-`(gpuVector(1), "nonsense"), class = "gpufuse_error")
})

test_that("a change of storage stays on the device, and a float stays one", {
  expect_like_base(`storage.mode<-`(x, "double"), x = matrix(1:2000, 2))
  expect_identical(gpu_type(`storage.mode<-`(gpuVector(1:2, type = "float"), "double")), "float")
})

test_that("S4 methods are chosen as for the plain value", {
  home <- new.env()
  kind <- methods::getGeneric(suppressMessages(
    methods::setGeneric("kind", function(x) standardGeneric("kind"), where = home)
  ), where = home)
  withr::defer(methods::removeGeneric("kind", home))
  for (class in c("logical", "integer", "numeric", "complex", "matrix", "array")) {
    methods::setMethod(kind, class, as.function(list(x = NULL, class)), where = home)
  }
  for (h in list(TRUE, 1:2, c(1, 2), 1i, diag(2) > 0, array(1, c(1, 1, 1)))) {
    expect_identical(kind(to_device(h)), kind(h))
  }
})

test_that("jsonlite writes what it would for the plain values", {
  skip_if_not_installed("jsonlite")
  allow_host_route()
  h <- list(c(1.5, NA), c(1L, NA), c(TRUE, NA), 1i, diag(2) > 0, array(1:8, c(2, 2, 2)))
  expect_identical(jsonlite::toJSON(lapply(h, to_device)), jsonlite::toJSON(h))
})

test_that("no device array is left in an attribute", {
  allow_host_route()
  M <- matrix(c(1, 2, 4, 8, 5, 3), 3)
  calls <- alist(
    scale(M, center = w(c(1, 2))), scale(M, TRUE, w(c(a = 1, b = 2))),
    scale(as.data.frame(M), w(1:2)), scale(w(M), w(c(1, 2)), w(c(3, 4))), scale(w(M)),
    factor(w(1:3), levels = w(3:1)),
    `attr<-`(dist(w(M), "minkowski", w(TRUE), w(TRUE), w(3)), "call", NULL), na.omit(w(c(1, NA))),
    array(w(1:4), w(c(2, 2)), list(w(1:2), NULL)), `names<-`(w(1:2), w(3:4))
  )
  for (call in calls) {
    got <- fetch(eval(call, list(w = to_device)))
    expect_false(holds_device_array(attributes(got)), label = deparse(call)[1])
    expect_equal(got, eval(call, list(w = identity)), label = deparse(call)[1])
  }
})

test_that("a tibble shows device columns as it does plain ones", {
  skip_if_not_installed("tibble")
  h <- list(x = c(1.2345, -200, NA), k = 1:3, l = c(TRUE, NA, FALSE), m = matrix(1:6, 3))
  shown <- function(columns) {
    table <- tibble::as_tibble(columns)
    capture.output(table, tibble::glimpse(table[1:3]), tibble::tibble(parts = columns))
  }
  expect_identical(shown(lapply(h, to_device)), shown(h))
})

test_that("data.table and cluster take device columns", {
  skip_if_not_installed("data.table")
  skip_if_not_installed("cluster")
  calls <- alist(
    data.table::fifelse(x > 0, x, -x), data.table::fifelse(x > 0, 1, 0),
    as.list(data.table::rbindlist(list(list(a = x, b = x > 0), list(a = x * 2, b = x < 0)))),
    c(cluster::daisy(data.frame(x, x^2))), c(cluster::daisy(cbind(x, x^2)))
  )
  h <- c(1.5, -2, 3)
  for (call in calls) {
    expect_identical(to_host(eval(call, list(x = gpuVector(h)))), eval(call, list(x = h)))
  }
})
