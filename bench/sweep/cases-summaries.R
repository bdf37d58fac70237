# Reductions, scans, sorting, matching, margins and groups.

types <- c("double", "float", "integer")
awkward <- paste("double", c("sorted", "constant", "ties"))
matrices <- paste("double", shapes)

cases("reductions", c(types, "double odd"), calls = for_each(c(
  "sum", "prod", "min", "max", "range", "mean", "var", "sd", "which.min", "which.max", "anyNA",
  "cumsum", "cumprod", "cummin", "cummax"
), f(x)))
cases(
  "reductions", "double missing",
  sum(x), sum(x, na.rm = TRUE), mean(x, na.rm = TRUE), max(x, na.rm = TRUE), sd(x, TRUE), cumsum(x),
  median(x, TRUE), mad(x, na.rm = TRUE), sort(x), order(x), rank(x), unique(x)
)
cases("reductions", "double", any(rare), all(half), sum(half), weighted.mean(x, p), cor(x, y))
cases(
  "sorting", c(types, awkward),
  sort(x), order(x), rank(x), median(x), quantile(x), unique(x), duplicated(x), match(x, y)
)
cases(
  "sorting", "double",
  sort(x, TRUE), order(few, x), order(few), order(shuffle), rank(x, ties.method = "first"), IQR(x),
  mad(x), mean(x, 0.1), quantile(x, 1:99 / 100), summary(x), anyDuplicated(x), anyDuplicated(few),
  some %in% c(3, 5, 8), match(some, 1:1000), unique(many), cor(x, y, method = "spearman"),
  findInterval(x, -3:3), findInterval(x, given(sort(short))), findInterval(x, ordered)
)
cases(
  "groups", "double",
  tabulate(few), tabulate(some), tabulate(many), tabulate(given(few * 0L + 1L), 1e4),
  tabulate(given(sort(many))), rowsum(x, few), rowsum(x, some), rowsum(x, many),
  rowsum(x, given(few + 0.5))
)
cases("groups", "double", table(some), table(few, counts), tapply(x, some, mean), ave(x, some))
cases("groups", c("double missing thin", "double tall"), complete.cases(X), na.omit(X))
cases("groups", c("float", "integer"), rowsum(x, few), rowsum(x, some))
cases("groups", c("double tall", "double thin"), rowsum(X, row_groups))
cases("groups", c("double ties tall", "double ties thin"), unique(X), duplicated(X))

cases(
  "margins", c(matrices, "float tall", "integer tall"),
  rowSums(X), colSums(X), rowMeans(X), colMeans(X), scale(X), max.col(X), max.col(X, "first")
)
for (margin in c(1, 2)) {
  applied <- function(...) lapply(c(...), function(f) call("apply", quote(X), margin, str2lang(f)))
  cases("apply", matrices, calls = applied(
    "max", "sd", "which.max", "cumsum", "median", "sort", "rank", "quantile",
    "function(v) sum(v^2)", "function(v) v / sum(v)"
  ))
  cases("apply", "double tall", calls = applied(
    "prod", "range", "anyNA", "cummax", "rev", "diff", "order", "IQR", "mad"
  ))
}
cases("apply", "double", apply(cube, 2, sum), apply(cube, c(1, 3), max), rowSums(cube, dims = 2))
cases("norms", matrices, norm(X, "O"), norm(X, "I"), norm(X, "F"))
