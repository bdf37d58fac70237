# Dropping missing values.

complete.cases <- mask("complete.cases", on = "...", home = "stats", function(...) {
  parts <- list(...)
  in_base_r <- function() do.call(stats::complete.cases, fetch_all(parts))
  plain <- vapply(parts, function(x) !is_foreign(x) && holds_numbers(x) && length(dim(x)) <= 2, NA)
  if (!all(plain) || any(lengths(parts) == 0) || length(base::unique(lapply(parts, NROW))) > 1) {
    return(rewrap(as_users_call(in_base_r())))
  }
  route_any(parts, host = in_base_r(), weight = 5, device = {
    incomplete <- lapply(parts, function(x) {
      absent <- map_operation("is.na", x)
      if (is.matrix(x)) absent <- cpp_reduce("sum", absent, nrow(x), TRUE, FALSE)
      cpp_convert(absent, "logical")
    })
    with_attributes(map_operation("!", Reduce(function(a, b) map_operation("|", a, b), incomplete)))
  })
})

#' @importFrom stats na.omit
#' @export
na.omit.gpuArray <- function(object, ...) {
  if (length(dim(object)) == 1 || length(dim(object)) > 2 || is_dist(object)) {
    return(NextMethod())
  }
  route_any(list(object), host = na.omit(fetch(object), ...), weight = 10, device = {
    complete <- gpu_eval(complete.cases(object))
    dropped <- fetch(which(!complete))
    if (length(dropped) == 0) {
      return(object)
    }
    if (is.matrix(object)) {
      # Base R lists the rows in the order of their first missing values, column by column.
      dropped <- base::unique(fetch((which(is.na(with_attributes(object))) - 1L) %% nrow(object) + 1L))
      dropped <- as.vector(dropped, typeof(stats::na.action(na.omit(base::matrix(NA)))))
    }
    names(dropped) <- (if (is.matrix(object)) rownames(object) else names(object))[dropped]
    kept <- if (is.matrix(object)) object[complete, , drop = FALSE] else object[complete]
    cpp_with_attributes(kept, c(shape_of(kept), list(na.action = structure(dropped, class = "omit"))))
  })
}
