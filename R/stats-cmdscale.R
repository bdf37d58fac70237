# Classical multidimensional scaling (Torgerson 1952; Gower 1966).

# Only the points are found here. The other results of stats::cmdscale() are left to it.
define("cmdscale", "Distances", "stats",
  via = "mask", on = "d", cost = alist(weight = attr(d, "Size") %else% 0), wrap = FALSE,
  when = quote(is_gpu(d) && missing(eig) && missing(add) && missing(x.ret) && missing(list.)),
  device = function(d, k = 2) {
    n <- if (is_dist(d)) attr(d, "Size") else 0
    if (!is.numeric(k) || !isTRUE(k >= 1 & k < n)) leave_to_host()
    if (!(core_is_small(n) || cpp_has_solver()) || anyNA(d)) leave_to_host()
    points <- principal_coordinates(as.matrix(d)^2, seq_len(k)) %else% leave_to_host()
    `dimnames<-`(points, list(attr(d, "Labels"), NULL))
  }
)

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
