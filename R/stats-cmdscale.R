# Classical multidimensional scaling (Torgerson 1952; Gower 1966).

device_cmdscale <- function(d, k = 2, ...) {
  in_base_r <- function() as_users_call(masked_function("cmdscale")(fetch(d), k, ...))
  n <- if (is_dist(d)) attr(d, "Size") else 0
  if (!is.numeric(k) || !isTRUE(k >= 1 & k < n)) {
    return(in_base_r())
  }
  route(list(d), host = in_base_r(), wrap = FALSE, weight = n, device = {
    usual <- (core_is_small(n) || cpp_has_solver()) && !anyNA(d)
    points <- if (usual) principal_coordinates(as.matrix(d)^2, seq_len(k))
    if (is.null(points)) in_base_r() else `dimnames<-`(points, list(attr(d, "Labels"), NULL))
  })
}

# Only the points are found here. The other results of stats::cmdscale() are left to it.
cmdscale <- mask("cmdscale", home = "stats", device = device_cmdscale, when = quote(
  !missing(d) && is_gpu(d) && missing(eig) && missing(add) && missing(x.ret) && missing(list.)
))

# NULL unless the eigenvalues of the wanted `axes` are all positive.
principal_coordinates <- function(squares, axes) {
  squares <- with_attributes(squares, dim = dim(squares))
  means <- gpu_eval(rowMeans(squares))
  found <- eigen((outer(means, means, "+") - mean(means) - squares) / 2, symmetric = TRUE)
  values <- found$values[axes]
  if (all(values > 0)) {
    fetch(found$vectors[, axes, drop = FALSE]) * rep(sqrt(values), each = nrow(squares))
  }
}
