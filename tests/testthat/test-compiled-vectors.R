values <- rbind(c(3, 1, 4, 1, 5, 9), c(2, 2, 2, 2, 2, 2), c(7, 0, 3, 3, 0, 1))
normals <- withr::with_seed(1, matrix(stats::rnorm(3 * 12), 3))
plots <- data.frame(
  soil = factor(c("b", "a", "b", "c", "a", "b")), wet = c(1, 1, 2, 2, 1, 2),
  crop = c("oat", "rye", "rye", "oat", "bean", "oat")
)

test_that("types are asked for and set as in R", {
  expect_compiled_whole(
    values,
    typeof(x), typeof(x > 1), typeof(list(x)), is.vector(x), is.vector(matrix(x, 2)),
    is.vector(plots$soil), is.atomic(x), is.atomic(list(x)), is.complex(x),
    `storage.mode<-`(matrix(x, 2), "integer"), `mode<-`(x > 2, "numeric"), `is.na<-`(x, 2:3)
  )
})

test_that("orders, repeats and sequences match R's", {
  expect_compiled_whole(
    values,
    sort(x, index.return = TRUE), sort.int(x, decreasing = TRUE), sort.list(x), ppoints(x),
    ppoints(12), qqnorm(x, plot.it = FALSE), sequence(x[1:3]), arrayInd(which.max(x), c(2, 3)),
    duplicated(x, fromLast = TRUE), as.vector(duplicated(matrix(x, 3))),
    nrow(unique(data.frame(a = x, b = plots$wet))), setequal(x, 2), bitwShiftL(x, 3),
    bitwShiftR(x, 1), seq(to = x[1], by = 0.5, length.out = 4), fivenum(x, na.rm = FALSE),
    findInterval(x, c(1, 3, 5), rightmost.closed = TRUE),
    findInterval(x, c(1, 3, 5), TRUE, left.open = TRUE),
    findInterval(x, c(1, 3, 5), all.inside = TRUE),
    cut(x, c(-1, 2, 10), ordered_result = TRUE), modifyList(list(a = 1, b = 2), list(b = x)),
    unname(tail(matrix(x, 3), 2)), is.null(names(tail(matrix(x, 3), 1)[1, ]))
  )
})

test_that("results that are matrices are stacked as in R", {
  expect_compiled_whole(
    values,
    replicate(2, matrix(x, 2)), sapply(1:3, function(k) k * matrix(x, 2), simplify = "array"),
    simplify2array(list(matrix(x, 2), matrix(-x, 2))), simplify2array(list(x, -x))
  )
})

test_that("groups are crossed, joined and summed as in R", {
  expect_compiled_whole(
    values,
    ordered(x > 2, levels = c(FALSE, TRUE)), interaction(plots$soil, plots$wet)[order(x)],
    sapply(split(x, list(plots$soil, plots$wet)), sum),
    unsplit(lapply(split(x, plots$soil), cumsum), plots$soil),
    as.vector(by(cbind(plots, x), plots$soil, function(d) mean(d$x))),
    margin.table(matrix(x, 2), 1), marginSums(matrix(x, 2)), rowsum(x, plots$soil),
    rowsum(cbind(a = x, b = -x), plots$wet), data.matrix(cbind(plots, x))[, c(1, 3, 4)],
    as.data.frame(table(plots$soil[order(x)], plots$wet))$Freq,
    within(plots[1:2], {
      twice <- 2 * x
      wet <- wet + twice
      gap <- wet - x
    })
  )
})

test_that("text that the data choose is changed and joined as in R", {
  expect_compiled_whole(
    values,
    toupper(plots$crop[order(x)]), nchar(plots$crop[order(x)]), substr(plots$crop[order(x)], 1, 2),
    startsWith(plots$crop[order(x)], "o"), grepl("e", plots$crop[order(x)]),
    paste(ifelse(x > 2, "high", "low"), plots$soil, sep = "-"),
    paste(ifelse(x[1:3] > 2, "H", "T"), collapse = ""), strsplit("a b", " ")[[1]][2],
    trimws(ifelse(x > 2, " a", "b ")), paste(plots$crop[order(x)], NULL, "s", character())
  )
})

test_that("series, curves and smoothers match R's", {
  expect_compiled_whole(
    normals,
    start(ts(x, c(2001, 3), frequency = 4)), end(ts(x, c(2001, 3), frequency = 4)),
    window(ts(x, 2001, frequency = 4), c(2001, 3), 2003), diffinv(x, xi = 2),
    convolve(x, rev(x)), convolve(x, x[1:3], type = "open"), convolve(x, x[1:3], type = "filter")
  )
  expect_compiled_whole(
    normals,
    stepfun(1:3, x[1:4])(c(0, 1, 2.5, 3)), stepfun(1:3, x[1:4], right = TRUE)(c(1, 3)),
    approx(round(x), x, c(-0.5, 0.2), ties = max)$y, approx(list(x = x, y = x^2), n = 5)$y
  )
  expect_compiled_whole(normals, lowess(x, x^2 + rev(x), delta = abs(x[1]) / 4))
  expect_compiled_whole(normals, isoreg(x)$yf, isoreg(x, rev(x))$yf)
})

test_that("inputs that R reads in its own way are left to it", {
  skip_without_device()
  allow_host_route()
  x <- normals[1, ]
  quarters <- ts(x, 2000, frequency = 4)
  days <- ts(x, 2000, frequency = 365.25)
  for (f in c(
    function(i) isoreg(cbind(x, rev(x) * i))$yf, function(i) isoreg(quarters * i)$x,
    function(i) end(days * i), function(i) convolve(x * i, c(a = 1, b = 2), type = "filter"),
    function(i) unlist(modifyList(list(a = 1, b = 2), list(i, b = i))),
    function(i) paste(plots$crop[seq_len(i - 1)], "z"),
    function(i) dffits(glm(plots$wet * i ~ x[1:6], poisson))
  )) {
    expect_equal(suppressMessages(gpu_map(f, 1:2)), mapply(f, 1:2))
  }
})

test_that("trees and their clusters match R's", {
  expect_compiled_whole(
    normals,
    hclust(dist(matrix(x, 6)))$height, hclust(as.dist(abs(outer(x, x, "-"))), "single")$height
  )
  expect_compiled_whole(
    normals,
    cutree(hclust(dist(x), "average"), 3), cutree(hclust(dist(x), "ward.D2"), h = 1)
  )
})

test_that("a QR decomposition and its uses match R's", {
  expect_compiled_whole(normals, {
    q <- qr(cbind(a = x[1:6], b = x[7:12]))
    list(
      q$rank, qr.R(q), qr.Q(q), qr.coef(q, x[6:1]), qr.resid(q, 1:6),
      qr.fitted(q, cbind(1:6, x[6:1])), qr.qty(q, x[2:7]), qr.qy(q, x[2:7])
    )
  })
  expect_compiled_whole(normals, solve(qr(matrix(x[1:9], 3)), 1:3))
})

test_that("other algebra matches R's", {
  expect_compiled_whole(
    normals,
    solve(matrix(x[1:4], 2), tol = 1e-30), lapply(svd(matrix(x, 4), nu = 1, nv = 0), abs),
    isSymmetric(crossprod(matrix(x, 4))), isSymmetric(matrix(x[1:9], 3)),
    cov.wt(matrix(x, 6), 1:6, cor = TRUE)[c(1, 2, 5)]
  )
})
