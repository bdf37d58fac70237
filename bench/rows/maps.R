# The nearest segment, and edge detection.

# Segments about as long as their spacing, in the unit square.
road_map <- function(points, segments) {
  from <- matrix(uniforms(2 * segments, 2), segments)
  to <- from + (uniforms(2 * segments, 3) - 0.5) * 2 / sqrt(segments)
  list(points = matrix(uniforms(2 * points), points), segments = cbind(from, to))
}

all_pairs <- function(points, segments) {
  least <- Inf
  for (k in seq_len(nrow(segments))) {
    d <- segments[k, 3:4] - segments[k, 1:2]
    x <- points[, 1] - segments[k, 1]
    y <- points[, 2] - segments[k, 2]
    t <- pmin(pmax((x * d[1] + y * d[2]) / sum(d^2), 0), 1)
    least <- pmin(least, (x - t * d[1])^2 + (y - t * d[2])^2)
  }
  list(distance = sqrt(least))
}

nearest_row <- function(name, inputs, size = 1e6, base = NULL, optional = TRUE, ...) {
  bench_row(name,
    size = size, inputs = inputs, base = base, slow_base = TRUE, optional = optional, ...,
    work = function(points, segments) gpu_nearest_segment(points, segments),
    answer = function(result) result$distance
  )
}

one_in_100 <- function(n) road_map(n, ceiling(n / 100))

nearest_row("nearest", one_in_100,
  call = "`gpu_nearest_segment(points, segments)`", data = "1e6 points, 1e4 segments",
  peer = "torch.compile", must = 1.5, goal = 0.5, base = all_pairs, optional = FALSE
)
nearest_row("nearest-host", one_in_100, base = all_pairs, host = c("points", "segments"))
nearest_row("nearest-points", function(n) road_map(n, ceiling(n / 1000)), 1e7, all_pairs)
nearest_row("nearest-segments", function(n) road_map(n, ceiling(n / 10)), base = all_pairs)

# Half of everything lies in a millionth of the area, and ten segments cross the whole map.
nearest_row("nearest-clustered", base = all_pairs, function(n) {
  map <- lapply(one_in_100(n), function(x) x * rep_len(c(1, 1e-3), nrow(x)))
  map$segments <- rbind(map$segments, cbind(0, 0:9 / 9, 1, 9:0 / 9))
  map
})

# Terraces 20 grey levels apart, with noise, as whole numbers from 0 to 255.
terraces <- function(n) {
  height <- outer(seq_len(n), seq_len(n), function(i, j) {
    sin(i / 37) + cos(j / 53) + sin((i + j) / 91)
  })
  list(image = pmin(pmax(round(138 + 20 * floor(1.5 * height) + 8 * normal_matrix(n, n)), 0), 255))
}

# OpenCV rounds its blur to bytes, so only the share of edge pixels is compared.
bench_row("canny",
  call = "`gpu_canny(image, 1.4, 25, 45)`", data = "4096 x 4096",
  peer = "numpy", must = 1.4, goal = 0.6,
  size = 4096, dims = 2, inputs = terraces, base = NULL,
  work = function(image) gpu_canny(image, sigma = 1.4, low = 25, high = 45),
  answer = function(edges) mean(edges), tolerance = 0.05
)
