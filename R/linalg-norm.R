# Norms, symmetry and Kronecker products.

define("norm", "Linear algebra",
  via = "mask", forces = c("type", "x"), wrap = FALSE,
  device = function(x, type = "O", ...) {
    if (identical(type, "2")) {
      return(if (anyNA(x)) NA_real_ else svd(x, 0, 0)$d[1])
    }
    if (!is.matrix(x)) abort("shape", "'A' must be a numeric matrix")
    # So that this version of R says which types there are.
    as_users_call(base::norm(base::diag(1), type))
    cpp_norm(x, nrow(x), chartr("1E", "OF", toupper(type[1])))
  },
  compiled = function(x, type = "O") {
    stopifnot("`x` is empty" = length(x) > 0, "`x` is not finite" = is.finite(x))
    sizes <- abs(as.double(x))
    largest <- max(sizes)
    euclidean <- function() if (largest == 0) 0 else largest * sqrt(sum((sizes / largest)^2))
    if (!is.matrix(x)) {
      return(switch(type, "2" = euclidean(), stop("this `type` needs a matrix")))
    }
    switch(type,
      O = , o = , "1" = max(colSums(abs(x))),
      I = , i = max(rowSums(abs(x))),
      F = , f = euclidean(),
      M = , m = largest,
      stop("this `type` is not supported")
    )
  }
)

define("isSymmetric", "Linear algebra",
  on = "object", wrap = FALSE,
  before = quote({
    if (!is.matrix(object) || nrow(object) != ncol(object)) {
      return(FALSE)
    }
    if (is.null(tol)) tol <- 100 * if (cpp_type(object) == "float") 2^-23 else .Machine$double.eps
  }),
  device = function(object, tol = NULL, tol1 = 8 * tol, ...) {
    if (!all(...names() %in% "check.attributes") || length(...names()) != ...length()) {
      decline("all.equal() has further arguments")
    }
    labels <- dimnames(object)
    same_labels <- isFALSE(list(...)$check.attributes) || isTRUE(all.equal(labels, rev(labels)))
    same_labels && has_symmetric_values(with_attributes(object, dim = dim(object)), tol, tol1)
  },
  compiled = function(object) {
    if (!.in_r("identical", rownames(object), colnames(object)) || nrow(object) != ncol(object)) {
      return(FALSE)
    }
    gaps <- abs(unname(object) - t(unname(object)))
    is_symmetric <- all(gaps <= 2^-48 * abs(object))
    stopifnot("rounding decides" = is_symmetric || max(gaps) > 1e-6 * max(abs(object), 1))
    is_symmetric
  }
)

has_symmetric_values <- function(x, tol, tol1) {
  if (isFALSE(any(x != t(x)))) {
    return(TRUE)
  }
  n <- nrow(x)
  if (length(tol1) > 0 && n > 1) {
    for (i in base::unique(c(1, 2, n - 1, n))) {
      if (!isTRUE(all.equal(fetch(x[i, ]), fetch(x[, i]), tolerance = tol1))) {
        return(FALSE)
      }
    }
  }
  # all.equal() takes the mean difference of the elements that differ, relative to their mean size.
  if (any(is.na(x) != is.na(t(x)))) {
    return(FALSE)
  }
  differs <- !is.na(x) & x != t(x)
  mean_of <- function(values) sum(ifelse(differs, abs(values), 0)) / sum(differs)
  size <- mean_of(x)
  !any(differs) || isTRUE(
    mean_of(x + 0 - t(x)) <= tol * if (is.finite(size) && size > tol) size else 1
  )
}

define("kronecker", "Products",
  compiled = function(X, Y) kronecker_product(X, Y),
  via = "mask", on = c("X", "Y"), cost = alist(work = as.double(length(X)) * length(Y)),
  before = quote(if (!identical(FUN, "*")) FUN <- users_function(FUN)),
  device = function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
    rank <- max(length(dim(X)), length(dim(Y)), 1)
    extents <- function(a) c(extents_of(a), rep(1, rank))[seq_len(rank)]
    # Along each axis of the result, Y's index runs faster than X's.
    axes <- c(base::rbind(extents(Y), extents(X)))
    spread <- function(a, other, moves) {
      strides <- rep(strides_of(extents(a)), each = 2) * moves
      values <- cpp_view(as_operand(a, other), 0, axes, strides)
      if (identical(FUN, "*") && !is.double(X) && !is.double(Y)) values + 0 else values
    }
    with_attributes(
      match.fun(FUN)(spread(X, Y, c(0, 1)), spread(Y, X, c(1, 0)), ...),
      dim = check_sizes(extents(X) * extents(Y), "dim", single = FALSE),
      dimnames = if (make.dimnames) kronecker_labels(X, Y, extents(X), extents(Y))
    )
  }
)

kronecker_labels <- function(X, Y, x_extents, y_extents) {
  if (!is.null(labels_of(X) %else% labels_of(Y))) {
    lapply(seq_along(x_extents), function(axis) {
      of <- function(a, extents) unlist(labels_of(a)[axis]) %else% character(extents[axis])
      paste(rep(of(X, x_extents), each = y_extents[axis]), of(Y, y_extents), sep = ":")
    })
  }
}

define("%x%", "Products",
  via = "mask", on = c("X", "Y"), direct = function(X, Y) kronecker(X, Y),
  compiled = function(X, Y) kronecker_product(X, Y)
)
