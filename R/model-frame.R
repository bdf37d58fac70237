# Model frames. R's routine would take the subset and call `na.action` out of with_gpu()'s sight,
# and R's own actions copy every column even if nothing is missing.

define_core("stats", "modelframe", function(terms, labels, variables, names, extras, extra_names,
                                            subset, na.action) {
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
    }
    act <- if (is_known && action != "") quick_action(frame, action, na.action) else na.action
    unwrap(build(labels, unname(unclass(frame)), names(frame), list(), NULL, NULL, cpp_followed(act)))
  })
})

# where_it_pays() for work on all of a model frame. `weight` is for each of its elements.
where_frame_pays <- function(frame, weight, device) {
  first <- Find(holds_numbers, frame) %else% seq_len(nrow(frame))
  size <- max(sum(as.double(lengths(frame))), length(first))
  where_it_pays(device, first, weight = weight, work = size, needs_gpu = TRUE)
}

# The name of one of R's own actions, and otherwise "".
action_name <- function(action) {
  is_it <- function(name) identical(body(action), body(asNamespace("stats")[[name]]))
  if (is.null(action)) "na.pass" else Find(is_it, c("na.omit", "na.exclude", "na.fail")) %else%
    if (identical(action, stats::na.pass)) "na.pass" else ""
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
