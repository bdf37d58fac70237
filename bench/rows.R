# Declares and finds the benchmark's rows. Each file in bench/rows/ calls bench_row().

registry <- new.env()

# Declares one row.
#
# size, dims  `inputs` gets n = size at full scale. The data grow as n^dims.
# inputs      function(n): a named list of host values, the arguments of `work` and `base`.
# work        What gpufuse is timed on. Lazy results, in lists too, are forced.
# base        The same in base R, or NULL if there is nothing like it.
# call, data  For the published tables: what is timed, and on how much data, in Markdown.
# peer        The engine that is known to be the fastest peer, if the row has a Python version.
# large_peer  TRUE if the peer keeps tens of GB on the device, so that it runs beside no other.
# must, goal  Our targets in ms for CUDA on an H100, which only the console shows.
# host        Names of the inputs that stay on the host. Other numbers, unless single, are uploaded.
# answer      Takes a result to the numbers to compare (a vector, an array or a list of them).
# expected    function(n): the right answer, for rows whose engines draw their own random numbers.
# tolerance   The largest error allowed, relative to the largest value of the answer.
# slow_base   TRUE if base R is too slow to time at full size. It then only checks a small case.
# optional    TRUE if the row runs only when it or its file is named.
# fresh       For a row that is timed from host inputs, as a script meets it. "warm" follows calls
#             that compile. "cold" has an empty kernel cache, and also gives its first call as the
#             row NAME-first. "first" is that call alone, and `inputs` must attach gpufuse.
# note        A remark for the published table.
bench_row <- function(name, size, inputs, work, base = work, call = "", data = "", peer = NA,
                      must = NA, goal = NA, dims = 1, host = character(), answer = identity,
                      expected = NULL, tolerance = 1e-10, slow_base = FALSE, optional = FALSE,
                      fresh = NULL, note = "", large_peer = FALSE) {
  if (name %in% names(registry$rows)) stop("Two rows are named ", name, ".", call. = FALSE)
  registry$rows[[name]] <- c(mget(names(formals())), topic = registry$topic)
}

# A file that cannot be read costs only its own rows.
load_rows <- function() {
  registry$rows <- list()
  for (file in Sys.glob("bench/rows/*.R")) {
    registry$topic <- sub("\\.R$", "", basename(file))
    try(sys.source(file, new.env(parent = globalenv())))
  }
  registry$rows
}

# Each pattern is a row's name, a file's name without ".R", a wildcard, or "compared".
select_rows <- function(rows, patterns) {
  if (length(patterns) == 0) {
    return(Filter(function(row) !row$optional, rows))
  }
  topics <- vapply(rows, `[[`, "", "topic")
  matching <- function(pattern) {
    found <- grep(utils::glob2rx(pattern), names(rows))
    if (pattern == "compared") found <- which(vapply(rows, function(row) !is.na(row$peer), NA))
    if (length(found) == 0) found <- which(topics == pattern)
    if (length(found) == 0) {
      stop("No row is named ", pattern, ". The rows: ", toString(names(rows)), call. = FALSE)
    }
    found
  }
  rows[unique(unlist(lapply(patterns, matching)))]
}

scaled_size <- function(row, scale) {
  max(round(row$size * scale^(1 / row$dims)), min(row$size, 64))
}
