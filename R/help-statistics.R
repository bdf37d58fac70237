#' Models, clusters, series and distributions of large data
#'
#' Inside [with_gpu()] these functions do their large work on the device. Their own code still
#' checks the arguments and builds the result, so objects, errors and warnings are the usual ones.
#' `density()` and `hist()` also take a device array directly.
#'
#' * **Models:** `lm()`, `glm()`, `lm.fit()`, `lm.wfit()` and `glm.fit()`, their methods, and what
#'   is built on them, such as `aov()`, `MASS::rlm()` and `MASS::glm.nb()`.
#' * **Clusters:** `kmeans()`, `class::knn()` and `class::knn.cv()`. See also [gpu_knn()].
#' * **Distributions:** `density()`, `hist()`, `ecdf()`, `boxplot.stats()` and `fivenum()`.
#' * **Tests:** `p.adjust()`, `wilcox.test()`, `kruskal.test()` and `ks.test()`.
#' * **Series:** `filter()`, `convolve()`, `acf()`, `pacf()`, `ccf()`, `spec.pgram()`, `runmed()`,
#'   `approx()` and `approxfun()`.
#' * **matrixStats:** the `row` and `col` versions of `Sds`, `IQRs`,
#'   `r code_list(names(margin_forms))`.
#'
#' Interpolation, moving filters, running medians, histograms and `class::knn()` give exactly base
#' R's values. The others may differ in the last digits. All need a device with double precision,
#' and the clusters and series must fit on it.
#'
#' @section lm() and glm():
#' The model frame and the model matrix are built on the device, and a matrix that does not fit is
#' streamed. Any family works, also one that you have written in R. The fit has base R's rank,
#' pivoting and `NA` coefficients, and the accuracy of a QR decomposition. Its long parts, such as
#' the residuals, are downloaded when something outside `with_gpu()` reads or saves them. So call
#' `summary()`, `predict()` and the other methods inside too. A CPU device leaves the fit to R.
#'
#' @section kmeans():
#' `algorithm = "Lloyd"` gives base R's clusters, from given centres and from random ones.
#'
#' The default, Hartigan and Wong's algorithm, moves one point at a time, which a GPU cannot do.
#' From random starts, the device takes the same starts by another path to clusters at which that
#' algorithm would also stop: moving any one point would not lower the sum of squares. They are as
#' good on average, but **need not be the clusters that base R finds from the same seed**. Up to 500
#' passes over the data count as one iteration, in `iter` and `iter.max`.
#'
#' From given centres Hartigan and Wong's algorithm runs in base R, as MacQueen's always does.
#'
#' @section The host route:
#' * A recursive `filter()` with over 64 coefficients or an infinite value, or one so unstable that
#'   it overflows or magnifies its own rounding errors.
#' * matrixStats' running sums and `LogSumExps` of missing values, and its `Mads`, `Quantiles` and
#'   `LogSumExps` of infinite ones.
#'
#' @name gpufuse-statistics
#' @examples
#' set.seed(1)
#' x <- cumsum(rnorm(1e4))
#' with_gpu({
#'   trend <- runmed(x, 101)
#'   acf(x - trend, 5, plot = FALSE)
#' })
#' with_gpu(coef(glm(am ~ wt, binomial, mtcars)))
#' with_gpu(kmeans(iris[1:4], 3, nstart = 5))$size
NULL
