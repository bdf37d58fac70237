#' Linear algebra on the device
#'
#' The products, solvers and factorisations of [gpufuse-functions] take device matrices of doubles
#' or floats, alone or beside host operands, and give base R's results and errors. [gpufuse-package]
#' says which work is left to base R.
#'
#' Write products as usual. `t(X) %*% Y` stores no transpose. `t(X) %*% X` and `t(X) %*% (w * X)`
#' compute half of the result, which is then exactly symmetric.
#'
#' `qr()` returns base R's own object with a device matrix inside, so a rank-deficient matrix gets
#' base R's rank, pivoting and `NA` coefficients. Eigenvalues, singular values and the `sdev` of
#' `prcomp()` are plain vectors; the matrices beside them are device arrays.
#'
#' @section Differences from base R:
#' * The signs of eigenvectors and singular vectors may differ, as they do between LAPACKs.
#'   Eigenvalues and singular values are accurate to a few roundings of the largest one.
#' * In `qr()`, rounding decides whether a column is dependent when its remainder is close to `tol`,
#'   and the sign of a row of `R` whose leading element is a computed zero.
#' * For floats, the default `tol` is `2^-23` in `solve()`, `100 * 2^-23` in `isSymmetric()` and
#'   `1e-5` in `qr()`. Without doubles, `qr()` of many dummy columns may need `tol = 1e-3`.
#'
#' @section The host route:
#' It serves complex matrices, `eigen()` of a matrix that is not symmetric, `chol(pivot = TRUE)`,
#' `chol()` of a matrix with missing values, `qr(LAPACK = TRUE)`, and the QR of columns whose
#' lengths pass `1e120` or `1e-120` (for floats, `1e12`). On a CPU device it also serves
#' `eigen()` and `svd()` where both dimensions exceed 1024.
#'
#' @name gpufuse-linear-algebra
#' @examples
#' X <- gpuMatrix(cbind(1, as.matrix(datasets::longley[1:6])))
#' y <- datasets::longley$Employed
#' decomposition <- qr(X)
#' qr.coef(decomposition, y)
#' sqrt(diag(chol2inv(qr.R(decomposition))))
#' svd(X)$d
NULL
