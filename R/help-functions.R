#' What runs on the device
#'
#' These functions take device arrays, alone or mixed with host values, and give base R's results.
#' Arrays come back as device arrays. Single numbers, ranges, quantiles and tables are plain values.
#' Work that is too small to gain runs in base R: see [gpufuse-package].
#'
#' | Topic | Functions |
#' |---|---|
#' | Operators | `+ - * / ^ %% %/%`, comparisons, `!`, `&` and the or operator |
#' | Mathematics | The [Math][base::groupGeneric] group, `log2`, `log10` |
#' | Tests | `is.na`, `is.nan`, `is.finite`, `is.infinite`, `anyNA` |
#' | Element-wise | `ifelse`, `pmin`, `pmax`, `atan2`, `xor`, `as.integer`, `as.logical` |
#' | Subscripts | `[`, `[[`, `[<-`, `[[<-`, `replace`, `head`, `tail`, `rev`, `diff` |
#' | Shape | `dim<-`, `names<-`, `dimnames<-`, `length<-`, `unname`, `drop`, `aperm` |
#' | Building | `c`, `cbind`, `rbind`, `rep`, `rep_len`, `matrix`, `array`, `diag`, `diag<-` |
#' | | `row`, `col`, `lower.tri`, `upper.tri`, `embed`, `toeplitz` |
#' | Summaries | `sum`, `prod`, `min`, `max`, `range`, `any`, `all`, `mean` |
#' | Scans | `cumsum`, `cumprod`, `cummin`, `cummax`, `which` |
#' | Order | `sort`, `order`, `rank`, `median`, `quantile`, `IQR`, `mad` |
#' | Equal values | `unique`, `duplicated`, `anyDuplicated`, `match`, `%in%` |
#' | Runs | `rle`, which gives an ordinary object |
#' | Complex numbers | Arithmetic, `==`, `!=`, `Re`, `Im`, `Mod`, `Arg`, `Conj`, `abs` |
#' | | `sqrt`, `exp`, `log`, `sum`, `mean`, `t`, `complex`, subscripts |
#' | Moments | `var`, `sd`, `weighted.mean`, `scale` |
#' | Association | `cov`, `cor`: see [gpufuse-cor] |
#' | Extremes | `which.min`, `which.max`, `max.col` |
#' | Margins | `rowSums`, `colSums`, `rowMeans`, `colMeans`, `sweep`, `outer`, `%o%` |
#' | `apply` of | `sum`, `mean`, `min`, `max`, `range`, `prod`, `sd`, `var`, `any`, `all`, `anyNA` |
#' | | `which.min`, `which.max`, `cumsum`, `cumprod`, `cummin`, `cummax`, `rev`, `diff` |
#' | | `sort`, `order`, `rank`, `median`, `quantile`, `IQR`, `mad` |
#' | | Functions of your own: see [gpufuse-compiled] |
#' | Groups | `tabulate`, `findInterval`, `rowsum`, `table`, `split`, `tapply`, `ave` |
#' | Factors | `factor`, `as.factor`, `cut`, which give ordinary factors |
#' | Missing values | `complete.cases`, `na.omit` |
#' | Fourier transforms | `fft`, `mvfft`: see [gpufuse-fft] |
#' | Distances | `mahalanobis`, `dist`: see [distance()]; `cmdscale` |
#' | Matrices | `%*%`, `solve`, `qr`, `svd` and the others of [gpufuse-linear-algebra] |
#' | Distributions | `dnorm`, `pgamma`, `qt` and the others of [gpu_distributions] |
#' | Special functions | `beta`, `lbeta`, `choose`, `lchoose` |
#'
#' Where base R does not dispatch on a class, gpufuse masks the function. For host data a mask
#' calls the function that R would have found without gpufuse. That function's errors name it as,
#' for example, `table.unmasked`.
#'
#' `x[]`, `as.vector()`, `as.numeric()` and `as.matrix()` give plain R objects, and
#' `data.frame()` plain columns. R chooses the method of `c()` and `[` by the first argument, so
#' `c(1, x)` and `host[x]` are plain too.
#'
#' @section Differences from a plain vector:
#' * A device array has a class, which `class()`, `inherits()` and `identical()` see.
#' * Inside other packages `is.vector()` is `FALSE` for it and `is.object()` is `TRUE`. If a
#'   function refuses it, as `Matrix::Diagonal()` does, pass `x[]`.
#' * Inside a package that does not import gpufuse, `as.integer()` and `as.logical()` give plain
#'   vectors.
#' * `ifelse()` evaluates both branches.
#' * `x[i] <- value` with numeric subscripts changes `x` in place, unless another array still reads
#'   it. From R 4.5 on it copies `x`. Either way a call takes microseconds, so assign in bulk.
#' * Warnings about values are raised when the values are computed.
#' * Mathematical functions may differ from R's in the last bits. `+ - * /` and `sqrt` do not.
#' * `max.col()` breaks random ties with other random numbers than base R's.
#' * A float array keeps `is.na()` but may not keep `NA` apart from `NaN`.
#' * `cumsum()` and its kin stay `NaN` when an `NA` follows, as in R 4.2. R 4.5 turns to `NA`.
#' * On R 4.2, an operator between a device array and a date, factor, time series or data frame
#'   warns of incompatible methods. Use `x[]` there.
#'
#' @name gpufuse-functions
#' @evalNamespace mask_exports()
#' @evalRd mask_aliases()
#' @examples
#' x <- gpuVector(c(a = 1, b = 4, c = NA))
#' sqrt(x) + 1
#' mean(x, na.rm = TRUE)
NULL
