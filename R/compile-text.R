# Text in compiled functions. R itself makes all strings while translating, and makes them again
# when captured data change.

# R would get the codes of a factor, and no names.
define_helper("plain_constant", function(x) {
  if (!is.null(x) && (!.is_constant(x) || is.factor(x))) {
    stop("it makes text of values that are computed on the device", cure = "return numbers instead")
  }
  x
})

define_helper("folded_text", function(name, ...) {
  lapply(list(...), plain_constant)
  .in_r(name, ...)
})

define_helper("is_foldable", function(x) is.null(x) || (.is_constant(x) && !is.factor(x)))

define_helper("are_foldable", function(parts) {
  length(parts) == 0 || (is_foldable(parts[[1]]) && are_foldable(parts[-1]))
})

# A factor with a level for each string that `x` may hold. R works on those, and the device chooses.
define_helper("choices_of", function(x) {
  choices <- .likely_factor(if (is_foldable(x)) .in_r("as.character", x) else x, rare = TRUE)
  if (is.null(choices)) plain_constant(x)
  stopifnot("a value is missing, or was not foreseen" = length(x) > 0 && !anyNA(choices))
  choices
})

# R's function `name`, of each element of `x` and of further constants.
define_helper("each_string", function(name, x, ...) {
  if (is.matrix(x)) stop("`x` is a matrix")
  if (is_foldable(x)) {
    return(folded_text(name, x, ...))
  }
  lapply(list(...), function(setting) {
    if (.known(length(setting), "the length of a setting") != 1) stop("a setting is a vector")
  })
  choices <- choices_of(x)
  folded_text(name, levels(choices), ...)[as.integer(choices)]
})

pasted <- function(sep, collapse, ...) paste(..., sep = sep, collapse = collapse)

pasted_pairs <- function(first, second, sep) {
  if (length(first) * length(second) <= 256) crossed_labels(first, second, sep)
}

define_helper("pasted_parts", function(parts, sep) {
  is_empty <- is_foldable(parts[[1]]) && .known(length(parts[[1]]), "the length of a text") == 0
  first <- choices_of(if (is_empty) "" else parts[[1]])
  if (length(parts) == 1) {
    return(levels(first)[as.integer(first)])
  }
  rest <- choices_of(pasted_parts(parts[-1], sep))
  pairs <- folded_text("pasted_pairs", levels(first), levels(rest), sep)
  if (is.null(pairs)) stop("the text may have over 256 values", cure = "compare its parts instead")
  pairs[suppressWarnings(as.integer(first) + nlevels(first) * (as.integer(rest) - 1L))]
})

define_helper("joined_text", function(sep, collapse, ...) {
  if (are_foldable(list(...))) {
    return(folded_text("pasted", sep, collapse, ...))
  }
  strings <- pasted_parts(list(...), sep)
  if (is.null(collapse)) {
    return(strings)
  }
  count <- .known(length(strings), "the number of strings")
  if (count > 8) stop("it joins over 8 computed strings", cure = "work on the vector")
  pasted_parts(lapply(seq_len(count), function(i) strings[[i]]), collapse)
})

define("paste", "Text", compiled = function(..., sep = " ", collapse = NULL) {
  joined_text(sep, collapse, ...)
})

define("paste0", "Text", compiled = function(..., collapse = NULL) joined_text("", collapse, ...))

define(c("toupper", "tolower", "nchar", "trimws"), "Text", compiled = function(x) {
  if (is.factor(x)) stop("`x` is a factor", cure = "use as.character()")
  .named_like(each_string(.name, x), x)
})

define("substr", "Text", compiled = function(x, start, stop) {
  stopifnot("`x` is not text" = is.character(x))
  .named_like(each_string("substr", x, start, stop), x)
})

define(c("startsWith", "endsWith"), "Text", compiled = function(x, ...) {
  stopifnot("`x` is not text" = is.character(x))
  each_string(.name, x, ...)
})

matches_pattern <- function(x, pattern, ignore.case, perl, fixed) {
  grepl(pattern, x, ignore.case, perl, fixed)
}

define("grepl", "Text",
  forces = c("x", "pattern"),
  compiled = function(pattern, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE) {
    each_string("matches_pattern", x, pattern, ignore.case, perl, fixed)
  }
)

define("strsplit", "Text", compiled = function(x, split, fixed = FALSE) {
  folded_text("strsplit", x, split, fixed)
})

define("as.character", "Text", compiled = TRUE)

# Whether R can apply a function of sets now, so that its result is known too.
define_helper("is_known_text", function(x) is.character(x) && .is_constant(x))

define("sprintf", "Text", compiled = function(fmt, ...) folded_text("sprintf", fmt, ...))
