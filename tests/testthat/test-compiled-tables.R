scores <- rbind(c(3, 1, 4, 1, 5, 9), c(2, 2, 2, 2, 2, 2), c(7, 0, 3, 3, 0, 1))
plots <- data.frame(soil = factor(c("b", "a", "b", "c", "a", "b")), wet = c(1, 1, 2, 2, 1, NA))

test_that("summaries, grids and cross-tables match R's", {
  expect_compiled_whole(
    scores,
    c(summary(x)), fivenum(c(x, NA)), fivenum(x[-1]), weighted.mean(c(x, NA), 1:7, na.rm = TRUE),
    aggregate(x ~ soil + wet, plots, mean), aggregate(x, list(plots$soil), sum),
    as.list(expand.grid(a = x[1:2], b = c("v", "u")))[1:2],
    combn(x, 2), combn(4, 2, function(i) sum(x[i])),
    xtabs(x ~ soil, plots)[["b"]], as.table(matrix(x, 2)), relevel(plots$soil[order(x)], "c"),
    inverse.rle(rle(x)), which(matrix(x, 2) > 1, arr.ind = TRUE), bitwXor(x, 5), bitwAnd(x, 6),
    Position(function(v) v > 2, x), Find(function(v) v < 3, x, right = TRUE)
  )
})

test_that("names that the data decide can be read, compared and used as subscripts", {
  expect_compiled_whole(
    scores,
    as.numeric(names(which.max(table(x)))), as.vector(table(x)["3"]),
    as.numeric(names(sort(table(x), decreasing = TRUE))[1]), as.numeric(levels(factor(x))),
    as.numeric(as.character(factor(x))), sum(names(rev(table(x))) == "1"),
    names(which.min(c(a = x[1], b = x[2])))
  )
})

test_that("factors choose and are chosen as in R", {
  expect_compiled_whole(
    scores,
    ifelse(x > 2, plots$soil, 0L),
    switch(as.character(plots$soil[x[1] %% 6 + 1]), a = 1, b = 2, 3)
  )
})

test_that("a short loop is written out where its variable must be known", {
  expect_compiled_whole(scores, {
    found <- list()
    for (name in c("p", "q")) found[[paste0(name, 1)]] <- sum(x) + nchar(name)
    found
  })
})

test_that("rows that are bound in a loop are not copied in each turn", {
  skip_without_device()
  withr::local_options(gpufuse.max_steps = 1e6)
  f <- function(n) {
    rows <- NULL
    for (i in seq_len(n)) rows <- rbind(rows, c(i, -i, n))
    c(dim(rows), rows[n, ], colSums(rows))
  }
  expect_equal(gpu_map(f, c(1, 3, 5000)), mapply(f, c(1, 3, 5000)))
})
