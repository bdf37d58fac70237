test_that("every record names a function of its home, and the arguments that it has", {
  for (record in as.list(registry)) {
    original <- original_of(record)
    expect_true(is.function(original), label = record$name)
    if (is.element("mask", record$via)) {
      expect_true(all(record$forces %in% names(formals(args(original)))), label = record$name)
    }
  }
})

test_that("records use only names that exist", {
  skip_if_not_installed("codetools")
  for (record in as.list(registry)) {
    for (form in Filter(is.function, record[c("entry", "device", "slices")])) {
      unknown <- Filter(function(x) !exists(x, environment(form)), codetools::findGlobals(form))
      expect_identical(unknown, character(), label = record$name)
    }
  }
})

test_that("the records say what the translator knows", {
  syntax <- c("{", "(", "<-", "<<-", "=", "::", "&&", "||", "function")
  builtins <- grep("^[.]", setdiff(cpp_builtin_names(), syntax), value = TRUE, invert = TRUE)
  expect_identical(setdiff(builtins, records_with(function(x) !is.null(x$compiled))), character())
})

test_that("one record gives a function its entry, its host call and its other forms", {
  skip_without_device()
  own <- registry$fivenum
  rm("fivenum", envir = registry)
  withr::defer(assign("fivenum", own, registry))
  define("fivenum", "Order", "stats", wrap = FALSE, composite = function(x, na.rm = TRUE) {
    max(x, na.rm = na.rm) - median(x, na.rm = na.rm)
  })
  record <- registry$fivenum
  x <- gpuMatrix(c(1, 2, 9, NA, 4, 8), 3)
  expect_gt(count("launches", expect_identical(record$entry(x), 5)), 0)
  expect_identical(record$slices(slices_of(x, 2))$values[], c(7, 2))
  expect_identical(record$slices(slices_of(x, 1), na.rm = FALSE)$values[], c(NA, 1, 0.5))
  expect_true(is.element("fivenum", watched_functions()))

  withr::local_options(gpufuse.min_length = 1e9)
  expect_identical(record$entry(x, na.rm = FALSE), stats::fivenum(x[], na.rm = FALSE))
})
