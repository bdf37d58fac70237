#' Run an R function on the device
#'
#' `gpu_map()` is [mapply()] for a function of numbers. The function is compiled, and all calls run
#' at once on the device. [apply()] on a device matrix does the same with each row or column.
#'
#' The function may use branches, loops, vectors, matrices, helper functions and data from its
#' environment; [gpufuse-compiled] lists what compiles. Anything else runs in R, after a message
#' that shows the construct.
#'
#' @param f A function, or its name.
#' @param ... Numeric or logical vectors, on the host or the device, recycled to the longest. They
#'   are matched to the arguments of `f` by name or position.
#' @param MoreArgs A list of further arguments, which every call gets whole.
#' @returns What `mapply()` gives: a vector, or a matrix with a column for each call. It is a device
#'   array if any of `...` is one.
#' @examples
#' escape_time <- function(re, im, most = 100) {
#'   x <- y <- 0
#'   for (turn in seq_len(most)) {
#'     if (x^2 + y^2 > 4) break
#'     next_x <- x^2 - y^2 + re
#'     y <- 2 * x * y + im
#'     x <- next_x
#'   }
#'   turn
#' }
#' gpu_map(escape_time, seq(-2, 1, by = 0.25), 0.5)
#' @export
gpu_map <- function(f, ..., MoreArgs = NULL) {
  if (missing(f) || !(is.function(f) || (is.character(f) && length(f) == 1))) {
    abort("argument", "`f` must be a function or its name.")
  }
  f <- match.fun(f)
  if (!is.null(MoreArgs) && !is.list(MoreArgs)) abort("argument", "`MoreArgs` must be a list.")
  vectors <- decoded_within(list(...))
  MoreArgs <- decoded_within(MoreArgs)
  if (length(vectors) == 0) abort("argument", "give at least one vector to map over.")
  host <- function(vectors) {
    do.call(mapply, c(list(FUN = f), vectors, list(MoreArgs = fetch_all(MoreArgs))), quote = TRUE)
  }
  sizes <- lengths(vectors, use.names = FALSE)
  count <- max(sizes)
  if (min(sizes) == 0) {
    return(as_users_call(host(fetch_all(vectors))))
  }
  resident <- any(vapply(vectors, is_gpu, NA))
  cost <- cost_of_calls(f, count, count)
  in_r <- function() host(fetch_all(vectors))
  route(vectors, host = in_r(), work = cost$work, wrap = resident, size = 0, weight = cost$weight, {
    result <- cpp_map_function(f, vectors, count, MoreArgs)
    if (is.null(result$reason)) result <- shape_as_mapped(result, names(vectors[[1]]), count)
    if (!is.null(result$reason)) {
      element <- function(x, i) fetch(x[(i - 1) %% length(x) + 1])
      give_up(f, result, function(i) host(lapply(vectors, element, i)))
    }
    if (any(count %% sizes != 0)) warn("longer argument not a multiple of length of shorter")
    if (resident) result$values else fetch(result$values)
  })
}

# route()'s `work` and `weight` for `calls` calls of f, which share out `elements` elements.
cost_of_calls <- function(f, elements, calls) {
  loops <- has_loop(f)
  work <- elements * if (loops) 300 else 1
  # A loop in a function of a few numbers is not over those, and may be of any length.
  unbounded <- loops && work >= 1e4 && elements <= 16 * calls
  weight <- if (unbounded) Inf else (if (loops) 1 else 15) + 1500 * calls / max(work, 1)
  list(work = work, weight = weight)
}

has_loop <- function(f) {
  loops <- c("for", "while", "repeat", "sapply", "vapply", "mapply", "Reduce")
  is_users <- !is.primitive(f) && !isNamespace(environment(f))
  is_users && any(base::match(loops, all.names(body(f)), 0L) > 0)
}

# `labels` are the names of the first vector.
shape_as_mapped <- function(result, labels, count) {
  width <- length(result$values) / count
  if (!is.null(labels)) length(labels) <- count
  if (width > 1) {
    both <- if (!is.null(labels) || !is.null(result$names)) list(result$names, labels)
    return(list(values = with_attributes(result$values, dim = c(width, count), dimnames = both)))
  }
  if (result$names_unknown || (!is.null(result$names) && !is.null(labels))) {
    return(list(reason = "the function's result has a name, which unname() would remove"))
  }
  if (!is.null(result$names)) labels <- rep(result$names, count)
  if (is.null(labels)) result else list(values = with_attributes(result$values, names = labels))
}

# The functions whose host route has been announced, with the reason.
announced <- new.env()

# Takes the host route for a function that the device could not run. If one call gave up,
# `repeat_call` makes it in R first, since it is most likely an error of R's own.
give_up <- function(f, result, repeat_call) {
  reason <- result$reason
  if (!is.null(result$item)) {
    tryCatch(suppressWarnings(repeat_call(result$item)), error = function(error) {
      kind <- if (grepl("subscript", conditionMessage(error), fixed = TRUE)) "subscript" else "base"
      abort(kind, conditionMessage(error), sprintf("\nIn call %.0f, %s.", result$item, reason))
    })
  }
  announce_host_route(f, reason)
  decline(reason)
}

announce_host_route <- function(f, reason) {
  key <- list(reason, body(f))
  is_new <- !any(vapply(announced$keys, identical, NA, key))
  if (is_new && identical(getOption("gpufuse.fallback", "allow"), "allow")) {
    announced$keys <- c(utils::tail(announced$keys, 99), list(key))
    text <- paste0("The function runs in R, not on the device, because ", reason, ".\n")
    classes <- c("gpufuse_not_compiled", "message", "condition")
    message(structure(list(message = text), class = classes))
  }
}

# A construct, for a message.
show_code <- function(code) {
  lines <- deparse(code, width.cutoff = 70, nlines = 2)
  line <- trimws(lines[1])
  if (length(lines) > 1 || nchar(line) > 70) paste(substr(line, 1, 66), "...") else line
}
