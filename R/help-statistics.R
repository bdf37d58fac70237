#' Clusters, series and distributions of large data
#'
#' Inside [with_gpu()] these functions do their large work on the device. Their own code still
#' checks the arguments and builds the result, so objects, errors and warnings are the usual ones.
#' `density()` and `hist()` also take a device array directly.
#'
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
#' with_gpu(kmeans(iris[1:4], 3, nstart = 5))$size
NULL
