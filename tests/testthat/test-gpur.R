test_that("a script of vectors and matrices runs on the device", {
  set.seed(1)
  a <- matrix(rnorm(400), 20)
  v <- rnorm(20)
  launches <- count("launches", {
    A <- vclMatrix(a, type = "double", ctx_id = currentContext())
    B <- gpuMatrix(as.vector(a), nrow = 20, ncol = 20, type = "double")
    Z <- vclMatrix(0, nrow = 20, ncol = 20)
    Z[1, ] <- v
    C <- A %*% identity_matrix(20) + B * 2 - Z
    x <- vclVector(v)
    synchronize()
    results <- list(C[], crossprod(A, x)[], colSums(C)[], as.vclVector(A)[], max(x))
  })
  want <- 3 * a - rbind(v, matrix(0, 19, 20), deparse.level = 0)
  expect_equal(results, list(want, crossprod(a, v), colSums(want), as.vector(a), max(v)))
  expect_identical(launches > 0, has_device)
})

test_that("constructors take sizes alone, and keep the type", {
  expect_identical(vclVector(length = 3L, type = "integer")[], integer(3))
  expect_identical(vclMatrix(nrow = 2, ncol = 3, type = "float")[], matrix(0, 2, 3))
  for (type in c("double", "float", "integer", "logical")) {
    for (n in c(0, 1, 3)) {
      expect_identical(gpu_type(identity_matrix(n, type)), type)
      expect_equal(identity_matrix(n, type)[] + 0, diag(n))
    }
  }
  expect_error(identity_matrix(-1), "`x`", class = "gpufuse_error_size")
})

test_that("blocks and slices are inclusive, and count from 1", {
  m <- matrix(as.double(1:30), 5, dimnames = list(letters[1:5], NULL))
  expect_like_base(
    if (is_gpu(m)) block(m, 2L, 4L, 3L, 3L) * 2 else m[2:4, 3, drop = FALSE] * 2, m = m
  )
  expect_identical(block(vclMatrix(m), 5, 5, 6, 6)[], m[5, 6, drop = FALSE])
  x <- vclVector(1:10 / 2, type = "float")
  expect_identical(slice(x, 2, 8)[], 2:8 / 2)
  expect_identical(gpu_type(slice(x, start = 3, end = 3)), "float")
  expect_identical(slice(slice(x, 2, 8), 2, 3)[], 3:4 / 2)
  expect_error(slice(x, 0, 3), "between 1 and 10, not 0 and 3", class = "gpufuse_error_subscript")
  expect_error(slice(x, 4, 3), class = "gpufuse_error_subscript")
  expect_error(block(vclMatrix(m), 1, 2, 1, 7), "`colEnd`", class = "gpufuse_error_subscript")
  expect_error(block(x, 1, 1, 1, 1), "device matrix", class = "gpufuse_error_type")
  expect_error(slice(x, 1), "`end` is missing", class = "gpufuse_error_argument")
})

test_that("a block refuses assignment, and what is made from it does not", {
  for (min_length in c(0, 1e4)) {
    withr::local_options(gpufuse.min_length = min_length)
    A <- vclMatrix(as.double(1:400), 20)
    part <- block(A, 1, 10, 1, 10)
    piece <- slice(vclVector(1:9), 2, 4)
    shared <- as.vclVector(A, shared = TRUE)
    hint <- "`x[i, j] <- value`"
    expect_error(part[1, 1] <- 0, hint, fixed = TRUE, class = "gpufuse_error_argument")
    expect_error(part[] <- 0, hint, fixed = TRUE)
    expect_error(piece[[1]] <- 0L, hint, fixed = TRUE)
    expect_error(shared[1] <- 0, hint, fixed = TRUE)
    expect_error(inplace(exp, part), hint, fixed = TRUE)
    expect_error(deepcopy(part, source = TRUE), "source", class = "gpufuse_error_argument")
    made <- list(
      deepcopy(part), part + 1, -part, abs(part), t(part), part[1:2, ], vclMatrix(part),
      pmax(part, 1), round(part), ifelse(part > 1, part, 0)
    )
    for (result in made) {
      result[1, 1] <- -7
      expect_identical(result[1, 1], -7)
    }
    expect_identical(part[], A[][1:10, 1:10])
  }
})

test_that("a deep copy is independent", {
  A <- gpuMatrix(1:4, 2)
  B <- deepcopy(A)
  B[1, 1] <- 9L
  expect_identical(list(A[1, 1], B[1, 1]), list(1L, 9L))
})

test_that("inplace() leaves the result in the variable", {
  A <- vclMatrix(c(1, 2, 3, 4), 2)
  B <- A
  expect_invisible(inplace(`+`, A, B))
  inplace("sqrt", A)
  inplace(`-`, 1, B)
  expect_identical(A[], matrix(sqrt(c(2, 4, 6, 8)), 2))
  expect_identical(B[], matrix(c(0, -1, -2, -3), 2))

  layers <- list(list(w = vclVector(1:2)), list(w = vclVector(3:4)))
  update <- function(i) inplace(`*`, layers[[i]]$w, 2L)
  update(2)
  expect_identical(to_host(layers), list(list(w = 1:2), list(w = c(6L, 8L))))

  expect_error(inplace(exp, A + 1), "needs a variable", class = "gpufuse_error_argument")
  expect_error(inplace("no such function", A), "`f`", class = "gpufuse_error_argument")
  expect_error(inplace(`+`, B, vclMatrix(1:9, 3)), class = "gpufuse_error_shape")
  expect_identical(B[], matrix(c(0, -1, -2, -3), 2))
})

test_that("slice() leaves other data to the function that it hides", {
  expect_error(slice(1:3, 1, 2), "device vector", class = "gpufuse_error_type")
  results <- in_new_process(function() {
    verb <- function(.data, ...) .data[eval(substitute(c(...)), .data), , drop = FALSE]
    attach(list(slice = verb), pos = length(search()), name = "verbs")
    data <- data.frame(k = c(2, 1))
    list(slice(data, k)$k, slice(.data = data, 2)$k, slice(gpuVector(1:5), 2, 3)[])
  })
  expect_identical(results, list(c(1, 2), 1, 2:3))
})

test_that("a script can survey the devices", {
  devices <- gpu_devices()
  contexts <- listContexts()
  expect_named(
    contexts, c("context", "platform", "platform_index", "device", "device_index", "device_type")
  )
  expect_identical(contexts$device, devices$name)
  expect_identical(detectGPUs(), sum(devices$type == "gpu"))
  expect_identical(sum(vapply(seq_len(detectPlatforms()), detectCPUs, 0L)), detectCPUs())

  original <- currentContext()
  withr::defer(setContext(original))
  for (id in real_device_ids()) {
    setContext(id)
    row <- contexts[id, ]
    expect_identical(gpu_device()$id, id)
    expect_identical(currentDevice(), list(
      device = row$device, device_index = row$device_index + 1L, device_type = row$device_type
    ))
    expect_identical(currentPlatform()$platform_index, row$platform_index + 1L)
    expect_identical(platformInfo(row$platform_index + 1L)$platformName, row$platform)
    expect_identical(deviceType(currentDevice()$device_index), row$device_type)
    expect_identical(deviceHasDouble(), devices$double[id])
    info <- if (deviceType() == "gpu") gpuInfo() else cpuInfo()
    expect_named(info, c(
      "deviceName", "deviceVendor", "numberOfCores", "maxWorkGroupSize", "maxWorkItemDim",
      "maxWorkItemSizes", "deviceMemory", "clockFreq", "localMem", "maxAllocatableMem",
      "available", "deviceExtensions", "double_support"
    ))
    expect_identical(info$deviceName, row$device)
    expect_identical(info$deviceMemory, devices$memory[id])
    if (devices$backend[id] == "opencl") expect_match(info$deviceExtensions, "^cl")

    setContext(0)
    expect_identical(list(deviceType(), deviceHasDouble()), list("none", TRUE))
    expect_identical(vclVector(1:3, ctx_id = id)[], 1:3)
    expect_identical(currentContext(), id)
  }
})

test_that("a context, platform or device that is not there is refused", {
  before <- currentContext()
  expect_error(setContext(99L), "no context 99", class = "gpufuse_error_device")
  expect_error(vclMatrix(1, ctx_id = 1.5), "`ctx_id`", class = "gpufuse_error_argument")
  expect_error(platformInfo(99), "no platform 99", class = "gpufuse_error_device")
  expect_error(detectGPUs(0), "no platform 0", class = "gpufuse_error_device")
  if (detectGPUs() == 0) expect_error(gpuInfo(), "no GPU", class = "gpufuse_error_device")
  expect_identical(currentContext(), before)
})

test_that("v[, ] fetches a vector's values, and a symbol names an element", {
  h <- c(a = 1, b = 2)
  for (least in c(0, 100)) {
    withr::local_options(gpufuse.min_length = least)
    v <- vclVector(h)
    expect_identical(v[, ], h)
    expect_error(v[1, ], "dimensions", class = "gpufuse_error")
    expect_identical(v[[quote(b)]], 2)
    expect_error(v[[quote(z)]], "out of bounds", class = "gpufuse_error")
    expect_error(v[quote(b)], "symbol", class = "gpufuse_error")
    v[[quote(a)]] <- 5
    v[[quote(z)]] <- 6
    expect_identical(v[], c(a = 5, b = 2, z = 6))
    M <- vclMatrix(1:4, 2, dimnames = list(c("u", "v"), c("a", "b")))
    expect_identical(M[[quote(v), quote(b)]], 4L)
  }
})
