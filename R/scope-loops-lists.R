# Giving a compiled function the elements of a list, which it cannot take as its inputs.

# A function of a call's number and of further arguments, which calls `f` on that call's elements.
by_position <- function(f, vectors, count) {
  home <- new.env(parent = baseenv())
  home$.f <- f
  home$.refilled <- `environment<-`(refilled, baseenv())
  elements <- lapply(seq_along(vectors), function(k) {
    x <- vectors[[k]]
    if (is.object(x)) x <- as.list(x)
    way <- stacked(unname(if (length(x) < count) rep_len(x, count) else x))
    own <- paste0(names(way$data), k)
    list2env(stats::setNames(way$data, own), home)
    do.call(substitute, list(way$element, lapply(stats::setNames(own, names(way$data)), as.name)))
  })
  code <- as.call(c(quote(.f), `names<-`(elements, names(vectors)), quote(...)))
  # A translation is found again by its code's address.
  memory <- memory_of(by_position)
  key <- deparse1(code)
  memory[[key]] <- memory[[key]] %else% `body<-`(function(.k, ...) NULL, value = code)
  `environment<-`(memory[[key]], home)
}

# Code for `element` number .k of x, and the `data` that it reads. A function can capture only a few
# vectors, so those of a list are joined.
stacked <- function(x) {
  first <- if (is.list(x)) x[[1]]
  part <- quote(.values[.before[[.k]] + seq_len(.sizes[[.k]])])
  if (is_bare(first, c("dim", "dimnames", "names")) && are_alike(x)) {
    data <- c(list(.values = unlist(x, use.names = FALSE)), offsets_of(lengths(x)))
    if (is.null(attributes(first))) {
      return(list(element = part, data = data))
    }
    list(element = bquote(.refilled(.first, .(part))), data = c(data, list(.first = first)))
  } else if (are_like_frames(x)) {
    part <- as.call(c(as.list(part), alist(, drop = FALSE)))
    sizes <- vapply(x, .row_names_info, 1L, 2L)
    list(element = part, data = c(list(.values = bound_frames(x, sum(sizes))), offsets_of(sizes)))
  } else {
    list(element = quote(.values[[.k]]), data = list(.values = x))
  }
}

refilled <- function(x, values) {
  x[] <- values
  x
}

offsets_of <- function(sizes) list(.sizes = sizes, .before = cumsum(as.double(sizes)) - sizes)

# Whether the elements of a list have one type and the same attributes.
are_alike <- function(x) {
  length(unique(lapply(x, typeof))) == 1 && length(unique(lapply(x, attributes))) == 1
}

# As split() makes them.
are_like_frames <- function(x) {
  identical(unique(lapply(x, oldClass)), list("data.frame")) &&
    length(unique(lapply(x, names))) == 1 &&
    all(vapply(seq_along(x[[1]]), function(j) {
      is.atomic(x[[1]][[j]]) && is.null(dim(x[[1]][[j]])) && are_alike(lapply(x, .subset2, j))
    }, NA))
}

bound_frames <- function(x, rows) {
  columns <- lapply(seq_along(x[[1]]), function(j) {
    parts <- lapply(x, .subset2, j)
    kept <- attributes(parts[[1]])
    `attributes<-`(unlist(lapply(parts, unclass), use.names = FALSE), kept[names(kept) != "names"])
  })
  # The translator takes row names like these for unknown, as those of the parts are.
  structure(columns, names = names(x[[1]]), row.names = seq_len(rows) + 1L, class = "data.frame")
}
