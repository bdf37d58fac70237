# The QR decomposition. The object is base R's own, with a device matrix as its `qr`.

define("qr", "Least squares",
  # Rounding to floats leaves more than base R's 1e-7 of a dependent column.
  before = quote(tol <- tol %else% if (cpp_type(x) == "float") 1e-5 else 1e-7),
  cost = factorising(x, 0.7), wrap = wrap_parts("qr"),
  device = function(x, tol = NULL, LAPACK = FALSE, ...) {
    if (check_flag(LAPACK, "LAPACK")) decline("`LAPACK` is TRUE") else device_qr(x, tol)
  },
  compiled = function(x, tol = 1e-07) householder_qr(as.matrix(x), tol)
)

device_qr <- function(x, tol) {
  x <- as_matrix(x)
  result <- cpp_qr(x, nrow(x), check_number(tol, "tol"))
  shape <- attributes(x)
  if (!is.null(colnames(x))) shape$dimnames[[2]] <- colnames(x)[result$pivot]
  result$qr <- cpp_with_attributes(result$qr, shape)
  structure(result, class = "qr")
}

# The record of a function of a decomposition `qr` and perhaps of data `y`.
define_qr <- function(names, device, ...) {
  takes_y <- is.element("y", names(formals(device)))
  operands <- if (takes_y) quote(list(qr$qr, y)) else quote(list(qr$qr))
  body(device) <- call("{", quote(check_decomposition(qr)), body(device))
  define(names, "Least squares",
    via = "mask", on = c("qr", if (takes_y) "y"), device = device, ...,
    when = any_of(c(holds_device_qr("qr"), if (takes_y) quote(is_gpu(y)))),
    before = quote(if (!is.qr(qr)) abort("type", "argument is not a QR decomposition")),
    cost = c(factorising(qr$qr, 0.1), operands = operands),
    host = quote({
      qr$qr <- fetch(qr$qr)
      call_original(.name)
    })
  )
}

holds_device_qr <- function(name) {
  bquote(!missing(.(as.name(name))) && is.list(.(as.name(name))) && is_gpu(.(as.name(name))$qr))
}

check_decomposition <- function(qr) {
  if (isTRUE(attr(qr, "useLAPACK"))) decline("the decomposition is LAPACK's")
  sizes <- dim(qr$qr)
  valid <- is.matrix(qr$qr) && all(sizes > 0) && isTRUE(qr$rank %in% 0:min(sizes)) &&
    length(qr$qraux) == sizes[2] &&
    (identical(qr$pivot, seq_len(sizes[2])) || setequal(qr$pivot, seq_len(sizes[2])))
  if (!valid) decline("the decomposition is empty or incomplete")
}

apply_qr <- function(job, qr, y, rank = qr$rank) {
  if (is_dist(y)) decline("`y` is a set of distances")
  if (dim(as_matrix(y))[1] != nrow(qr$qr)) {
    abort("shape", "'qr' and 'y' must have the same number of rows")
  }
  cpp_qr_apply(job, qr$qr, nrow(qr$qr), qr$qraux, rank, qr$pivot, y)
}

# Base R refuses a `y` that is not finite everywhere but in qr.coef().
apply_qr_to_finite <- function(job, qr, y, rank = qr$rank) {
  finite <- if (is_gpu(y)) length(y) == 0 || is.finite(cpp_norm(y, 0, "M")) else all(is.finite(y))
  if (!finite && !(job == "resid" && rank == 0)) abort("value", "NA/NaN/Inf in 'y'")
  cpp_with_attributes(apply_qr(job, qr, y, rank), attributes(y))
}

define_qr(c("qr.qy", "qr.qty", "qr.resid"), function(qr, y) {
  apply_qr_to_finite(substring(.name, 4), qr, y)
}, compiled = function(qr, y) reflected(qr, y, .name))

define_qr("qr.fitted", forces = c("qr", "k", "y"), function(qr, y, k = qr$rank) {
  if (check_sizes(k, "k") > qr$rank) abort("size", "'k' is too large")
  # Base R gives y itself when there is nothing to fit with.
  apply_qr_to_finite(if (k < 1) "qy" else "fitted", qr, y, k)
}, compiled = function(qr, y) reflected(qr, y, .name))

define_qr("qr.coef", function(qr, y) {
  labels <- colnames(qr$qr)[base::order(qr$pivot)]
  shape_as_solution(apply_qr("coef", qr, y), y, ncol(qr$qr), labels, colnames(y))
}, compiled = function(qr, y) {
  with_names_of(backsolve(unname(qr$qr), unname(reflected(qr, y, "qr.qty"))), qr$qr, y)
})

define_qr("qr.Q", function(qr, complete = FALSE, Dvec) {
  sizes <- c(nrow(qr$qr), if (check_flag(complete, "complete")) nrow(qr$qr) else min(dim(qr$qr)))
  start <- cpp_extend_identity(NULL, 0, sizes[1], sizes[2], cpp_type(qr$qr))
  if (!missing(Dvec)) {
    if (!is.numeric(Dvec) || length(Dvec) != sizes[2]) decline("`Dvec` does not fit Q")
    start <- start * cpp_view(as_operand(as.double(Dvec), qr$qr), 0, sizes, c(0, 1))
  }
  with_attributes(apply_qr("Q", qr, with_attributes(start, dim = sizes)), dim = sizes)
}, compiled = function(qr, complete = FALSE) {
  n <- nrow(qr$qr)
  reflected(qr, diag(1, n, if (.is_set(complete)) n else ncol(qr$qr)), "qr.qy")
})

define_qr("qr.R", function(qr, complete = FALSE, ...) {
  x <- qr$qr
  sizes <- c(if (check_flag(complete, "complete")) nrow(x) else min(dim(x)), ncol(x))
  labels <- dimnames(x)
  if (!is.null(labels[[1]])) labels[[1]] <- labels[[1]][seq_len(sizes[1])]
  with_attributes(cpp_upper_triangle(x, nrow(x), sizes[1]), dim = sizes, dimnames = labels)
}, compiled = function(qr) {
  top <- qr$qr[seq_len(ncol(qr$qr)), , drop = FALSE]
  top * upper.tri(top, diag = TRUE)
})

define("qr.solve", "Least squares",
  via = "mask", on = c("a", "b"), forces = c("a", "tol", "b"),
  when = call("||", quote(is_gpu(a) || is_gpu(b)), holds_device_qr("a")),
  direct = function(a, b, tol = NULL) {
    if (!is.qr(a)) {
      if (is.data.frame(a)) a <- base::as.matrix(a)
      # If this package called qr(), R CMD check would take the masks above for its methods.
      a <- registry$qr$entry(as_operand(a, if (!missing(b)) b), tol)
    }
    solve_with_qr(a, b, "solve")
  },
  compiled = function(a, b, tol = 1e-07) {
    a <- as.matrix(a)
    if (missing(b)) {
      stopifnot("`a` is not square" = nrow(a) == ncol(a))
      least_squares_solution(a, diag(nrow(a)), tol)
    } else {
      least_squares_solution(a, b, tol)
    }
  }
)

solve_with_qr <- function(qr, b, label) {
  if (qr$rank != min(dim(qr$qr))) {
    abort("singular", "singular matrix 'a' in ", label, precision_hint("singular", list(qr$qr)))
  }
  n <- ncol(qr$qr)
  if (missing(b)) {
    if (n != nrow(qr$qr)) abort("shape", "only square matrices can be inverted")
    b <- base::diag(1, n)
  }
  x <- qr.coef(qr, b)
  x[is.na(x)] <- 0
  x
}
