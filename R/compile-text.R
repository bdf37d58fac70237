# Text that is known while translating. R itself makes it, and makes it again when captured data
# change.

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

pasted <- function(sep, collapse, ...) paste(..., sep = sep, collapse = collapse)

define("paste", "Text", compiled = function(..., sep = " ", collapse = NULL) {
  folded_text("pasted", sep, collapse, ...)
})

define("paste0", "Text", compiled = function(..., collapse = NULL) {
  folded_text("pasted", "", collapse, ...)
})

define(c("toupper", "tolower", "nchar"), "Text", compiled = function(x) {
  if (is.matrix(x)) stop("`x` is a matrix")
  .named_like(folded_text(.name, x), x)
})

define("as.character", "Text", compiled = TRUE)

# Whether R can apply a function of sets now, so that its result is known too.
define_helper("is_known_text", function(x) is.character(x) && .is_constant(x))

define("sprintf", "Text", compiled = function(fmt, ...) folded_text("sprintf", fmt, ...))
