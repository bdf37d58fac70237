# Model frames. R's routine would take the subset and call `na.action` out of with_gpu()'s sight,
# and R's own actions copy every column even if nothing is missing.

define_core("stats", "modelframe", function(terms, labels, variables, names, extras, extra_names,
                                            subset, na.action, caller) {
  if (is.character(na.action)) na.action <- get(na.action[1], globalenv(), mode = "function")
  action <- action_name(na.action)
  if (is.null(subset) && action == "na.pass") stay()
  build <- function(...) .External2(routine_of("modelframe"), terms, ...)
  frame <- build(labels, variables, names, extras, extra_names, NULL, NULL)
  where_frame_pays(frame, weight = 15, device = {
    is_known <- all(vapply(frame, is_known_column, NA))
    if (is_known) frame <- frame_of_columns(frame, lapply(frame, resident_column))
    if (!is.null(subset)) {
      frame <- frame_subset(frame, subset, is_known)
      labels <- attr(frame, "row.names")
      if (nrow(frame) == 0) stay()
    }
    act <- if (is_known && action != "") quick_action(frame, action, na.action) else na.action
    columns <- unname(unclass(frame))
    frame <- unwrap(build(labels, columns, names(frame), list(), NULL, NULL, cpp_followed(act)))
    drop_unused_levels(frame, caller)
  })
})

# model.frame() is about to look for unused levels, by several passes over each factor. One count
# does it here, unless R has contrasts to warn about.
drop_unused_levels <- function(frame, caller) {
  if (!isTRUE(caller$drop.unused.levels) || length(caller$xlev) > 0) {
    return(frame)
  }
  factors <- base::which(vapply(frame, is.factor, NA))
  if (!all(vapply(frame[factors], is_long_factor, NA))) {
    return(frame)
  }
  lacks_level <- function(x) any(fetch(cpp_tabulate(lift(bare(x)), max(nlevels(x), 1))) == 0)
  for (k in factors[vapply(frame[factors], lacks_level, NA)]) {
    if (!is.null(attr(frame[[k]], "contrasts"))) {
      return(frame)
    }
    frame[[k]] <- with_used_levels(frame[[k]])
  }
  caller$drop.unused.levels <- FALSE
  frame
}

# where_it_pays() for work on all of a model frame. `weight` is for each of its elements.
where_frame_pays <- function(frame, weight, device) {
  first <- Find(holds_numbers, frame) %else% seq_len(nrow(frame))
  size <- max(sum(as.double(lengths(frame))), length(first))
  where_it_pays(device, first, weight = weight, work = size, needs_gpu = TRUE)
}

# The name of one of R's own actions, and otherwise "".
action_name <- function(action) {
  if (is.null(action) || identical(action, stats::na.pass)) {
    return("na.pass")
  }
  is_it <- function(name) identical(body(action), body(asNamespace("stats")[[name]]))
  Find(is_it, c("na.omit", "na.exclude", "na.fail")) %else% ""
}

# A function that does to this frame what `action` would, or NULL if that is nothing.
quick_action <- function(frame, name, action) {
  incomplete <- if (name != "na.pass") Filter(has_missing_values, frame)
  if (length(incomplete) == 0) {
    return(NULL)
  }
  if (name == "na.fail") {
    return(action)
  }
  absent <- Reduce(`|`, lapply(incomplete, missing_rows))
  omitted <- fetch(cpp_which(absent))
  names(omitted) <- attr(frame, "row.names")[omitted]
  class(omitted) <- sub("na.", "", name, fixed = TRUE)
  complete <- `attr<-`(frame_rows(frame, cpp_which(!absent)), "na.action", omitted)
  function(frame) complete
}

frame_subset <- function(frame, subset, is_known) {
  is_mask <- is.logical(subset) && !is.object(subset) && length(subset) == nrow(frame)
  if (is_known && is_mask && !has_missing(lift(subset))) {
    frame_rows(frame, cpp_which(lift(subset)))
  } else {
    call_followed(`[.data.frame`, frame, subset, , drop = FALSE)
  }
}

# frame[rows, ] for increasing rows.
frame_rows <- function(frame, rows) {
  labels <- attr(frame, "row.names")
  labels <- if (.row_names_info(frame) < 0) fetch(rows) else unwrap(column_rows(labels, rows))
  `attr<-`(frame_of_columns(frame, lapply(frame, column_rows, rows)), "row.names", labels)
}

frame_of_columns <- function(frame, columns) {
  structure(columns, class = "data.frame", row.names = .row_names_info(frame, 0L))
}

# Puts back the rows that na.exclude() took out, for residuals(), fitted() and predict().
define("naresid.exclude", NULL, "stats",
  via = "scope", forces = "omit", scoped = quote(with_excluded_rows(omit, x))
)

with_excluded_rows <- function(omit, x) {
  is_sound <- is.integer(omit) && length(omit) > 0 && !is.null(names(omit)) &&
    isFALSE(base::is.unsorted(c(0L, omit), strictly = TRUE))
  is_plain <- is_sound && is.double(x) && !is.object(x) && length(dim(x)) %in% c(0, 2)
  total <- if (is_plain) NROW(x) + length(omit)
  if (!is_plain || !may_gain(x) || max(omit) > total) {
    return(NULL)
  }
  unwrap(where_it_pays(x, weight = 30, device = {
    absent <- cpp_replace(cpp_recycle(FALSE, total), list(as.vector(omit)), TRUE)
    skipped <- cumsum(absent)
    rows <- seq_len(total) - skipped
    values <- with_attributes(lift_doubles(x), dim = dim(x))
    values <- column_rows(values, either(absent, NA_integer_, rows))
    labels <- labels_of(x)
    if (!is.null(labels[[1]])) {
      all <- cpp_joined_labels(labels[[1]], names(omit))
      labels[[1]] <- chosen_labels(all, either(absent, NROW(x) + skipped, rows))
    }
    if (is.matrix(x)) `dimnames<-`(values, labels) else `names<-`(values, labels[[1]])
  }))
}
