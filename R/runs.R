# Runs of equal values.

rle <- mask("rle", on = "x", function(x) {
  in_base_r <- function() {
    runs <- base::rle(fetch(x))
    runs$lengths <- rewrap(runs$lengths)
    runs$values <- rewrap(runs$values, list(x))
    runs
  }
  n <- length(x)
  # One element has no neighbour to compare.
  if (n < 2) {
    return(as_users_call(in_base_r()))
  }
  route(list(x), wrap = FALSE, weight = 20, host = in_base_r(), device = {
    if (!is.vector(x)) abort("type", "'x' must be a vector of an atomic type.")
    # Base R's lengths are named after the next run's first element.
    differs <- dress(cpp_view(x, 1, n - 1, 1) != cpp_view(x, 0, n - 1, 1), names = names(x)[-1])
    ends <- c(which(differs | is.na(differs)), n)
    structure(list(lengths = diff(c(rewrap(0L), ends)), values = rewrap(x[ends], list(x))),
      class = "rle"
    )
  })
})
