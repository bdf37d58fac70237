# Long factors inside with_gpu(). A model frame looks for unused levels in each, predict() gives
# each the levels of the fit, and binomial() compares one with its first level. These functions give
# NULL for other values.

define("[.factor", NULL, via = "scope", scoped = quote(factor_subset(x, drop, ...)))

is_long_factor <- function(x) {
  (identical(oldClass(x), "factor") || identical(oldClass(x), c("ordered", "factor"))) &&
    is.null(dim(x)) && may_gain(x)
}

factor_subset <- function(x, drop, ...) {
  if (!is_long_factor(x) || ...length() != 1) {
    return(NULL)
  }
  if (missing(..1)) {
    return(if (isTRUE(drop)) with_used_levels(x))
  }
  if (!is.object(..1) && holds_numbers(..1) && may_gain(..1) && isFALSE(drop)) {
    # R words the error for a wrong subscript.
    tryCatch(
      where_it_pays(column_rows(x, ..1), x, ..1, weight = 8),
      gpufuse_error_subscript = function(error) NULL
    )
  }
}

with_used_levels <- function(x) call_followed(base::factor, x, exclude = if (!anyNA(levels(x))) NA)

# The primitive `name` of a factor: is.na(), or == or != with one string.
test_factor <- function(name, x, label) {
  is_label <- function() is.character(label) && length(label) == 1 && is.null(attributes(label))
  if (is_long_factor(x) && (name == "is.na" || (is_label() && !anyNA(c(label, levels(x)))))) {
    where_it_pays(x, weight = if (name == "is.na") 2 else 15, device = {
      codes <- flat_on_device(lift(bare(x)))
      if (name == "is.na") {
        with_attributes(is.na(codes), names = names(x))
      } else {
        cpp_values_at(baseenv()[[name]](levels(x), label), codes)
      }
    })
  }
}

# unique(x), with no other argument.
unique_factor <- function(x, count) {
  if (count == 1 && !missing(x) && is_long_factor(x)) {
    where_it_pays(x, weight = 8, device = {
      base::unique(with_levels_of(fetch(unique(cpp_convert(bare(x), "integer"))), x))
    })
  }
}

# factor(x, ...) of a factor or of strings, for the call in `frame`.
refactor <- function(name, x, frame = parent.frame()) {
  if (name != "factor" || missing(x) || !(is_long_factor(x) || is_long_text(x))) {
    return(NULL)
  }
  given <- .Call(`_gpufuse_cpp_given_arguments`, frame, names(formals(base::factor))[-1], NULL)
  numbers <- if (is.factor(x)) x else cpp_label_parts(x)$codes %else% seq_along(x)
  where_it_pays(numbers, weight = 40, needs_gpu = is.character(x), device = {
    arguments <- lapply(given, eval, frame)
    coded <- if (is.factor(x)) list(codes = bare(x)) else coded_strings(x)
    # Only R's own call of itself can word an error.
    found <- tryCatch(error = function(error) NULL, encode(coded$codes, function(codes) {
      values <- if (is.factor(x)) with_levels_of(codes, x) else coded$strings[codes]
      do.call(base::factor, c(list(values), arguments), quote = TRUE)
    }))
    if (!is.null(found)) cpp_factor(found$codes, found$model, names(x))
  })
}

is_long_text <- function(x) is.vector(x, "character") && may_gain(x)

with_levels_of <- function(codes, x) structure(codes, levels = levels(x), class = class(x))
