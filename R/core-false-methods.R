# By their names, R takes masks such as max.col() for S3 methods. Registering real
# methods for those classes tells it, and R CMD check, that they are not.

#' @rawNamespace S3method(max, col, max_as_usual)
#' @rawNamespace S3method(which, max, which_as_usual)
#' @rawNamespace S3method(which, min, which_as_usual)
NULL

max_as_usual <- function(..., na.rm = FALSE) NextMethod()
which_as_usual <- function(x, arr.ind = FALSE, useNames = TRUE, ...) NextMethod()
