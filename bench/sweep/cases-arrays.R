# Building, subscripts, reshaping and transfers.

types <- c("double", "float", "integer")
matrices <- paste("double", shapes)

cases(
  "transfers", c("double", "float"),
  gpuVector(host, type = type), gpuMatrix(host_matrix, type = type), as.vector(x + 1L),
  largest = 1e7
)
cases(
  "transfers", "double",
  as.gpuVector(host), as.gpuMatrix(host_matrix), gpuArray(host, c(n / 10, 5, 2)), as.double(-x),
  as.matrix(-X), as.array(-X), as.complex(-x), x + host,
  largest = 1e7
)
cases(
  "host", "double",
  as.data.frame(X), poly(x, 2), diffinv(x), all.equal(x, y), cmdscale(given(dist(cube[, , 1]))),
  kernapply(x, stats::kernel("daniell", 2)),
  largest = 1e5
)
cases(
  "transfers", "double",
  vclVector(host), as.vclVector(host), vclMatrix(host_matrix), factor(few), as.factor(some),
  cut(x, -3:3), split(x, few),
  largest = 1e7
)
cases(
  "attributes", "double",
  `dim<-`(x, c(n / 10, 10)), `names<-`(x, NULL), `dimnames<-`(X, NULL), drop(X), is.vector(x),
  capture.output(print(X)), capture.output(str(x)), x[[5]], x[5], head(x), tail(x), tail(X),
  diag(X), xtfrm(x), gpuVector(length = n),
  moves = "result"
)
cases(
  "subscripts", types,
  x[shuffle], x[half], x[rare], x[x > 0], rev(x), diff(x), c(x, y), rep(x, 2), rep(x, each = 2)
)
cases(
  "subscripts", "double",
  x[-1], x[2:n], x[c(TRUE, FALSE)], x[-given(shuffle[1:100])], x[-c(2, 50, 70)], x[few],
  x[given(shuffle + 0)], subset(x, half), which(half), which(rare), rep(x, counts), rep.int(x, 2),
  rep_len(short, n), diff(x, 2, 3), `length<-`(x, n + 5), c(x, 1), append(x, 1, 10),
  which(X > 0, arr.ind = TRUE), X[given(cbind(rows, columns))]
)
cases("subscripts", "double", x[given(sample(n))], x[given(half[])], largest = 1e7)
cases(
  "assignment", c("double", "integer"),
  `[<-`(x, half, 0L), `[<-`(x, shuffle, y), `[<-`(x, few, y), `[<-`(x, half, given(y[half])),
  `[<-`(x, 5, 0L), `[[<-`(x, 5, 0L), `[<-`(x, -1, 0L), `diag<-`(X, 1L)
)
cases(
  "matrices", c(matrices, "float square", "integer tall"),
  t(X), X[rows, ], X[, columns], X[-1, ], X[, -1], X[column > 0, ], cbind(X, Y), rbind(X, Y),
  cbind(1, X), diff(X), X * column, sweep(X, 2, row), `[<-`(X, 2, , row), `[<-`(X, , 2, column),
  `[<-`(X, rows, , Y), outer(column, row)
)
cases("matrices", matrices, X[2, ], X[, 2], moves = "result")
cases(
  "matrices", "double",
  X + t(X), isSymmetric(X), isSymmetric(given(X + t(X))), diag(short), matrix(x, 10, byrow = TRUE),
  array(short, c(n / 10, 10)), aperm(cube), aperm(cube, c(2, 1, 3)), aperm(cube, c(1, 3, 2)),
  cube[, -1, ], cbind(x, y), rbind(x, y), short %o% short, outer(short, short, pmin),
  kronecker(X, diag(2)), diag(2) %x% X, X[lower.tri(X)]
)
cases("matrices", "double", row(X), col(X), upper.tri(X), embed(x, 3), toeplitz(short), rle(half))
cases(
  "gpuR", "double",
  deepcopy(x), slice(x, 2, n), block(X, 2, nrow(X), 2, ncol(X)), identity_matrix(length(short)),
  local(inplace(`+`, x, y))
)
