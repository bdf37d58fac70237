#' Probability distributions on the device
#'
#' The densities, distribution functions and quantiles of [stats::Distributions].
#' Host vectors stream through the device and come back as a host vector. With a device array among
#' the arguments the result is a lazy device array, and plain `pgamma()` and the others work too.
#'
#' A non-zero `ncp` takes the host route. See also `vignette("statistics", "gpufuse")`.
#'
#' @eval distribution_tags()
#' @param x,q,p Points or probabilities: numeric vectors, on the host or the device.
#' @param mean,sd,meanlog,sdlog,min,max,rate,location,scale,shape,shape1,shape2 Parameters, as in
#'   stats. Each may be a vector on the host or the device, and all are recycled to the longest.
#' @param df,df1,df2,ncp,size,prob,lambda,mu More parameters, under the same rules.
#' @param log,log.p Whether densities or probabilities are logarithms.
#' @param lower.tail Whether probabilities are \eqn{P(X \le x)}, or else \eqn{P(X > x)}.
#' @param type `"double"`, or `"float"` for devices without double precision. By default, that of
#'   the device arrays, and otherwise `"double"`.
#' @returns The values, with the attributes of the longest argument. Invalid parameters give `NaN`
#'   and a warning.
#' @seealso [gpu_runif()] for random values.
#' @examples
#' gpu_dnorm(c(-1, 0, 1))
#' gpu_qgamma(-1e4, shape = 3, lower.tail = FALSE, log.p = TRUE)
#'
#' x <- gpu_rpois(1e5, 4)
#' optimize(function(lambda) sum(dpois(x, lambda, log = TRUE)), c(1, 10), maximum = TRUE)
#' @name gpu_distributions
NULL
