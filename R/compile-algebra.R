# Factorisations for compiled forms, after Golub and Van Loan, Matrix Computations. Where rounding
# could decide between a value and an error, they give up and R decides.

define_helper("cholesky_factor", function(x) {
  n <- nrow(x)
  stopifnot(
    "the matrix is not square" = n == ncol(x),
    "the matrix does not have 1 to 256 rows" = n > 0 & n <= 256
  )
  u <- x + 0
  for (j in seq_len(n)) {
    for (i in seq_len(n)) {
      if (i > j) {
        u[i, j] <- 0
        next
      }
      rest <- u[[i, j]]
      for (k in seq_len(i - 1L)) rest <- rest - u[[k, i]] * u[[k, j]]
      if (i == j && !isTRUE(rest > 1e-13 * abs(u[[j, j]]))) {
        stop("the matrix is not clearly positive definite")
      }
      u[i, j] <- if (i == j) sqrt(rest) else rest / u[[i, i]]
    }
  }
  u
})

# backsolve() for a matrix `r`.
define_helper("triangular_solution", function(r, x, k, upper, transpose) {
  stopifnot("`k` does not fit the matrices" = k >= 1 & k <= min(nrow(r), ncol(r), NROW(x)))
  order <- length(seq_len(floor(k)))
  z <- unname(as.matrix(x))[seq_len(order), , drop = FALSE] + 0
  position <- function(step) if (upper == transpose) step else order + 1L - step
  for (j in seq_len(ncol(z))) {
    for (step in seq_len(order)) {
      i <- position(step)
      rest <- z[[i, j]]
      for (earlier in seq_len(step - 1L)) {
        m <- position(earlier)
        rest <- rest - (if (transpose) r[[m, i]] else r[[i, m]]) * z[[m, j]]
      }
      z[i, j] <- rest / r[[i, i]]
    }
  }
  stopifnot("the system is singular, or not finite" = is.finite(z))
  if (is.matrix(x)) z else as.vector(z)
})

# Weighted least squares by Givens rotations without square roots (Gentleman, 1973). It is as
# accurate as Householder's QR, but reads each row once and stores none. row_at(i) gives a row's `p`
# predictors, then its responses, then its weight. A row of weight 0 is left out.
#
# Returns the triangle R, the first rows of Q'y, the coefficients with a column for each response,
# and the last response's residual sum of squares.
define_helper("least_squares", function(row_at, n, p, responses = 1L, tol = 1e-7) {
  stopifnot("there are not 1 to 100 predictors" = p > 0 & p <= 100)
  width <- p + responses
  # The diagonal holds the squares of R's. The rest of each row is divided by R's diagonal.
  u <- matrix(0, p, width)
  rss <- 0
  for (i in seq_len(n)) {
    row <- row_at(i)
    weight <- row[[width + 1L]]
    if (weight == 0) next
    for (j in seq_len(p)) {
      lead <- row[[j]]
      if (!is.finite(lead)) stop("the data are not all finite")
      gain <- weight * lead^2
      if (gain == 0) next
      square <- u[[j, j]] + gain
      kept <- u[[j, j]] / square
      taken <- weight * lead / square
      weight <- weight * kept
      u[j, j] <- square
      # With fixed ends the device's compiler can unroll this loop.
      for (k in seq_len(width)) {
        if (k <= j) next
        entry <- row[[k]]
        row[k] <- entry - lead * u[[j, k]]
        u[j, k] <- kept * u[[j, k]] + taken * entry
      }
    }
    rss <- rss + weight * row[[width]]^2
  }
  for (j in seq_len(p)) {
    pivot <- sqrt(u[[j, j]])
    for (k in seq_len(width)) u[j, k] <- if (k == j) pivot else u[[j, k]] * pivot
    # R sets a column aside if less than `tol` of its length is left.
    if (!isTRUE(pivot > max(2 * tol, 1e-12) * sqrt(sum(u[, j]^2)) + 1e-140)) {
      stop("the predictors are collinear, or a factor lacks one of its levels")
    }
  }
  stopifnot("the data are not all finite" = is.finite(rss))
  r <- u[, seq_len(p), drop = FALSE]
  effects <- u[, p + seq_len(responses), drop = FALSE]
  list(r = r, effects = effects, coefficients = backsolve(r, effects), rss = rss)
})

# qr.solve() for a matrix `a`.
define_helper("least_squares_solution", function(a, b, tol) {
  given <- as.matrix(b)
  stopifnot(
    "the two sides have different numbers of rows" = nrow(given) == nrow(a),
    "the right-hand side is empty" = ncol(given) > 0
  )
  row_at <- function(i) as.double(c(a[i, ], given[i, ], 1))
  solution <- least_squares(row_at, nrow(a), ncol(a), ncol(given), tol)$coefficients
  with_names_of(if (is.matrix(b)) solution else as.vector(solution), a, b)
})

# The solution of a x = b has the column names of `a` along it, and those of `b` across.
define_helper("with_names_of", function(solution, a, b) .expand("solution_names_code", a, b))

solution_names_code <- function(a, b) {
  if (anyNA(c(a$col_names, b$col_names))) {
    if (!identical(b$columns, 0)) stop("the column names are not known before the function runs")
    return(quote(.with_some_names(solution)))
  }
  if (identical(b$columns, 0)) {
    return(bquote(`names<-`(solution, .(as_code(a$col_names)))))
  }
  labels <- list(a$col_names, b$col_names)
  bquote(`dimnames<-`(solution, .(if (!is.null(unlist(labels))) as_code(labels))))
}

# Jacobi's cyclic method, on the lower triangle of `x`.
define_helper("symmetric_eigen", function(x, with_vectors) {
  n <- nrow(x)
  stopifnot(
    "the matrix does not have 1 to 100 rows" = n > 0 & n <= 100,
    "the matrix is not finite" = abs(x) < 1e300
  )
  a <- ifelse(row(x) >= col(x), x, t(x))
  v <- if (with_vectors) diag(n)
  negligible <- 1e-20 * max(abs(a))
  repeat {
    rotated <- FALSE
    for (q in seq_len(n)) {
      for (p in seq_len(q - 1L)) {
        off <- a[[p, q]]
        if (abs(off) <= negligible) next
        rotated <- TRUE
        theta <- (a[[q, q]] - a[[p, p]]) / (2 * off)
        tangent <- (if (theta < 0) -1 else 1) / (abs(theta) + sqrt(theta^2 + 1))
        cosine <- 1 / sqrt(tangent^2 + 1)
        sine <- tangent * cosine
        for (k in seq_len(n)) {
          if (with_vectors) {
            first <- v[[k, p]]
            v[k, p] <- cosine * first - sine * v[[k, q]]
            v[k, q] <- sine * first + cosine * v[[k, q]]
          }
          if (k == p || k == q) next
          first <- a[[k, p]]
          a[p, k] <- a[k, p] <- cosine * first - sine * a[[k, q]]
          a[q, k] <- a[k, q] <- sine * first + cosine * a[[k, q]]
        }
        a[p, p] <- a[[p, p]] - tangent * off
        a[q, q] <- a[[q, q]] + tangent * off
        a[p, q] <- a[q, p] <- 0
      }
    }
    if (!rotated) break
  }
  values <- diag(a)
  descending <- order(-values)
  list(values = values[descending], vectors = if (with_vectors) v[, descending, drop = FALSE])
})
