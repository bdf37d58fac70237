# Printing, summarising and plotting the result of a search.

# Results that version 0.2.0 saved lack these slots.
newer_slots <- list(algorithm = "ga", minimize = FALSE, feasible = TRUE, standardError = NA_real_)

slots_of <- function(result) {
  slots <- attributes(result)
  c(slots, newer_slots[setdiff(names(newer_slots), names(slots))])
}

format_fitness <- function(fitness, error) {
  remark <- if (!is.na(error)) paste0(" (standard error ", format(error, digits = 2), ")")
  paste0(format(fitness), remark)
}

format_infeasible <- function(violation) {
  paste("No feasible genome. The least violation is", format(violation))
}

#' @rdname gpu_ga-class
#' @export
print.gpu_ga <- function(x, ...) {
  slots <- slots_of(x)
  runs <- length(x@runs$iter)
  cat(
    "<gpu_", if (slots$algorithm == "de") "ga" else slots$algorithm, ": ", x@type, ", ", x@iter,
    " generations of ", format(x@popSize, scientific = FALSE),
    if (runs > 1) paste(", the best of", runs, "runs"), ">\n",
    sep = ""
  )
  if (slots$algorithm == "nsga2" && slots$feasible) {
    print_front(x@fitnessValue, ...)
  } else if (x@iter > 0) {
    fitness <- function() paste("Fitness", format_fitness(x@fitnessValue, slots$standardError))
    cat(if (slots$feasible) fitness() else format_infeasible(slots$violation), "at\n")
    print(x@solution[1, ], ...)
  }
  invisible(x)
}

print_front <- function(objectives, ...) {
  cat("A front of", nrow(objectives), ngettext(nrow(objectives), "point\n", "points\n"))
  print(`rownames<-`(base::apply(objectives, 2, range), c("min", "max")), ...)
}

#' @rdname gpu_ga-class
#' @export
summary.gpu_ga <- function(object, ...) {
  slots <- slots_of(object)
  fields <- c(
    "type", "popSize", "maxiter", "elitism", "pcrossover", "pmutation", "islands", "evaluation",
    "iter", "violation", names(newer_slots)
  )
  structure(
    c(slots[intersect(fields, names(slots))], list(
      fitness = object@fitnessValue, solution = object@solution, runs = object@runs$fitnessValue
    )),
    class = "summary.gpu_ga"
  )
}

#' @export
print.summary.gpu_ga <- function(x, ...) {
  given <- x
  x <- utils::modifyList(newer_slots, unclass(x))
  is_front <- x$algorithm == "nsga2"
  breeding <- c(
    "Elitism" = if (!is_front) x$elitism,
    "Crossover chance" = if (is.na(x$pcrossover)) "drawn" else x$pcrossover,
    "Mutation chance" = format(x$pmutation)
  )
  report <- c(
    "Algorithm" = switch(x$algorithm, cmaes = "CMA-ES", nsga2 = "NSGA-II"),
    "Genome" = x$type, "Population" = format(x$popSize, scientific = FALSE),
    "Islands" = if (x$islands > 1) x$islands, if (x$algorithm != "cmaes") breeding,
    "Goal" = if (any(x$minimize)) toString(base::ifelse(x$minimize, "minimum", "maximum")),
    "Evaluation" = x$evaluation, "Generations" = sprintf("%d of %.0f", x$iter, x$maxiter),
    "Best fitness" = if (!is_front && x$feasible) format_fitness(x$fitness, x$standardError)
  )
  writeLines(paste0(format(names(report)), "  ", report))
  if (!x$feasible) cat("\n", format_infeasible(x$violation), ".\n", sep = "")
  if (is_front && x$feasible) {
    cat("\n")
    print_front(x$fitness, ...)
    return(invisible(given))
  }
  if (length(x$runs) > 1) {
    cat("\nBest fitness of ", length(x$runs), " runs:\n", sep = "")
    print(summary(x$runs), ...)
  }
  cat("\nSolution:\n")
  print(x$solution[1, ], ...)
  invisible(given)
}

#' @rdname gpu_ga-class
#' @export
plot.gpu_ga <- function(x, ...) {
  slots <- slots_of(x)
  if (slots$algorithm == "nsga2") {
    return(plot_front(x@fitnessValue, ...))
  }
  shown <- x@summary[, c(if (slots$minimize) "min" else "max", "mean"), drop = FALSE]
  style <- utils::modifyList(
    list(
      type = "l", lty = 1:2, lwd = 2, col = c("#1b7837", "#2166ac"), xlab = "Generation",
      ylab = "Fitness", ylim = if (!any(is.finite(shown))) c(0, 1)
    ),
    list(...)
  )
  # These are arguments of GA's plot.
  lines <- style[!is.element(names(style), c("legend", "grid", "cex.points"))]
  do.call(graphics::matplot, c(list(seq_len(x@iter), shown), lines))
  if (!isFALSE(style$legend)) {
    graphics::legend(
      if (slots$minimize) "topright" else "bottomright", c("Best", "Mean"),
      lty = style$lty, lwd = style$lwd, col = style$col, bty = "n"
    )
  }
  invisible(data.frame(iter = seq_len(x@iter), x@summary))
}

plot_front <- function(objectives, ...) {
  if (!all(base::colSums(is.finite(objectives)) > 0)) {
    abort("argument", "the front has no finite point to plot.")
  }
  style <- utils::modifyList(list(pch = 20, col = "#2166ac"), list(...))
  draw <- function(...) {
    if (ncol(objectives) == 2) plot(objectives, ...) else graphics::pairs(objectives, ...)
  }
  do.call(draw, style)
  invisible(as.data.frame(objectives))
}
