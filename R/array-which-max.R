# Where the least and greatest values are.

position_method <- function(name) {
  function(x) {
    route(list(x), wrap = FALSE, host = getExportedValue("base", name)(fetch(x)), device = {
      position <- fetch(cpp_extreme_position(x, 0, FALSE, name == "which.max", FALSE, TRUE))
      if (is.na(position)) integer() else `names<-`(position, names(x)[position])
    })
  }
}

which.min <- mask("which.min", on = "x", position_method("which.min"))
which.max <- mask("which.max", on = "x", position_method("which.max"))

max.col <- mask("max.col", on = "m", function(m, ties.method = c("random", "first", "last")) {
  ties.method <- as_users_call(match.arg(ties.method))
  route(list(m), host = base::max.col(fetch(m), ties.method), device = {
    rows <- if (is.matrix(m)) nrow(m) else length(m)
    if (ties.method == "random") {
      random_max_col(m, rows)
    } else {
      cpp_extreme_position(m, rows, TRUE, TRUE, ties.method == "last", FALSE)
    }
  })
})

# Random numbers are drawn only if some row has a tie.
random_max_col <- function(m, rows) {
  found <- cpp_reduce("leaders", m, rows, TRUE, FALSE)
  if (!any_true(output_of(found, 3, rows))) {
    return(cpp_convert(output_of(found, 1, rows), "integer"))
  }
  tied <- map_operation(">=", m, output_of(found, 2, rows))
  lots <- gpu_runif(length(m), type = if (cpp_type(m) == "float") "float" else "double")
  cpp_extreme_position(map_operation("ifelse", tied, lots, -1L), rows, TRUE, TRUE, FALSE, FALSE)
}
