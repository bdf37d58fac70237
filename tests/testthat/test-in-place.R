# Each program assigns into the vector x, and returns all that could have been harmed.
programs <- list(
  function(x) {
    for (i in 2:4) x[i] <- x[i - 1] + 1
    x
  },
  function(x) {
    before <- x
    lazy <- x * 2
    part <- x[1:3]
    x[1] <- 0
    x[2:3] <- c(7, 8)
    list(before, lazy, part, x)
  },
  function(x) {
    x[1] <- 0
    keep <- function(i) {
      kept <<- x
      i
    }
    kept <- NULL
    x[keep(2)] <- -1
    list(kept, x)
  },
  function(x) {
    x[1] <- 0
    changed <- `[<-`(x, 2, value = -1)
    `forward<-` <- function(...) list(..1, `[<-`(...))
    forward(x, 3) <- -2
    list(changed, x)
  },
  function(x) {
    one <- list(x = x * 1)
    one$x[1] <- 0
    two <- one
    one$x[2] <- 0
    list(one, two)
  },
  function(x) {
    x[1] <- 0
    tryCatch(x[1:3] <- c(1, 2), warning = identity)
    try(x[c(2, NA)] <- c(1, 2), silent = TRUE)
    x[c(4, 4)] <- c(5L, NA)
    x[length(x) + 2] <- TRUE
    x
  },
  function(x) {
    dim(x) <- c(length(x) / 4, 4)
    x[1, 1] <- 0
    x[, 2] <- x[, 1] * 2
    x[2, ] <- 1:4
    x[cbind(3, 2)] <- 9
    x
  }
)

test_that("assignment changes no other variable, wherever the array is", {
  skip_without_device()
  places <- list(device = list(0, 12), host = list(NULL, 12), held = list(NULL, 54320))
  for (place in places) {
    withr::local_options(gpufuse.min_length = place[[1]], gpufuse.fallback = NULL)
    values <- sqrt(seq_len(place[[2]]))
    for (f in c(programs, lapply(programs, compiler::cmpfun))) {
      expect_identical(to_host(f(gpuVector(values))), f(values))
    }
  }
})

test_that("assignment converts as it does with a copy", {
  for (least in c(0, 100)) {
    withr::local_options(gpufuse.min_length = least, gpufuse.fallback = NULL)
    x <- gpuVector(1:4)
    x[1] <- NA
    x[2] <- 0.5
    expect_identical(x[], c(NA, 0.5, 3, 4))
    y <- gpuVector(1:4, type = "float")
    y[1] <- 0
    y[2] <- 0.1
    expect_identical(gpu_type(y), "float")
    expect_identical(y[2], gpuVector(0.1, type = "float")[])
  }
})

test_that("a loop of assignments allocates no second array", {
  skip_without_device()
  skip_if(getRversion() >= "4.5.0", "R has no public count of references")
  X <- gpuMatrix(0, 2^15, 32)
  X[1] <- 1
  gc()
  before <- gpu_memory()$used
  for (j in 2:4) {
    X[, j] <- X[, j - 1] + 1
    X[2, j] <- 0
  }
  expect_lt(gpu_memory()$used - before, 8 * 2^20)
  expect_identical(X[1:3, 4][], c(4, 0, 3))
})
