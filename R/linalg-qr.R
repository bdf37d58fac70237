# The QR decomposition. The object is base R's own, with a device matrix as its `qr`.

is_device_qr <- function(x) is.object(x) && inherits(x, "qr") && is.list(x) && is_gpu(x$qr)

fetch_qr <- function(qr) {
  if (is_device_qr(qr)) qr$qr <- fetch(qr$qr)
  qr
}

#' @export
qr.gpuArray <- function(x, tol = NULL, LAPACK = FALSE, ...) {
  # Rounding to floats leaves more than base R's 1e-7 of a dependent column.
  if (is.null(tol)) tol <- if (cpp_type(x) == "float") 1e-5 else 1e-7
  route_dense(list(x),
    wrap = FALSE, each = 0.7,
    device = if (check_flag(LAPACK, "LAPACK")) decline("`LAPACK` is TRUE") else device_qr(x, tol),
    # If this package called qr() itself, R CMD check would take the masks below for its methods.
    host = rewrap_parts(qr.default(fetch(x), tol = tol, LAPACK = LAPACK, ...), "qr", x)
  )
}

device_qr <- function(x, tol) {
  x <- as_matrix(x)
  result <- cpp_qr(x, nrow(x), check_number(tol, "tol"))
  shape <- attributes(x)
  if (!is.null(colnames(x))) shape$dimnames[[2]] <- colnames(x)[result$pivot]
  result$qr <- cpp_with_attributes(result$qr, shape)
  structure(result, class = "qr")
}

# route() for base R's function `name` of a decomposition and `...`, of which `y` is data.
route_qr <- function(name, qr, y, device, ...) {
  if (!is.qr(qr)) abort("type", "argument is not a QR decomposition")
  route_dense(c(list(qr$qr), y), each = 0.1, host = {
    do.call(masked_function(name), c(list(fetch_qr(qr)), fetch_all(y), list(...)))
  }, device = {
    if (isTRUE(attr(qr, "useLAPACK"))) decline("the decomposition is LAPACK's")
    sizes <- dim(qr$qr)
    valid <- is.matrix(qr$qr) && all(sizes > 0) && isTRUE(qr$rank %in% 0:min(sizes)) &&
      length(qr$qraux) == sizes[2] &&
      (identical(qr$pivot, seq_len(sizes[2])) || setequal(qr$pivot, seq_len(sizes[2])))
    if (valid) device else decline("the decomposition is empty or incomplete")
  })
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

# A mask for a function of `qr` and perhaps `y`.
mask_qr <- function(name, device) {
  when <- quote(is_device_qr(qr))
  if (any(names(formals(device)) == "y")) when <- call("||", when, any_on_device("y"))
  mask(name, when = when, device = device)
}

# The mask of a function whose result has y's shape.
mask_qr_like_y <- function(job) {
  name <- paste0("qr.", job)
  mask_qr(name, function(qr, y) {
    route_qr(name, qr, list(y), apply_qr_to_finite(job, qr, y))
  })
}

qr.qy <- mask_qr_like_y("qy")
qr.qty <- mask_qr_like_y("qty")
qr.resid <- mask_qr_like_y("resid")

qr.fitted <- mask_qr("qr.fitted", function(qr, y, k = qr$rank) {
  route_qr("qr.fitted", qr, list(y), k = k, device = {
    if (check_sizes(k, "k") > qr$rank) abort("size", "'k' is too large")
    # Base R gives y itself when there is nothing to fit with.
    apply_qr_to_finite(if (k < 1) "qy" else "fitted", qr, y, k)
  })
})

qr.coef <- mask_qr("qr.coef", function(qr, y) {
  route_qr("qr.coef", qr, list(y), device = {
    labels <- colnames(qr$qr)[base::order(qr$pivot)]
    shape_as_solution(apply_qr("coef", qr, y), y, ncol(qr$qr), labels, colnames(y))
  })
})

qr.Q <- mask_qr("qr.Q", function(qr, complete = FALSE, Dvec) {
  scales <- if (!missing(Dvec)) fetch(Dvec)
  on_device <- function() {
    rows <- nrow(qr$qr)
    cols <- if (check_flag(complete, "complete")) rows else min(dim(qr$qr))
    start <- cpp_extend_identity(NULL, 0, rows, cols, cpp_type(qr$qr))
    if (!is.null(scales)) {
      if (!is.numeric(scales) || length(scales) != cols) decline("`Dvec` does not fit Q")
      start <- start * cpp_view(as_operand(as.double(scales), qr$qr), 0, c(rows, cols), c(0, 1))
    }
    with_attributes(apply_qr("Q", qr, with_attributes(start, dim = c(rows, cols))), dim = c(rows, cols))
  }
  if (is.null(scales)) {
    return(route_qr("qr.Q", qr, list(), on_device(), complete))
  }
  route_qr("qr.Q", qr, list(), on_device(), complete, scales)
})

qr.R <- mask_qr("qr.R", function(qr, complete = FALSE, ...) {
  route_qr("qr.R", qr, list(), complete, device = {
    x <- qr$qr
    height <- if (check_flag(complete, "complete")) nrow(x) else min(dim(x))
    labels <- dimnames(x)
    if (!is.null(labels[[1]])) labels[[1]] <- labels[[1]][seq_len(height)]
    with_attributes(cpp_upper_triangle(x, nrow(x), height), dim = c(height, ncol(x)), dimnames = labels)
  })
})

qr.solve <- mask(
  "qr.solve",
  when = call("||", any_on_device(c("a", "b")), quote(is_device_qr(a))),
  device = function(a, b, tol = NULL) {
    if (!is.qr(a)) {
      if (is.data.frame(a)) a <- base::as.matrix(a)
      a <- qr.gpuArray(as_operand(a, if (!missing(b)) b), tol)
    }
    if (a$rank != min(dim(a$qr))) abort("singular", "singular matrix 'a' in solve")
    solve_with_qr(a, b)
  }
)

solve_with_qr <- function(qr, b) {
  n <- ncol(qr$qr)
  if (missing(b)) {
    if (n != nrow(qr$qr)) abort("shape", "only square matrices can be inverted")
    b <- base::diag(1, n)
  }
  x <- qr.coef(qr, b)
  x[is.na(x)] <- 0
  x
}
