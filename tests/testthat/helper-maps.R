# Plain R references for the nearest segment, convolution and Canny's detector.

# By clamped projection, a formula that the package does not use.
distances_to <- function(point, s) {
  dx <- s[, 3] - s[, 1]
  dy <- s[, 4] - s[, 2]
  ux <- point[1] - s[, 1]
  uy <- point[2] - s[, 2]
  t <- base::pmin(base::pmax((ux * dx + uy * dy) / (dx^2 + dy^2), 0, na.rm = TRUE), 1)
  sqrt((ux - t * dx)^2 + (uy - t * dy)^2)
}

# The device must give the bits of all pairs on the host, and those the reference's distances.
expect_nearest <- function(points, segments, max_distance = Inf) {
  expect_gt(count("launches", got <- gpu_nearest_segment(points, segments, max_distance)), 0)
  expect_identical(as.list(got), host_nearest(points, segments, max_distance))
  least <- base::apply(points, 1, function(point) min(distances_to(point, segments)))
  least[least > max_distance] <- NA
  expect_equal(got$distance, least, tolerance = 1e-9)
  expect_equal(sqrt((got$x - points[, 1])^2 + (got$y - points[, 2])^2), least, tolerance = 1e-6)
  invisible(got)
}

random_segments <- function(m, length, side = 1) {
  from <- base::matrix(stats::runif(2 * m, 0, side), m)
  base::cbind(from, from + stats::runif(2 * m, -length, length))
}

# Element [i, j] is x[i + down, j + right].
shifted <- function(x, down, right, boundary = "replicate") {
  places <- function(n, by) {
    beyond <- switch(boundary,
      replicate = c(rep(1, 100), 1:n, rep(n, 100)),
      zero = c(rep(NA, 100), 1:n, rep(NA, 100)),
      wrap = c(rev(rep_len(n:1, 100)), rep_len(1:n, n + 100)),
      reflect = c(rev(rep_len(c(1:n, n:1), 100)), rep_len(c(1:n, n:1), n + 100))
    )
    beyond[100 + by + 1:n]
  }
  i <- places(nrow(x), down)
  j <- places(ncol(x), right)
  moved <- x[i, j, drop = FALSE]
  moved[is.na(i), ] <- 0
  moved[, is.na(j)] <- 0
  moved
}

reference_convolve <- function(x, kernel, boundary = "replicate") {
  centre <- dim(kernel) %/% 2 + 1
  term <- function(a, b) kernel[a, b] * shifted(x, centre[1] - a, centre[2] - b, boundary)
  Reduce(`+`, Map(term, row(kernel), col(kernel)))
}

reference_gradient <- function(x, sigma) {
  if (sigma > 0) {
    bell <- stats::dnorm(-ceiling(3 * sigma):ceiling(3 * sigma), sd = sigma)
    x <- reference_convolve(x, base::outer(bell, bell) / sum(bell)^2)
  }
  sobel <- base::outer(c(1, 0, -1), c(1, 2, 1))
  down <- reference_convolve(x, sobel)
  right <- reference_convolve(x, t(sobel))
  list(size = sqrt(down^2 + right^2), sector = round(atan2(down, right) / (pi / 4)) %% 4)
}

reference_canny <- function(x, sigma, low, high) {
  gradient <- reference_gradient(x, sigma)
  size <- gradient$size
  ridge <- FALSE
  for (sector in 0:3) {
    step <- list(c(0, 1), c(1, 1), c(1, 0), c(1, -1))[[sector + 1]]
    ridge <- ridge | gradient$sector == sector &
      size > shifted(size, -step[1], -step[2], "zero") * (1 + 2^-31) &
      size >= shifted(size, step[1], step[2], "zero") * (1 - 2^-31)
  }
  framed <- function(inner) base::rbind(FALSE, base::cbind(FALSE, inner, FALSE), FALSE)
  weak <- framed(ridge & size > low)
  edges <- framed(ridge & size > high)
  around <- as.vector(base::outer(-1:1, -1:1 * nrow(edges), "+"))
  front <- base::which(edges)
  while (length(front) > 0) {
    front <- unique(rep(front, each = 9) + around)
    front <- front[weak[front] & !edges[front]]
    edges[front] <- TRUE
  }
  edges[1 + seq_len(nrow(x)), 1 + seq_len(ncol(x)), drop = FALSE]
}
