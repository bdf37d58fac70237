# k-means clustering.

define("kmeans", "Clusters", "stats",
  via = "scope", scoped = quote(note_random_start(!missing(centers) && length(centers) == 1))
)

# From given centres only the sequential algorithm gives Hartigan and Wong's clusters.
note_random_start <- function(is_random, frame = parent.frame()) {
  frame$.starts_at_random <- is_random
  NULL
}

# NULL for the host. Base R takes some ten passes, at about a nanosecond for each term.
cluster_points <- function(x, centres, most_passes, transfers = FALSE) {
  k <- length(centres) / ncol(x)
  where_it_pays(x, weight = 10, work = length(x) * k, needs_gpu = TRUE, device = {
    centres <- as.double(fetch(centres))
    points <- lift_doubles(x)
    if (k < 1 || !all(is.finite(centres)) || !all_finite(points)) leave_to_host()
    need_room(x, 2)
    cpp_kmeans(points, ncol(x), centres, most_passes, transfers)
  })
}

as_routines_clusters <- function(found, iterations) {
  if (!is.null(found)) {
    list(
      centers = found$centres, c1 = found$clusters, nc = found$sizes, wss = found$within,
      iter = as.integer(iterations)
    )
  }
}

define_core("stats", "kmeans_Lloyd", function(x, rows, cols, centres, k, clusters, most, sizes,
                                              within) {
  found <- cluster_points(x, centres, most)
  as_routines_clusters(found, found$passes)
})

# This is sequential too, but it is also what finds a single cluster.
define_core("stats", "kmeans_MacQueen", function(x, rows, cols, centres, k, clusters, most, sizes,
                                                 within) {
  if (k == 1) as_routines_clusters(cluster_points(x, centres, 1), 1)
})

# An iteration of the original includes up to 50 passes that each move the centres many times.
passes_per_iteration <- 500

define_core("stats", "kmns", function(x, rows, cols, centres, k, clusters, runners_up, sizes,
                                      leaving, joining, updated, distances, transferred, live,
                                      most, within, traces, caller) {
  if (get0(".starts_at_random", caller, ifnotfound = FALSE) && k < rows && identical(traces, 0L)) {
    found <- cluster_points(x, centres, most * passes_per_iteration, transfers = TRUE)
    result <- as_routines_clusters(found, ceiling(found$passes / passes_per_iteration))
    if (!is.null(result)) c(result, ifault = if (result$iter > most) 2L else 0L)
  }
})
