# By their names, R takes masks such as max.col() and qr.R() for S3 methods. Registering real
# methods for those classes tells it, and R CMD check, that they are not.

#' @rawNamespace S3method(max, col, max_as_usual)
#' @rawNamespace S3method(which, max, which_as_usual)
#' @rawNamespace S3method(which, min, which_as_usual)
#' @evalNamespace qr_registrations()
NULL

max_as_usual <- function(..., na.rm = FALSE) NextMethod()
which_as_usual <- function(x, arr.ind = FALSE, useNames = TRUE, ...) NextMethod()
qr_as_usual <- function(x, ...) NextMethod()

# R 4.2 knows that these are no methods, and its check objects if they are registered.
qr_registrations <- function() {
  classes <- sub("^qr\\.", "", grep("^qr\\.", names(masks), value = TRUE))
  sprintf('if (getRversion() >= "4.3.0") S3method(qr, %s, qr_as_usual)', classes)
}
