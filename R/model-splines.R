# B-spline bases, for bs() and ns().

define("splineDesign", "Models", "splines",
  via = "scope", forces = c("knots", "x"), cost = alist(weight = 200), host = quote(stay()),
  device = function(knots, x, ord = 4L, derivs = 0L, outer.ok = FALSE, sparse = FALSE) {
    plain <- is.numeric(x) && identical(derivs + 0, 0) && isFALSE(sparse)
    if (!plain || !are_regular_knots(knots, ord)) decline("it needs R's special cases")
    spline_design(lift_doubles(x), base::sort(as.double(knots)), as.integer(ord))
  }
)

spline_design <- function(x, knots, ord) {
  sizes <- c(length(x), length(knots) - ord)
  inner <- knots[ord:(sizes[2] + 1)]
  if (!isTRUE(inner[1] < max(inner) && all(x >= inner[1] & x <= max(inner)))) {
    decline("`x` is missing or outside the knots")
  }
  # The last interval holds its right end too.
  first <- cpp_find_intervals(x, inner[inner < max(inner)], FALSE, FALSE, FALSE)
  splines <- nonzero_splines(x, ord, function(k) cpp_values_at(knots, first + (ord - 1L + k)))
  in_columns <- function(values) cpp_view(values, 0, sizes, c(1, 0))
  place <- cpp_view(seq_len(sizes[2]), 0, sizes, c(0, 1)) - in_columns(first)
  design <- 0
  for (k in seq_len(ord)) design <- either(place == k - 1L, in_columns(splines[[k]]), design)
  with_attributes(design, dim = sizes)
}

are_regular_knots <- function(knots, ord) {
  is.numeric(knots) && is.numeric(ord) && isTRUE(ord %in% 2:20) && length(knots) >= 2 * ord &&
    all(is.finite(knots)) && max(base::rle(base::sort(as.double(knots)))$lengths) <= ord
}

# The `ord` B-splines that are not zero at x, by the recurrence of de Boor (1972, "On calculating
# with B-splines"). x lies between knot(0) and knot(1).
nonzero_splines <- function(x, ord, knot) {
  above <- lapply(seq_len(ord - 1), function(k) knot(k) - x)
  below <- lapply(seq_len(ord - 1), function(k) x - knot(1L - k))
  splines <- list(1)
  for (degree in seq_len(ord - 1)) {
    shares <- Map(function(value, a, b) value / (a + b), splines, above[1:degree], below[degree:1])
    falling <- Map(`*`, shares, above[1:degree])
    rising <- Map(`*`, shares, below[degree:1])
    splines <- Map(`+`, c(falling, 0), c(0, rising))
  }
  splines
}
