# Runs of equal values.

# Like a table, the result is an ordinary object, whose lengths can be added to a date.
rle <- mask("rle", on = "x", function(x) {
  n <- length(x)
  # One element has no neighbour to compare.
  if (n < 2) {
    return(as_users_call(base::rle(fetch(x))))
  }
  route(list(x), wrap = FALSE, weight = 20, host = base::rle(fetch(x)), device = {
    if (!is.vector(x)) abort("type", "'x' must be a vector of an atomic type.")
    # Base R's lengths are named after the next run's first element.
    differs <- with_attributes(cpp_view(x, 1, n - 1, 1) != cpp_view(x, 0, n - 1, 1), names = names(x)[-1])
    ends <- c(which(differs | is.na(differs)), n)
    runs <- list(lengths = diff(c(rewrap(0L), ends)), values = x[ends])
    structure(fetch_all(runs), class = "rle")
  })
})
