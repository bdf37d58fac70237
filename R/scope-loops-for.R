# `for` loops inside with_gpu(). src/bridge/turns/independence.h proves from the syntax that the
# turns are independent, and this checks their positions and makes them.

# Returns TRUE if it has run the whole loop.
scoped_for <- function(call, values, frame) {
  place <- list(call = call, home = frame)
  # That is how turns_in_r() writes a batch.
  if (identical(call[[2]], call[[3]]) || is.object(values) ||
    !takes_loop(effects <- cpp_loop_effects(call, frame, FALSE), length(values), place)) {
    return(FALSE)
  }
  memory <- memory_of(call[[4]])
  if (!identical(memory$index, call[[2]])) prepare_loop(memory, call)
  loop <- list(call = call, values = values, frame = frame, scope = frame, memory = memory)
  loop$positions <- lapply(memory$variables$results, positions_in, call[[2]], values, frame)
  if (any(vapply(loop$positions, is.null, NA))) {
    note_loop_stayed(place, "its turns may write to the same position")
    return(FALSE)
  }
  twin <- if (effects$draws) cpp_twin_scope(call[[4]], frame)
  if (!is.null(twin)) {
    loop$stream <- new_stream(draw_seed())
    loop$scope <- new.env(parent = twin$twin)
    on.exit(return_variables(loop$scope, frame, twin$made))
    borrow_results(memory$variables$results, frame, loop$scope)
  }
  in_r <- turns_in_r(loop)
  on_device <- function(made, launch) compute_turns(loop, made$done, launch)
  caller <- sys.call(-1)
  overhead <- transfer_seconds(loop)
  with_own_conditions(call = caller, {
    outcome <- run_turns(length(values), memory, in_r, on_device, overhead, caller, place)
    if (!is.null(outcome$result)) finish_turns(loop, outcome$done, outcome$result, in_r)
  })
  TRUE
}

# The evaluator compiles a loop once for each address of its code, so the code of a batch is kept.
prepare_loop <- function(memory, call) {
  memory$index <- call[[2]]
  memory$variables <- cpp_loop_variables(call)
  memory$functions <- list()
  memory$batch <- as.call(list(quote(`for`), call[[2]], call[[2]], call[[4]]))
  memory$drawing_batch <- memory$batch
  memory$drawing_batch[[4]] <- call("{", call(".External2", cpp_turn_routine(3)), call[[4]])
}

# Where each turn writes a result. NULL unless those positions surely differ.
positions_in <- function(result, index, values, frame) {
  positions <- values
  if (!identical(result$position, index)) {
    is_single <- function(name) is_bare(value <- get0(name, frame)) && length(value) == 1
    others <- setdiff(all.vars(result$position), as.character(index))
    positions <- tryCatch(
      if (all(vapply(others, is_single, NA))) {
        eval(result$position, `names<-`(list(values), as.character(index)), frame)
      },
      error = function(error) NULL, warning = function(warning) NULL
    )
  }
  if (is.numeric(positions) && !anyNA(positions) && min(positions) >= 1) {
    if (is.double(positions)) positions <- floor(positions)
  } else if (!is.character(positions)) {
    return(NULL)
  }
  is_rising <- is.numeric(positions) && !is.unsorted(positions, strictly = TRUE)
  if (is_rising || !anyDuplicated(positions)) as.vector(positions)
}

# A loop that draws runs in a `scope` of its own, which finds the twins. Its results move there, so
# that they are not copied.
borrow_results <- function(results, frame, scope) {
  for (name in unique(vapply(results, function(result) as.character(result$variable), ""))) {
    if (exists(name, frame, inherits = FALSE)) {
      scope[[name]] <- get(name, frame)
      frame[[name]] <- NULL
    }
  }
}

# What a turn has made, such as a formula, then finds all its variables in the frame.
return_variables <- function(scope, frame, twins) {
  for (name in names(scope)) frame[[name]] <- cpp_without_twins(scope[[name]], twins)
  rm(list = names(scope), envir = scope)
  cpp_release_twins(twins)
}

# start_loop()'s `in_r`, which gives no values.
turns_in_r <- function(loop) {
  code <- if (is.null(loop$stream)) loop$memory$batch else loop$memory$drawing_batch
  function(first, last, follows) {
    assign(as.character(loop$call[[2]]), loop$values[first:last], loop$scope)
    make_turns(2, list(code, loop$scope, c(first, last) + 0, loop$stream, follows, loop$frame))
    NULL
  }
}

# The seconds that a turn's part of the results takes to reach the device and come back.
transfer_seconds <- function(loop) {
  cells <- 0
  for (result in loop$memory$variables$results) {
    sides <- if (result$rank > 1) dim(get0(as.character(result$variable), loop$scope))
    cells <- cells + prod(sides[-result$side])
  }
  4e-8 + 1e-8 * cells
}

# Writes the device's results in order, and between them makes in R the turns that gave up. R also
# makes the last turn that assigns each temporary, and the turn before one that may raise an error,
# so that the variables are as R would leave them.
finish_turns <- function(loop, done, computed, in_r) {
  count <- length(loop$values)
  in_order <- sort(unique(c(computed$last_turns, computed$failed, computed$failed - 1)))
  in_order <- in_order[in_order > 0]
  starts <- c(in_order[c(TRUE, diff(in_order) > 1)[seq_along(in_order)]], count - done + 1)
  ends <- c(in_order[c(diff(in_order) > 1, TRUE)[seq_along(in_order)]], count - done)
  reached <- 0
  for (k in seq_along(starts)) {
    if (starts[k] > reached + 1) {
      for (part in computed$parts) write_part(part, (reached + 1):(starts[k] - 1), loop$scope)
    }
    if (starts[k] <= ends[k]) in_r(done + starts[k], done + ends[k], TRUE)
    reached <- ends[k]
  }
  assign(as.character(loop$call[[2]]), loop$values[[count]], loop$scope)
}
