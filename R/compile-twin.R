# A function's twin runs in R and draws the random numbers that the compiled function would.

generator_names <- records_with(function(record) identical(record$topic, "Random numbers"))

# Outside a call's stream these are the originals. The attribute makes the translator take them for
# those too, so that a twin can itself call gpu_replicate().
twin_generators <- sapply(generator_names, function(name) {
  form <- registry[[name]]$compiled
  original <- call("::", as.name(registry[[name]]$home), as.name(name))
  body(form, topenv()) <- bquote({
    if (!cpp_in_stream()) {
      return(forward(.(original), .(names(formals(form)))))
    }
    .(body(form))
  })
  structure(form, gpufuse_record = name)
})

watched_for_twin <- c(generator_names, "set.seed")

# Whoever sets the seed inside a call expects R's own numbers from it.
twin_set_seed <- function(...) {
  cpp_abandon_stream()
  set.seed(...)
}

# The twins of `f` and of its further `arguments`, and the `stream` of their random numbers. That is
# NULL, and the seed is left alone, if they draw none.
twin_of <- function(f, arguments = NULL, seed = draw_seed()) {
  draws <- FALSE
  twin <- rebind(list(f, arguments), watched_for_twin, function(found) {
    name <- record_name(found, generator_names)
    draws <<- draws || !is.null(name)
    if (!is.null(name)) twin_generators[[name]] else if (identical(found, set.seed)) twin_set_seed
  })
  if (!draws) {
    return(list(f = f, arguments = arguments))
  }
  list(f = twin[[1]], arguments = twin[[2]], stream = new_stream(seed))
}

# Call i has the numbers that belong to `seed`, `round` and `calls_before` + i.
new_stream <- function(seed, round = 0, calls_before = 0) c(seed, round, calls_before)

# `f` as a function whose successive calls have these `numbers` in the stream.
in_turn <- function(f, stream, numbers) {
  if (is.null(stream)) {
    return(f)
  }
  list(f, numbers)
  turn <- 0
  function(...) {
    turn <<- turn + 1
    cpp_enter_stream(stream, numbers[turn])
    on.exit(cpp_leave_stream())
    f(...)
  }
}
