# Model frames. R's routine would take the subset and call `na.action` out of with_gpu()'s sight.

define_core("stats", "modelframe", function(terms, labels, variables, names, extras, extra_names,
                                            subset, na.action) {
  build <- function(...) .External2(routine_of("modelframe"), terms, ...)
  frame <- build(labels, variables, names, extras, extra_names, NULL, NULL)
  if (is.null(subset) && is.null(na.action)) stay()
  if (is.character(na.action)) na.action <- get(na.action[1], globalenv(), mode = "function")
  where_frame_pays(frame, weight = 15, device = {
    if (!is.null(subset)) {
      frame <- call_followed(`[.data.frame`, frame, subset, , drop = FALSE)
      labels <- attr(frame, "row.names")
    }
    action <- if (!is.null(na.action) && !keeps_all_rows(na.action, frame)) cpp_followed(na.action)
    unwrap(build(labels, unname(unclass(frame)), names(frame), list(), NULL, NULL, action))
  })
})

# where_it_pays() for work on all of a model frame. `weight` is for each of its elements.
where_frame_pays <- function(frame, weight, device) {
  first <- Find(holds_numbers, frame) %else% seq_len(nrow(frame))
  size <- max(sum(as.double(lengths(frame))), length(first))
  where_it_pays(device, first, weight = weight, work = size, needs_gpu = TRUE)
}

# Whether `action` would give an equal frame. R's own actions take a copy to find that out.
keeps_all_rows <- function(action, frame) {
  is_complete <- function(x) {
    known <- !is.object(x) || inherits(x, c("factor", "AsIs", "matrix", "Date", "POSIXct"))
    if (!known || !is.null(attr(x, "tsp")) || !is.atomic(x) || is.complex(x)) {
      return(FALSE)
    }
    !(if (holds_numbers(x)) has_missing(bare(x)) else anyNA(x))
  }
  is_among <- function(name) identical(body(action), body(asNamespace("stats")[[name]]))
  any(vapply(c("na.omit", "na.exclude", "na.fail"), is_among, NA)) &&
    is.na(Position(Negate(is_complete), frame))
}
