#' Distances on the device
#'
#' [stats::dist()] takes a device array, with all of its methods. The result is a device array that
#' inherits from `dist`: `as.matrix()` makes it a gpuMatrix, `d[]` fetches it, and [stats::hclust()]
#' and [stats::cmdscale()] take it as it is. `distance()` compares each row of one matrix with each
#' row of another.
#'
#' Distances come from exact differences, so close points keep their digits however far they are
#' from the origin. Missing values are left out as [stats::dist()] describes.
#'
#' @param x,y Numeric matrices or data frames with a row for each point and equally many columns,
#'   on the host or the device. A vector is one column.
#' @param method `"sqEuclidean"` for squared Euclidean distances, or a method of [stats::dist()].
#' @param p The power of the Minkowski distance.
#' @returns A `nrow(x)` by `nrow(y)` matrix, on the device if `x` or `y` is.
#' @examples
#' X <- gpuMatrix(USArrests)
#' tree <- hclust(dist(X))
#' as.matrix(dist(X, "manhattan"))
#'
#' centres <- rbind(low = c(3, 80, 55, 12), high = c(12, 270, 70, 30))
#' distance(X, centres)
#' @export
distance <- function(x, y, method = "euclidean", p = 2) {
  on_device <- is_gpu(x) || is_gpu(y)
  x <- as_points(x, "x")
  y <- as_points(y, "y")
  if (ncol(x) != ncol(y)) {
    abort(
      "shape", "the points need equally many columns.\n{1} is ", format_shape(x), " and {2} is ",
      format_shape(y), "."
    )
  }
  method <- check_metric(method, metrics)
  p <- check_power(p, method)
  work <- as.double(length(x)) * nrow(y)
  values <- route(list(x, y), device_distances(list(x, y), method, p),
    host_distances(fetch(x), fetch(y), method, p),
    work = work, size = as.double(nrow(x)) * nrow(y)
  )
  labels <- pair_labels(rownames(x), rownames(y))
  result <- with_attributes(values, dim = c(nrow(x), nrow(y)), dimnames = labels)
  if (on_device) result else fetch(result)
}

# In the order of Metric in src/algorithms/geometry/distance.h.
metrics <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski", "sqEuclidean")

define("dist", "Distances", "stats",
  via = "mask", forces = c("method", "x"), grows = TRUE, scoped = quote(frames_as_matrices(x)),
  direct = function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
    method <- check_metric(method, setdiff(metrics, "sqEuclidean"))
    power <- check_power(p, method)
    x <- as_matrix(x)
    values <- route(list(x), device_distances(list(x), method, power),
      as.vector(stats::dist(fetch(x), method, p = power)),
      work = as.double(length(x)) * nrow(x) / 2, size = nrow(x)^2 / 2
    )
    with_attributes(values,
      Size = nrow(x), Labels = rownames(x), Diag = fetch(diag), Upper = fetch(upper),
      method = method, p = if (method == "minkowski") fetch(p),
      call = do.call(match.call, list(), envir = parent.frame()), class = "dist"
    )
  },
  compiled = function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
    method <- match.arg(method, c(
      "euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"
    ))
    x <- as.matrix(x) + 0
    n <- nrow(x)
    stopifnot("a point is missing or infinite" = is.finite(x), "there are no columns" = ncol(x) > 0)
    between <- function(gaps) {
      switch(method,
        euclidean = sqrt(sum(gaps^2)),
        maximum = max(gaps),
        manhattan = sum(gaps),
        minkowski = if (p > 0) sum(gaps^p)^(1 / p) else stop("`p` is not positive"),
        stop("this `method` is not supported")
      )
    }
    distances <- numeric((n * (n - 1L)) %/% 2L)
    done <- 0L
    for (j in seq_len(n)) {
      for (i in j + seq_len(n - j)) distances[done + i - j] <- between(abs(x[i, ] - x[j, ]))
      done <- done + n - j
    }
    structure(distances, Size = n, Labels = rownames(x), method = method, class = "dist")
  }
)

define("mahalanobis", "Distances", "stats",
  via = "mask", cost = alist(weight = 10 + NCOL(x)),
  # A vector is one point, and gives a plain number.
  wrap = function(found, operands) if (is.matrix(operands[[1]])) rewrap(found, operands) else found,
  device = function(x, center, cov, inverted = FALSE, ...) {
    if (!is.matrix(x)) leave_to_host()
    if (!isFALSE(center)) x <- sweep(x, 2, fetch(center))
    weights <- if (inverted) cov else as_users_call(solve(cov, ...))
    rowSums((x %*% weights) * x)
  },
  compiled = function(x, center, cov, inverted = FALSE) {
    points <- if (is.matrix(x)) x else matrix(x, nrow = 1)
    if (!isFALSE(center)) points <- sweep(points, 2, center)
    weights <- unname(if (inverted) cov else solve(as.matrix(cov)))
    rowSums(points * (points %*% weights))
  }
)

check_metric <- function(method, choices) {
  if (is.character(method) && length(method) == 1 && !is.na(pmatch(method, "euclidian"))) {
    return("euclidean")
  }
  found <- if (is.character(method) && length(method) == 1) pmatch(method, choices) else NA
  if (is.na(found)) {
    abort(
      "argument", "invalid distance method.\n`method` must be one of ",
      toString(dQuote(choices, FALSE)), ", not ", describe_value(method), "."
    )
  }
  choices[found]
}

check_power <- function(p, method) {
  if (method != "minkowski") {
    return(2)
  }
  p <- fetch(p)
  if (!is.numeric(p) || length(p) != 1 || !is.finite(p) || p <= 0) {
    abort("argument", "`p` must be a finite positive number, not ", describe_value(p), ".")
  }
  as.double(p)
}

as_points <- function(x, name) {
  x <- check_data(x, name)
  check_numbers(x, name)
  as_matrix(x)
}

device_distances <- function(matrices, method, p) {
  if (any(lengths(matrices) == 0)) {
    rows <- vapply(matrices, nrow, 0)
    return(rewrap(rep(NA_real_, if (length(rows) == 1) choose(rows, 2) else prod(rows)), matrices))
  }
  values <- cpp_distances(matrices, ncol(matrices[[1]]), base::match(method, metrics) - 1, p)
  infinite <- function(x) any(map_operation("is.infinite", x))
  if (method == "binary" && length(values) > 0 && any(vapply(matrices, infinite, NA))) {
    warn("treating non-finite values as NA")
  }
  values
}

# stats::dist() on blocks of rows, of which only the pairs across x and y are kept.
host_distances <- function(x, y, method, p) {
  blocks <- function(n) base::split(seq_len(n), (seq_len(n) - 1) %/% 256)
  result <- base::matrix(NA_real_, nrow(x), nrow(y))
  for (i in blocks(nrow(x))) {
    for (j in blocks(nrow(y))) {
      both <- base::rbind(y[j, , drop = FALSE], x[i, , drop = FALSE])
      triangle <- stats::dist(both, if (method == "sqEuclidean") "euclidean" else method, p = p)
      k <- seq_along(j)
      starts <- (k - 1) * nrow(both) - k * (k + 1) / 2 + length(j)
      result[i, j] <- triangle[base::outer(seq_along(i), starts, "+")]
    }
  }
  if (method == "sqEuclidean") result^2 else result
}

# Base R copies attributes freely, so the class alone is no proof.
is_dist <- function(x) {
  inherits(x, "dist") && is.null(dim(x)) && isTRUE(choose(attr(x, "Size"), 2) == length(x))
}

dist_matrix <- function(x) {
  size <- attr(x, "Size")
  labels <- attr(x, "Labels")
  labels <- as.character(if (is.null(labels)) seq_len(size) else labels)
  route(list(x), host = as.matrix(fetch(x)), device = {
    values <- cpp_unpack_triangle(x, size)
    with_attributes(values, dim = c(size, size), dimnames = list(labels, labels))
  })
}

# The distances among the first `n` points, as base R prints them.
print_dist <- function(x, n, ...) {
  size <- attr(x, "Size")
  if (size <= n) {
    return(print(fetch(x), ...))
  }
  shown <- stats::as.dist(corner(dist_matrix(x), c(n, n)), attr(x, "Diag"), attr(x, "Upper"))
  print(shown, ...)
  cat(
    "# The first ", n, " of ", format(size, big.mark = ","), " points; `x[]` fetches all.\n",
    sep = ""
  )
}
