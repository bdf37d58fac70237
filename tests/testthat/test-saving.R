plain <- list(
  double = c(a = 1.5, b = NA, c = NaN, d = -Inf), integer = array(c(1:23, NA), 2:4),
  logical = c(TRUE, NA, FALSE), complex = c(1i, 2 - 3i), empty = numeric(),
  float = structure(matrix(c(0.5, NA, 3, 4), 2, dimnames = list(c("u", "v"), NULL)), unit = "m")
)
make_arrays <- function() {
  arrays <- Map(to_device, plain, ifelse(names(plain) == "float", "float", "any"))
  arrays$float <- arrays$float * 1
  arrays
}
describe_arrays <- function(arrays) {
  list(lapply(arrays, gpufuse:::fetch), sapply(arrays, gpu_type), lapply(arrays, class))
}
environment(describe_arrays) <- globalenv()

test_that("saveRDS() and save() keep values, types and attributes", {
  want <- describe_arrays(make_arrays())
  expect_identical(want[1:2], list(plain, stats::setNames(
    c("double", "integer", "logical", "complex", "double", "float"), names(plain)
  )))
  file <- withr::local_tempfile()
  for (version in 2:3) {
    arrays <- make_arrays()
    saveRDS(arrays, file, version = version)
    expect_identical(describe_arrays(readRDS(file)), want)
    expect_identical(describe_arrays(arrays), want)
  }
  expect_identical(gpu_type(readRDS(file)$float + 0.1), "float")
  expect_identical(gpu_type(arrays$float + 0.1), "float")
})

test_that("a saved workspace opens on every backend, and without the package", {
  file <- withr::local_tempfile()
  arrays <- make_arrays()
  search <- gpu_ga("real-valued", function(v) -sum(v^2), lower = -1, upper = 1, maxiter = 2) |>
    withr::with_options(new = list(gpufuse.fallback = "allow"))
  distances <- dist(gpuMatrix(c(0, 3, 7), 3))
  save(arrays, search, distances, file = file)
  for (device in c(unique(gpu_devices()$backend), "none")) {
    got <- in_new_process(env = c(GPUFUSE_DEVICE = device), function(file, describe) {
      options(gpufuse.min_length = 0)
      load(file)
      list(
        describe(arrays), (arrays$float * 1)[], search@population[], summary(search)$fitness,
        utils::capture.output(search), as.vector(distances)
      )
    }, file, describe_arrays)
    expect_identical(got, list(
      describe_arrays(arrays), (arrays$float * 1)[], search@population[], search@fitnessValue,
      utils::capture.output(search), c(3, 7, 4)
    ))
  }
  bare <- callr::r(args = list(file), function(file) {
    .libPaths(character(), include.site = FALSE)
    load(file)
    list(
      lapply(arrays, as.vector), dimnames(arrays$float), search@solution, dim(search@population),
      hclust(distances)$height, isNamespaceLoaded("gpufuse")
    )
  })
  expect_identical(bare, list(
    lapply(plain, as.vector), dimnames(plain$float), search@solution, dim(search@population),
    c(3, 7), FALSE
  ))
})

test_that("save.image() and knitr's cache bring arrays back in a new process", {
  skip_if_not_installed("knitr")
  withr::local_dir(withr::local_tempdir())
  writeLines(con = "page.Rmd", c(
    "```{r make, cache = TRUE}", "cat('ran', file = 'runs', append = TRUE)",
    "m <- gpuMatrix(c(1, 2, 3, 4), 2, dimnames = list(NULL, c('a', 'b')), type = 'float') * 2",
    "```"
  ))
  knit <- function() {
    options(gpufuse.min_length = 0)
    knitr::opts_chunk$set(dev = "pdf")
    knitr::knit("page.Rmd", quiet = TRUE, envir = globalenv())
    save.image("image")
    list(gpu_type(get("m")), get("m")[])
  }
  want <- list("float", matrix(c(2, 4, 6, 8), 2, dimnames = list(NULL, c("a", "b"))))
  expect_identical(in_new_process(knit), want)
  image <- new.env()
  load("image", image)
  expect_identical(list(gpu_type(image$m), image$m[]), want)
  expect_identical(in_new_process(knit), want)
  expect_identical(readLines("runs", warn = FALSE), "ran")
})

# saved/write.R describes the file.
test_that("arrays that 0.2.0 saved open whole", {
  arrays <- readRDS(test_path("saved", "0.2.0.rds"))$arrays
  want <- list(
    double = c(a = 1.5, b = NA, c = NaN), integer = c(1L, NA, 3L), logical = c(FALSE, TRUE, NA),
    complex = c(1i, 2 - 3i), cube = array(1:24, 2:4),
    float = matrix(c(0.5, NA, 3, 4), 2, dimnames = list(c("u", "v"), NULL))
  )
  for (name in names(want)) {
    x <- arrays[[name]]
    expect_identical(gpu_type(x), if (name == "cube") "integer" else name)
    expect_same(x[], want[[name]])
    x[1] <- x[2]
    expect_same((x * 2L)[], replace(want[[name]], 1, want[[name]][2]) * 2L, nan = FALSE)
  }
  expect_identical(gpu_type(arrays$float + 0.1), "float")
  expect_identical(hclust(arrays$distances)$height, c(3, 7))
})

test_that("a kernel, an evaluator and a search that 0.2.0 saved still work", {
  saved <- readRDS(test_path("saved", "0.2.0.rds"))
  expect_identical(capture.output(saved$search, summary(saved$search), saved$kernel), saved$shown)
  expect_identical(saved$evaluator(rbind(c(1, 2), c(0, 0))), c(0, -5))
  expect_equal(saved$evaluator(saved$search@population)[], saved$search@fitness[])
  skip_without_device()
  expect_identical(saved$kernel(1:3, integer(3), .global = 3)[], c(2L, 4L, 6L))
})

test_that("a search that 0.2.0 saved is whole in a process that has made none", {
  file <- normalizePath(test_path("saved", "0.2.0.rds"))
  got <- in_new_process(function(file) {
    search <- readRDS(file)$search
    grDevices::pdf(NULL)
    list(
      valid = methods::validObject(search, test = TRUE, complete = TRUE),
      shown = utils::capture.output(methods::show(search), summary(search)),
      plotted = plot(search), slots = methods::slotNames(search)
    )
  }, file)
  saved <- readRDS(file)
  expect_true(got$valid)
  expect_identical(got$shown, utils::head(saved$shown, length(got$shown)))
  expect_identical(got$plotted, data.frame(iter = 1:3, saved$search@summary))
  expect_setequal(got$slots, setdiff(names(attributes(saved$search)), "class"))
})
