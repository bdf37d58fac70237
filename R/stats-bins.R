# Putting values into bins, and counting them.

tabulate <- mask("tabulate", on = "bin", function(bin, nbins) {
  # The default of base R would download `bin`, because max() dispatches on its first argument.
  if (missing(nbins)) nbins <- max(bin, 1L, na.rm = TRUE)
  route(list(bin), host = base::tabulate(fetch(bin), fetch(nbins)), device = {
    if (!is.numeric(bin)) abort("type", "`bin` must be numeric or a factor, not logical.")
    cpp_tabulate(bin, check_sizes(nbins, "nbins"))
  })
})

# `...` takes the arguments by which R 4.5 lets a caller skip the checks.
findInterval <- mask("findInterval", on = c("x", "vec"), function(x, vec, rightmost.closed = FALSE,
                                                                  all.inside = FALSE,
                                                                  left.open = FALSE, ...) {
  route(
    list(x, vec),
    host = with_operands(
      function(x, vec) base::findInterval(x, vec, rightmost.closed, all.inside, left.open, ...),
      x, vec
    ),
    device = {
      if (length(vec) > .Machine$integer.max) abort("size", "`vec` is too long.")
      if (!is_nondecreasing(vec)) {
        abort("argument", "`vec` must be sorted non-decreasingly and not contain NAs.")
      }
      cpp_find_intervals(
        x, vec, check_flag(rightmost.closed, "rightmost.closed"),
        check_flag(all.inside, "all.inside"), check_flag(left.open, "left.open")
      )
    }
  )
})

is_nondecreasing <- function(x) {
  pairs <- length(x) - 1
  if (pairs < 1 || cpp_location(x) == "host") {
    return(isFALSE(base::is.unsorted(fetch(x))) && !anyNA(x))
  }
  isTRUE(all(cpp_view(x, 0, pairs, 1) <= cpp_view(x, 1, pairs, 1)))
}
