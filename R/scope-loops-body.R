# The body of a `for` loop as a compiled function of its index.
#
# A turn works on its own part of each result, which starts with the values that are there. It
# returns those parts, and flags that say what it has assigned.

# Makes the turns after the first `done` on the device, or declines. Returns the `parts` of the
# results, for write_part(), and the turns that `failed`. `last_turns` are those that last assign
# each temporary. Turns count from `done`.
compute_turns <- function(loop, done, launch) {
  variables <- loop$memory$variables
  if (!is.numeric(loop$values)) decline("its index is not a number")
  effects <- cpp_loop_effects(loop$call, loop$frame, TRUE)
  if (is.character(effects)) decline(effects)
  turns <- (done + 1):length(loop$values)
  parts <- Map(function(result, positions, number) {
    part_of(result, positions[turns], number, loop)
  }, variables$results, loop$positions, seq_along(loop$positions))
  f <- turn_function(loop, parts)
  stream <- if (!is.null(loop$stream)) new_stream(loop$stream[1:2], calls_before = done)
  cpp_hide_variables(loop$frame, c(as.character(loop$call[[2]]), variables$assigned))
  on.exit(cpp_hide_variables(NULL, character()))
  has_items <- any(vapply(parts, function(part) part$kind == "item", NA))
  result <- launch(function(watch) {
    index <- list(as.vector(loop$values[turns]))
    cpp_map_function(f, index, length(turns), NULL, stream, has_items, watch)
  })
  if (!is.null(result$reason)) decline(result$reason)
  # Writing the results between two such turns takes about as long as a short turn.
  most_failed <- if (length(variables$shadowing) > 0) 0 else 100 + length(turns) / 20
  if (length(result$failed) > most_failed) decline(result$reasons[1])
  read_turns(result, parts, variables, length(turns))
}

# Describes how a turn's part of a result is held. Its `kind` is "vector", "array", "frame", or
# "item" for a value that is put in a list or in text. `whole` has the values that parts start from.
part_of <- function(result, positions, number, loop) {
  name <- as.character(result$variable)
  holder <- get0(name, loop$scope)
  is_frame <- identical(oldClass(holder), "data.frame")
  refuse <- function() {
    decline(paste0("`", name, "` is not of a kind or a size that the device fills"))
  }
  x <- holder
  if (!is.null(result$field)) {
    if (!is.list(holder) || (is.object(holder) && !is_frame)) refuse()
    x <- .subset2(holder, as.character(result$field))
  }
  part <- c(result, list(positions = positions, name = paste0(".part", number), holder = holder))
  room <- if (result$rank == 1) length(x) else dim(x)[result$side]
  part$grows <- !isTRUE(max(positions) <= room)
  if (part$grows && (result$rank > 1 || is_frame || loop$memory$variables$reads_shape)) refuse()
  accesses <- accesses_to(loop$call[[4]], result)
  held <- if (identical(oldClass(x), "data.frame")) {
    frame_part(x, lapply(accesses, function(access) access[-(1:3)]), part)
  } else if (!is.object(x)) {
    if (is.numeric(x) || is.logical(x)) number_part(x, part) else item_part(x, accesses, part)
  }
  c(part, held %else% refuse())
}

# Each of the next three describes one kind of part, or gives NULL if `x` cannot be held so.

number_part <- function(x, part) {
  if (part$rank > 1) {
    sides <- dim(x)[-part$side]
    return(if (part$rank == length(dim(x))) list(kind = "array", whole = x, sides = sides))
  }
  if (!part$is_read) x <- as.vector(x)
  if (part$grows) length(x) <- max(part$positions)
  list(kind = "vector", whole = x)
}

item_part <- function(x, accesses, part) {
  brackets <- unique(lapply(accesses, `[[`, 1))
  if (part$rank == 1 && (is.list(x) || is.character(x)) && !part$is_read && length(brackets) == 1) {
    list(kind = "item", is_listed = is.list(x) && brackets[[1]] == quote(`[[`))
  }
}

# A data frame's columns of doubles stand for a matrix, if the `subscripts` mean the same for that.
frame_part <- function(x, subscripts, part) {
  if (part$rank != 2 || part$side != 1) {
    return(NULL)
  }
  is_double <- vapply(x, function(column) is.double(column) && is_bare(column), NA)
  are <- function(test) all(vapply(subscripts, function(rest) test(rest[[1]]), NA))
  is_named <- are(is.character)
  if (any(is_double) && (is_named || (all(is_double) && (!part$is_read || are(is.numeric))))) {
    whole <- matrix(unlist(x[is_double], use.names = FALSE), nrow(x))
    # With no names for rows, R would name a single cell by its column.
    dimnames(whole) <- list(NULL, names(x)[is_double])
    list(kind = "frame", whole = whole, sides = ncol(whole), columns = which(is_double))
  }
}

is_access <- function(code, result) {
  if (!is.call(code) || length(code) < 3 || !is.element(deparse1(code[[1]]), c("[", "[["))) {
    return(FALSE)
  }
  if (is.null(result$field)) {
    return(identical(code[[2]], result$variable))
  }
  holder <- code[[2]]
  is.call(holder) && length(holder) == 3 && identical(holder[[2]], result$variable) &&
    identical(as.character(holder[[3]]), as.character(result$field))
}

accesses_to <- function(code, result) {
  inner <- if (is.call(code)) lapply(Filter(is.call, as.list(code)), accesses_to, result)
  c(if (is_access(code, result)) list(code), unlist(inner, recursive = FALSE))
}

# A turn reports whether it has written a part, if the starting values cannot stand in for that.
has_flag <- function(part) part$grows || part$kind == "item"
# And the part's type, unless that is surely double.
has_type <- function(part) part$kind != "item" && !is.double(part$whole)

# Subscripts that are empty, except for the `position` on the part's side.
subscripts_of <- function(part, position) {
  replace(rep(alist(, )[1], part$rank), part$side, list(position))
}

flag_of <- function(name) as.name(paste0(".has_", name))

turn_function <- function(loop, parts) {
  home <- new.env(parent = loop$frame)
  for (part in parts) {
    home[[as.character(part$variable)]] <- part$holder
    home[[paste0(part$name, "_whole")]] <- part$whole
  }
  # A translation is found again by its code's address.
  key <- toString(lapply(parts, function(part) paste(part$kind, has_flag(part), has_type(part))))
  memory <- loop$memory
  memory$functions[[key]] <- memory$functions[[key]] %else%
    turn_code(loop$call, parts, memory$variables)
  `environment<-`(memory$functions[[key]], home)
}

turn_code <- function(call, parts, variables) {
  flags <- lapply(c(variables$occasional, lapply(Filter(has_flag, parts), `[[`, "name")), flag_of)
  starts <- types <- numbers <- items <- list()
  for (part in parts) {
    name <- as.name(part$name)
    subscripts <- subscripts_of(part, part$position)
    if (part$rank > 1) subscripts$drop <- FALSE
    start <- as.call(c(quote(`[`), as.name(paste0(name, "_whole")), subscripts))
    starts <- c(starts, call("<-", name, if (part$kind != "item") start))
    if (has_type(part)) {
      types <- c(types, bquote(base::is.double(.(name)) + base::is.numeric(.(name))))
    }
    if (part$kind == "item") {
      items <- c(items, name)
    } else {
      numbers <- c(numbers, bquote(base::as.double(.(name))))
    }
  }
  body <- on_own_parts(call[[4]], parts, variables)
  if (variables$has_next) body <- call("for", quote(.once), 1L, body)
  value <- c(flags, types, numbers)
  value <- if (length(value) == 1) value[[1]] else as.call(c(quote(base::c), value))
  if (length(items) > 0) value <- as.call(c(quote(base::list), value, items))
  steps <- c(quote(`{`), starts, lapply(flags, function(flag) call("<-", flag, FALSE)), body, value)
  as.function(c(`names<-`(alist(, )[1], as.character(call[[2]])), as.call(steps)), baseenv())
}

# `code` with each result replaced by the turn's own part of it, and with the flags set.
on_own_parts <- function(code, parts, variables, is_inner = FALSE) {
  if (!is.call(code)) {
    return(code)
  }
  head <- deparse1(code[[1]])
  is_assignment <- is.element(head, c("<-", "=", "<<-", "for")) && length(code) > 2
  target <- if (is_assignment) Find(function(part) is_access(code[[2]], part), parts)
  part <- Find(function(part) is_access(code, part), parts)
  has_inner <- is_inner || head == "function"
  for (k in seq_along(code)) {
    if (is.call(code[[k]])) code[[k]] <- on_own_parts(code[[k]], parts, variables, has_inner)
  }
  if (!is.null(part)) {
    code[[2]] <- as.name(part$name)
    code[[2 + part$side]] <- 1L
    return(if (part$kind == "item") code[[2]] else code)
  }
  name <- if (is_assignment && !is.call(code[[2]]) && !is_inner) as.character(code[[2]])
  if (!is.null(target)) name <- if (has_flag(target)) target$name
  flagged_assignment(code, name, target, variables)
}

# `code`, which may assign the variable `name` or the part `target`, with the flag that says so.
flagged_assignment <- function(code, name, target, variables) {
  if (isTRUE(is.element(name, variables$shadowing)) && !identical(code[[1]], quote(`for`))) {
    check <- bquote(if (base::is.function(.(as.name(name)))) base::stop())
    code <- call("{", code, check, as.name(name))
  }
  is_flagged <- !is.null(name) && (!is.null(target) || is.element(name, variables$occasional))
  if (is_flagged) call("{", call("<-", flag_of(name), TRUE), code) else code
}

# Takes apart what the turns have returned, in the order that turn_code() has given it.
read_turns <- function(result, parts, variables, count) {
  made <- if (is.null(result$failed)) seq_len(count) else seq_len(count)[-result$failed]
  if (is.null(result$items)) {
    numbers <- `dim<-`(fetch(result$values), c(result$width, count))
  } else {
    numbers <- matrix(0, length(result$items[[made[1]]][[1]]), count)
    numbers[, made] <- unlist(lapply(result$items[made], `[[`, 1))
  }
  numbers[, result$failed] <- 0
  row <- 0
  next_rows <- function(n = 1) {
    row <<- row + n
    if (n == nrow(numbers)) numbers else numbers[row - n + seq_len(n), , drop = FALSE]
  }
  last_turns <- lapply(variables$occasional, function(name) utils::tail(which(next_rows() > 0), 1))
  for (k in seq_along(parts)) if (has_flag(parts[[k]])) parts[[k]]$is_written <- next_rows() > 0
  for (k in seq_along(parts)) {
    if (has_type(parts[[k]])) parts[[k]]$types <- types_of(next_rows(), parts[[k]])
  }
  item <- 1
  for (k in seq_along(parts)) {
    part <- parts[[k]]
    parts[[k]]$values <- if (part$kind == "item") {
      items_of(lapply(result$items, `[[`, item <- item + 1), part)
    } else {
      next_rows(prod(part$sides))
    }
  }
  filled <- vapply(parts, function(part) as.character(part$variable), "")
  has_temporaries <- !all(is.element(variables$assigned, c(filled, variables$occasional)))
  last_turns <- c(unlist(last_turns), if (has_temporaries) count)
  list(parts = parts, failed = result$failed, last_turns = last_turns)
}

number_types <- c("logical", "integer", "double")

types_of <- function(codes, part) {
  if (part$is_read && max(codes) + 1 > base::match(typeof(part$whole), number_types)) {
    decline("a result that it reads changes its type")
  }
  codes + 1
}

# One element of the result for each turn.
items_of <- function(items, part) {
  written <- items[part$is_written]
  # NULL would remove an element.
  fits <- if (part$is_listed) {
    !vapply(written, is.null, NA)
  } else {
    lengths(written) == 1 & !vapply(written, is.object, NA)
  }
  if (!all(fits)) decline("a turn assigns other than one plain element")
  items
}

# Assigns what these turns have computed.
write_part <- function(part, turns, scope) {
  if (!is.null(part$is_written)) turns <- turns[part$is_written[turns]]
  if (length(turns) == 0) {
    return()
  }
  positions <- part$positions[turns]
  target <- if (is.null(part$field)) part$variable else call("$", part$variable, part$field)
  assign_at <- function(target, subscripts, values) {
    eval(call("<-", as.call(c(quote(`[`), target, subscripts)), call("quote", values)), scope)
  }
  if (part$kind == "item") {
    values <- part$values[turns]
    if (!part$is_listed) values <- as.vector(do.call(c, lapply(values, as.list)), "list")
    if (is.character(eval(target, scope))) values <- vapply(values, as.character, "")
    return(assign_at(target, list(positions), values))
  }
  values <- part$values[, turns, drop = FALSE]
  if (!is.null(part$types)) storage.mode(values) <- number_types[max(part$types[turns])]
  if (part$kind == "frame") {
    for (k in seq_along(part$columns)) {
      assign_at(call("[[", target, part$columns[[k]]), list(positions), values[k, ])
    }
  } else if (part$kind == "vector") {
    assign_at(target, list(positions), values)
  } else {
    dim(values) <- c(part$sides, length(turns))
    order <- append(seq_along(part$sides), part$rank, part$side - 1)
    assign_at(target, subscripts_of(part, positions), aperm(values, order))
  }
}
