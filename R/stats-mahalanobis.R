# Squared Mahalanobis distances.

mahalanobis <- mask("mahalanobis", on = "x", home = "stats", function(x, center, cov,
                                                                      inverted = FALSE, ...) {
  center <- fetch(center)
  in_base_r <- function() stats::mahalanobis(fetch(x), center, fetch(cov), inverted, ...)
  # A vector is one point.
  if (!is.matrix(x)) {
    return(as_users_call(in_base_r()))
  }
  route(list(x), host = in_base_r(), weight = 10 + ncol(x), device = {
    if (!isFALSE(center)) x <- sweep(x, 2, center)
    weights <- if (inverted) cov else as_users_call(solve(cov, ...))
    rowSums((x %*% weights) * x)
  })
})
