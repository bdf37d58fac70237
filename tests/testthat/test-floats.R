test_that("an integer that a float cannot hold keeps its value beside floats", {
  skip_without_device()
  join <- function(id, f) {
    list(
      cbind(id, f), rbind(f, id), c(f, id), ifelse(f > 1, f, id), pmax(f, id),
      replace(f, 1, id[1]), `[[<-`(f, 2, id[1])
    )
  }
  for (least in c(0, 1e4)) {
    withr::local_options(gpufuse.min_length = least)
    f <- gpuVector(c(0.5, 2), type = "float")
    for (id in list(20240101L, -20240101, gpuVector(c(20240101L, NA)))) {
      expect_identical(to_host(join(id, f)), join(fetch(id), f[]))
    }
    expect_identical(replace(gpuVector(c(1L, 2L, 20240101L)), 1:2, f)[3], 20240101)
    types <- vapply(c(join(16777216L, f), join(0.1, f), join(1e30, f)), gpu_type, "")
    expect_setequal(types, "float")
  }
})

test_that("cut() agrees with comparisons at a break", {
  skip_without_device()
  breaks <- c(0, 0.1, 0.7, 1)
  for (least in c(0, 1e4)) {
    withr::local_options(gpufuse.min_length = least)
    f <- gpuVector(c(0.1, 0.7, 0.5, NA), type = "float")
    expect_identical(as.integer(cut(f, breaks)), (1L + (f > 0.1) + (f > 0.7))[])
    expect_identical(as.integer(cut(f, breaks, right = FALSE)), (1L + (f >= 0.1) + (f >= 0.7))[])
    expect_identical(levels(cut(f, breaks)), levels(cut(0.5, breaks)))
  }
})

test_that("an error that single precision may have caused says so", {
  skip_without_device()
  A <- matrix(c(1, 1, 1, 1 + 1e-9), 2)
  for (least in c(0, 1e4)) {
    withr::local_options(gpufuse.min_length = least)
    for (f in c(solve, chol, qr.solve)) {
      expect_error(f(gpuMatrix(A, type = "float")), "\ni The matrix holds floats")
    }
    expect_no_match(conditionMessage(expect_error(solve(gpuMatrix(1, 2, 2)))), "floats")
  }
})
