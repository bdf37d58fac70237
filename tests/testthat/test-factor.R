awkward <- c(3, NA, 1, NaN, 0.1 + 0.2, 0.3, -Inf, 3, 1, 10, -0, 0)
months <- c(5L, 7L, NA, 5L, 9L, 9L, 7L, 5L, 5L, 7L, 9L, 5L)

test_that("factor() and as.factor() give base R's levels and codes", {
  expect_like_base(factor(x), x = stats::setNames(awkward, letters[1:12]))
  expect_like_base(factor(x, exclude = NULL, ordered = TRUE), x = awkward)
  expect_like_base(factor(x, c(9, 5, 2), c("a", "b", "a")), x = months)
  expect_like_base((function(absent) factor(x, absent, c("a", "b", "c")))(), x = months)
  expect_like_base(as.factor(x), x = months)
  expect_like_base(as.factor(x > 5), x = months)
  expect_identical(class(factor(to_device(months))), "factor")
})

test_that("cut() closes the intervals as base R does", {
  for (right in c(TRUE, FALSE)) {
    for (lowest in c(TRUE, FALSE)) {
      expect_like_base(cut(x, c(3, 0, 1, 10), NULL, lowest, right), x = awkward)
      expect_like_base(cut(x, c(-Inf, 1, Inf), include.lowest = lowest, right = right), x = awkward)
    }
  }
  expect_like_base(cut(x, 3, ordered_result = TRUE), x = months)
  expect_like_base(cut(x, 7, dig.lab = 15), x = sin(1:50))
  expect_like_base(cut(x, 2), x = c(4, 4))
  expect_like_base(cut(x, c(4, 5, 7, 9), labels = c("a", "b", "a")), x = months)
  expect_like_base(cut(x, c(5, 7, 9), labels = FALSE), x = months)
  expect_error(cut(to_device(months), c(1, 1, 2)), "not unique", class = "gpufuse_error")
})

test_that("table() counts on the device", {
  words <- rep(c("b", NA, "NaN", "NA"), 3)
  sparse <- base::factor(months, c(9, 1, 5))
  for (use in c("no", "ifany", "always")) {
    expect_like_base(table(x, useNA = use), x = awkward)
    expect_like_base(table(x > 1, month = y, words, useNA = use), x = awkward, y = months)
    expect_like_base(table(sparse, x, useNA = use), x = months)
  }
  expect_like_base(table(x, dnn = "month"), x = matrix(months, 3))
  expect_like_base(table(x), x = c(NA, NA))
  expect_like_base(table(x, exclude = 5), x = months, launches = FALSE)
  expect_like_base(table(x %% 7), x = 1:5000)
  expect_error(table(to_device(months), 1:2), "same length", class = "gpufuse_error")
})

test_that("a factor made on the device is counted with no upload of its codes", {
  skip_without_device()
  band <- cut(to_device(sin(1:5000)), 3)
  expect_lt(count("bytes_uploaded", counts <- table(band)), 200)
  expect_identical(counts, base::table(band = cut(sin(1:5000), 3)))
  band[1] <- NA
  expect_identical(sum(table(band)), 4999L)
})
