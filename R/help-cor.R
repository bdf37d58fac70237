#' Covariance and correlation on the device
#'
#' [stats::cov()] and [stats::cor()] take device arrays as `x`, `y` or both, with every `use`, and
#' the methods `"pearson"` and `"spearman"`. `"kendall"` runs on the host. The result is a
#' gpuMatrix, or a plain number for two vectors.
#'
#' Values are centred before they are multiplied, so a large mean costs no digits. Values whose
#' squares overflow or underflow, such as `1e200`, go to the host. Spearman's correlation with
#' `use = "pairwise.complete.obs"` ranks each pair of columns anew if any value is missing, which is
#' much more work than the other choices.
#'
#' @name gpufuse-cor
#' @examples
#' X <- gpuMatrix(airquality[1:4])
#' cor(X, use = "pairwise.complete.obs")
#' cov(X, airquality$Month, use = "complete.obs")
NULL
