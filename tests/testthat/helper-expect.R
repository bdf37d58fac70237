skip_without_device <- function() skip_if(gpu_device()$backend == "none", "no device")

allow_host_route <- function(frame = parent.frame()) {
  withr::local_options(gpufuse.fallback = "allow", .local_envir = frame)
}

# A device array with all of x's attributes.
to_device <- function(x, type = NULL) cpp_array(x, identical(type, "float"))

# Device arrays, also inside lists, as plain values.
to_host <- function(x) {
  if (is.list(x) && !is_gpu(x)) x[] <- lapply(x, to_host)
  fetch(x)
}

# The value of `expr`, and the distinct warnings that it raised. Some end in a newline in R 4.2.
observe <- function(expr) {
  warnings <- character()
  value <- withCallingHandlers(expr, warning = function(warning) {
    warnings <<- union(warnings, trimws(conditionMessage(warning)))
    invokeRestart("muffleWarning")
  })
  list(value = value, warnings = warnings)
}

# How the warnings of two results of observe() differ. A fused kernel raises each warning once, so
# their number and order do not count. Nor can it name the value, as in "non-integer x = 0.5".
warning_differences <- function(got, want) {
  words <- function(seen) {
    seen <- sub("^(non-integer .) = .*", "\\1", seen$warnings)
    sub("^'k' .*(must be integer, rounded).*", "'k' \\1", seen)
  }
  c(
    sprintf("warned: %s", setdiff(words(got), words(want))),
    sprintf("did not warn: %s", setdiff(words(want), words(got)))
  )
}

expect_same_warnings <- function(got, want, label = "the call") {
  differences <- warning_differences(got, want)
  expect(length(differences) == 0, paste(label, toString(differences)))
}

# Unlike expect_equal(), `tolerance` bounds the relative error of every element, and NA is not NaN.
# With `scaled` it is relative to the largest element, as suits sums of mixed signs.
expect_same <- function(got, want, tolerance = 0, scaled = FALSE, nan = TRUE, label = "result") {
  if (is.list(want) && is.list(got) && length(got) == length(want)) {
    Map(expect_same, got, want, tolerance, scaled, nan, label)
    return(expect_identical(sorted_attributes(got), sorted_attributes(want), label = label))
  }
  if (!is.double(want) || !is.double(got) || length(got) != length(want)) {
    return(if (identical(got, want)) succeed() else expect_identical(got, want, label = label))
  }
  if (!identical(sorted_attributes(got), sorted_attributes(want))) {
    return(expect_identical(sorted_attributes(got), sorted_attributes(want), label = label))
  }
  got <- as.vector(unclass(got))
  want <- as.vector(unclass(want))
  size <- if (scaled) max(abs(want[is.finite(want)]), 0) else abs(want)
  slack <- tolerance * pmax(size, .Machine$double.xmin)
  close <- got == want | (is.finite(want) & abs(got - want) <= slack)
  both_missing <- is.na(got) & is.na(want) & (!nan | is.nan(got) == is.nan(want))
  wrong <- utils::head(which(!(both_missing | close %in% TRUE)), 3)
  expect(length(wrong) == 0, paste0(
    label, " differs: ",
    toString(sprintf("[%.0f] is %.17g, not %.17g", wrong, got[wrong], want[wrong]))
  ))
}

sorted_attributes <- function(x) attributes(x)[sort(as.character(names(attributes(x))))]

# Evaluates `expr` with the variables in `...` on the host and then on the device, and expects the
# same value and the same warnings. It also expects that a kernel ran, unless `launches` is FALSE,
# and that at most `downloads` bytes came back before the result was fetched.
#
# With `type = "float"` the doubles are rounded to floats on both sides.
expect_like_base <- function(expr, ..., tolerance = 0, scaled = FALSE, nan = is.null(type),
                             type = NULL, launches = TRUE, downloads = 1024) {
  skip_without_device()
  expr <- substitute(expr)
  label <- paste0("`", deparse(expr, width.cutoff = 80, nlines = 1), "`")
  arrays <- lapply(list(...), to_device, type)
  inputs <- if (is.null(type)) list(...) else lapply(list(...), function(x) to_device(x, type)[])
  frame <- parent.frame()
  want <- observe(eval(expr, inputs, frame))

  before <- gpu_stats()
  got <- observe({
    value <- eval(expr, arrays, frame)
    downloaded <- gpu_stats()$bytes_downloaded - before$bytes_downloaded
    to_host(value)
  })
  expect_same(got$value, want$value, tolerance, scaled, nan, label)
  problems <- c(
    warning_differences(got, want),
    if (launches && gpu_stats()$launches == before$launches) "launched no kernel",
    if (downloaded > downloads) sprintf("downloaded %.0f bytes", downloaded)
  )
  expect(length(problems) == 0, paste(label, toString(problems)))
  invisible(value)
}

# The change in a counter of gpu_stats() while `expr` runs.
count <- function(counter, expr) {
  before <- gpu_stats()[[counter]]
  force(expr)
  gpu_stats()[[counter]] - before
}

# Runs `f` in a new R process with gpufuse attached.
in_new_process <- function(f, ..., env = character()) {
  environment(f) <- globalenv()
  callr::r(function(f, ...) {
    library(gpufuse)
    f(...)
  }, list(f, ...), env = c(callr::rcmd_safe_env(), env), timeout = 120)
}

# The results of `f` in two new R processes, which attach Matrix before and after gpufuse.
beside_matrix <- function(f) {
  skip_if_not_installed("Matrix")
  skip_without_device()
  environment(f) <- globalenv()
  lapply(list(c("Matrix", "gpufuse"), c("gpufuse", "Matrix")), function(packages) {
    callr::r(args = list(packages, f), function(packages, f) {
      for (package in packages) library(package, character.only = TRUE)
      options(gpufuse.min_length = 0)
      f()
    })
  })
}
