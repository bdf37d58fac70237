# Runs the programs of cases/workloads.R on device arrays, and sees which calls leave the device.

load_workloads <- function() {
  cases <- new.env(parent = globalenv())
  sys.source(test_path("cases", "workloads.R"), cases)
  cases
}

device_inputs <- function(workload, inputs) {
  wrap <- function(x) if (is.matrix(x)) gpuMatrix(x) else gpuVector(x)
  inputs[workload$device] <- lapply(inputs[workload$device], wrap)
  inputs
}

# A call may fetch this much: single numbers and short summaries.
summary_bytes <- 512

# A copy of `run` in which each call of the functions `watched` is checked. `report` gets a line for
# each that takes the host route, downloads more than a summary or returns a long host array,
# unless `excused(name, arguments)`.
watch_calls <- function(run, watched, excused, report) {
  watcher <- function(name, text = name) {
    f <- get(name, environment(run), mode = "function")
    function(...) {
      given <- nzchar(vapply(as.list(substitute(list(...)))[-1], deparse, "", nlines = 1))
      # Forcing the arguments first keeps their own downloads out of the count.
      arguments <- lapply(base::which(given), function(i) ...elt(i))
      before <- gpu_stats()
      value <- f(...)
      fault <- departure(name, before, gpu_stats(), arguments, value)
      if (!is.null(fault) && !excused(name, arguments)) report(paste0("`", text, "` ", fault))
      value
    }
  }
  rewrite <- function(e) {
    if (!is.call(e) || identical(e[[1]], quote(`~`))) {
      return(e)
    }
    name <- if (is.name(e[[1]])) as.character(e[[1]]) else ""
    original <- e
    # The target of an assignment must keep its form, so the replacement functions are bound below.
    # apply() compiles its function, which must therefore stay as it is.
    parts <- switch(name,
      "<-" = 3,
      apply = 2,
      seq_along(e)
    )
    for (i in parts) if (is.call(e[[i]])) e[[i]] <- rewrite(e[[i]])
    if (is.element(name, watched)) e[[1]] <- watcher(name, deparse(original, 70, nlines = 1))
    e
  }
  replacements <- sapply(grep("<-$", watched, value = TRUE), watcher)
  frame <- list2env(replacements, parent = environment(run))
  as.function(c(formals(run), rewrite(body(run))), frame)
}

departure <- function(name, before, after, arguments, value) {
  downloaded <- after$bytes_downloaded - before$bytes_downloaded
  # solve() reads a few vectors, such as the pivots, to tell whether its matrix is singular.
  check_bytes <- if (name == "solve") 8 * 16 * NROW(arguments[[1]]) else 0
  # Eigenvalues and singular values are short summaries, and come back as plain vectors.
  # Divide and conquer reads two such vectors at each level.
  if (is.element(name, c("eigen", "svd", "prcomp", "cmdscale"))) {
    n <- if (name == "cmdscale") NROW(value) else NCOL(arguments[[1]])
    # Without a library, singular values are the eigenvalues of a matrix of twice the order, and
    # two sets of a few vectors are made orthonormal on the host.
    singular <- is.element(name, c("svd", "prcomp"))
    order <- if (singular) 2 * n else n
    check_bytes <- 8 * order * (8 + 2 * ceiling(log2(order))) + singular * 16 * min(n, 32)^2
  }
  # A download that an earlier reader paid for shows only in the result.
  plain <- is.numeric(value) && !is_gpu(value) && 8 * length(value) > summary_bytes
  # cmdscale() gives its few coordinates as a plain matrix.
  plain <- plain && name != "cmdscale"
  if (after$host_fallbacks > before$host_fallbacks) {
    "takes the host route"
  } else if (downloaded > summary_bytes + label_bytes(value) + check_bytes) {
    "downloads an array"
  } else if (plain && any(vapply(arguments, is_gpu, NA))) {
    "returns a host array"
  }
}

# Attributes and factors live on the host, so the subscripts that pick names, the places of omitted
# values and a factor's codes must come back.
label_bytes <- function(value) {
  if (is.factor(value)) {
    return(4 * length(value))
  }
  labels <- c(dimnames(value), list(names(value), attr(value, "na.action")))
  if (is_gpu(value)) 8 * sum(lengths(labels)) else 0
}
