#' Snap points to the nearest line segment
#'
#' Finds the segment closest to each point, such as the road under a GPS position. A spatial index
#' makes the cost grow about as the number of points plus the number of segments. The answer is that
#' of comparing all pairs in double precision, also for projected coordinates in the millions.
#'
#' Distances are Euclidean, so project longitudes and latitudes first. Of equally near segments the
#' first wins. A segment may have zero length. Coordinates beyond `1e75` count as infinite,
#' and lengths below `1e-150` of the largest coordinate lose their digits.
#'
#' There may be 2^29 segments, whose index must fit on the device. Points go through in chunks.
#' Without a device that has double precision, all pairs are compared on the host.
#'
#' @section From sf:
#' `sf::st_coordinates()` lists the vertices of each line. Consecutive vertices of one line are a
#' segment:
#'
#' ```r
#' roads <- sf::st_cast(sf::st_transform(roads, 32632), "MULTILINESTRING")
#' v <- sf::st_coordinates(roads)
#' from <- which(diff(v[, "L1"]) == 0 & diff(v[, "L2"]) == 0)
#' segments <- cbind(v[from, c("X", "Y"), drop = FALSE], v[from + 1, c("X", "Y"), drop = FALSE])
#' points <- sf::st_coordinates(sf::st_transform(gps, 32632))[, c("X", "Y"), drop = FALSE]
#' snapped <- gpu_nearest_segment(points, segments, max_distance = 50)
#' snapped$road <- v[from, "L2"][snapped$segment]
#' ```
#'
#' @param points A numeric matrix or data frame with two columns, x and y, on the host or the
#'   device.
#' @param segments The same with four columns: x1, y1, x2 and y2. All must be finite. Columns with
#'   exactly these names, or `x` and `y` in `points`, may come in any order.
#' @param max_distance The greatest distance at which a segment counts.
#' @param progress Whether to show a progress bar when there are several chunks.
#' @returns A data frame with a row for each point: `segment`, a row number of `segments`;
#'   `distance`; and `x` and `y`, the closest point on that segment. The row is `NA` if the point is
#'   missing or infinite, or if no segment is within `max_distance`. For points on the device, each
#'   column is downloaded when it is first read.
#' @examples
#' set.seed(1)
#' along <- seq(0, 1000, by = 25)
#' road <- function(x, y) cbind(head(x, -1), head(y, -1), x[-1], y[-1])
#' roads <- rbind(
#'   road(along, 500 + 200 * sin(along / 150)),
#'   road(300 + 100 * cos(along / 200), along),
#'   road(c(500, 1000), c(0, 950))
#' )
#' gps <- data.frame(x = runif(400, 0, 1000), y = runif(400, 0, 1000))
#' snapped <- gpu_nearest_segment(gps, roads, max_distance = 100)
#' head(snapped)
#'
#' plot(gps, asp = 1, pch = 20, col = ifelse(is.na(snapped$segment), "grey", "firebrick"))
#' segments(roads[, 1], roads[, 2], roads[, 3], roads[, 4], lwd = 2)
#' segments(gps$x, gps$y, snapped$x, snapped$y, col = "firebrick")
#' @export
gpu_nearest_segment <- function(points, segments, max_distance = Inf, progress = interactive()) {
  points <- check_coordinates(points, c("x", "y"), "points")
  segments <- check_data(check_coordinates(segments, c("x1", "y1", "x2", "y2"), "segments"))
  max_distance <- check_amount(max_distance, "max_distance")
  progress <- check_flag(progress, "progress")
  check_finite_segments(segments)

  n <- nrow(points)
  columns <- if (n == 0 || nrow(segments) == 0) {
    no_segments(n)
  } else {
    xy <- if (is.data.frame(points)) unname(as.list(points)) else list(points, points)
    route(c(xy, list(segments)), device_nearest(xy, n, segments, max_distance, progress),
      host_nearest(fetch(check_data(points)), fetch(segments), max_distance),
      work = as.double(n) * nrow(segments), size = n, weight = 50, wrap = FALSE
    )
  }
  structure(columns, names = names(no_segments(0)), class = "data.frame", row.names = c(NA, -n))
}

# The fourth power of a coordinate must not overflow.
largest_coordinate <- 1e75

no_segments <- function(n) {
  none <- rep(NA_real_, n)
  list(segment = as.integer(none), distance = none, x = none, y = none)
}

# A data frame is not converted to a matrix, which would copy its columns.
check_coordinates <- function(x, columns, name) {
  if (length(dim(x)) != 2 || ncol(x) != length(columns)) {
    abort(
      "shape", "`", name, "` must be a matrix or data frame with ", length(columns), " columns: ",
      toString(columns), ".\nIt is ", format_shape(x), "."
    )
  }
  if (is.data.frame(x)) {
    x <- as.data.frame(x)
    x[] <- Map(check_coordinate_column, x, paste0(name, "$", names(x)), nrow(x))
  } else {
    check_numbers(x, name)
    x <- check_data(x, name)
  }
  places <- base::match(columns, tolower(colnames(x)))
  if (anyNA(places) || !is.unsorted(places)) x else x[, places, drop = FALSE]
}

check_coordinate_column <- function(column, name, rows) {
  check_numbers(column, name)
  if (length(column) != rows) abort("shape", "`", name, "` must have one number in each row.")
  check_data(column, name)
}

check_finite_segments <- function(segments) {
  if (length(segments) > 0 && !isTRUE(all(abs(range(segments)) <= largest_coordinate))) {
    values <- fetch(segments)
    bad <- is.na(values) | abs(values) > largest_coordinate
    row <- base::which(base::rowSums(bad) > 0)[1]
    abort("argument", "`segments` must be finite.\nRow ", row, " is ", toString(values[row, ]), ".")
  }
}

device_nearest <- function(xy, n, segments, max_distance, progress) {
  bar <- NULL
  on.exit(if (!is.null(bar)) close(bar))
  report <- function(done) {
    if (progress && is.null(bar)) bar <<- utils::txtProgressBar(0, n, style = 3, file = stderr())
    if (progress) utils::setTxtProgressBar(bar, done)
  }
  cpp_nearest_segment(xy[[1]], xy[[2]], n, segments, max_distance, largest_coordinate, report)
}

# All pairs, in blocks of about 1e5.
host_nearest <- function(points, segments, max_distance) {
  storage.mode(segments) <- "double"
  reversed <- segments[, 3] < segments[, 1] |
    (segments[, 3] == segments[, 1] & segments[, 4] < segments[, 2])
  segments[reversed, ] <- segments[reversed, c(3, 4, 1, 2)]
  m <- nrow(segments)
  result <- no_segments(nrow(points))
  valid <- base::which(base::rowSums(abs(points) <= largest_coordinate) == 2)
  for (i in base::split(valid, as.integer(seq_along(valid) %/% ceiling(1e5 / m)))) {
    size <- base::pmax(abs(points[i, 1]), abs(points[i, 2]), max(abs(segments)), 2^-750)
    zoom <- 2^(248 - floor(log2(size)))
    each <- function(values) rep(values, each = m)
    foot <- feet(each(points[i, 1]), each(points[i, 2]), unname(segments), each(zoom))
    best <- base::max.col(base::matrix(-foot$squared, ncol = m, byrow = TRUE), "first")
    pair <- best + m * (seq_along(i) - 1)
    distance <- sqrt(foot$squared[pair]) / zoom
    near <- distance <= max_distance
    found <- list(best, distance, foot$x[pair], foot$y[pair])
    for (j in 1:4) result[[j]][i[near]] <- found[[j]][near]
  }
  result
}

# The closest point on each segment, rounded exactly as by foot_on() in geometry/nearest.cl.
# The segments are recycled along the points.
feet <- function(x, y, s, zoom) {
  dx <- (s[, 3] - s[, 1]) * zoom
  dy <- (s[, 4] - s[, 2]) * zoom
  ux <- (x - s[, 1]) * zoom
  uy <- (y - s[, 2]) * zoom
  along <- ux * dx + uy * dy
  across <- ux * dy - uy * dx
  whole <- dx * dx + dy * dy
  inside <- along > 0 & along < whole
  end_x <- base::ifelse(along > 0, s[, 3], s[, 1])
  end_y <- base::ifelse(along > 0, s[, 4], s[, 2])
  to_end <- ((x - end_x) * zoom)^2 + ((y - end_y) * zoom)^2
  list(
    squared = base::ifelse(inside, across * across / whole, to_end),
    x = base::ifelse(inside, s[, 1] + along / whole * (s[, 3] - s[, 1]), end_x),
    y = base::ifelse(inside, s[, 2] + along / whole * (s[, 4] - s[, 2]), end_y)
  )
}
