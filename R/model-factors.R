# Long factors inside with_gpu(). A model frame looks for unused levels in each, and predict() gives
# each the levels of the fit. These functions are `scoped` fields, and give NULL for other values.

define("[.factor", NULL, via = "scope", scoped = quote(factor_subset(x, drop, ...)))

is_long_factor <- function(x) {
  (identical(oldClass(x), "factor") || identical(oldClass(x), c("ordered", "factor"))) &&
    is.null(dim(x)) && may_gain(x)
}

factor_subset <- function(x, drop, ...) {
  one_subscript <- is_long_factor(x) && ...length() == 1 && !missing(..1)
  if (!one_subscript || is.object(..1) || !holds_numbers(..1) || !may_gain(..1) || !isFALSE(drop)) {
    return(NULL)
  }
  # R words the error for a wrong subscript.
  tryCatch(gpufuse_error_subscript = function(error) NULL, {
    where_it_pays(x, ..1, weight = 8, device = {
      codes <- unwrap(lift(bare(x))[lift(..1)])
      `attributes<-`(codes, c(attributes(codes), attributes(without_values(x)[0])))
    })
  })
}

# unique(x), with no other argument.
unique_factor <- function(x, count) {
  if (count == 1 && !missing(x) && is_long_factor(x)) {
    where_it_pays(x, weight = 8, device = base::unique(distinct_codes(x)))
  }
}

# factor(x, ...) for the call in `frame`.
refactor <- function(name, x, frame = parent.frame()) {
  if (name != "factor" || missing(x) || !is_long_factor(x)) {
    return(NULL)
  }
  given <- .Call(`_gpufuse_cpp_given_arguments`, frame, names(formals(base::factor))[-1], NULL)
  where_it_pays(x, weight = 50, device = {
    arguments <- lapply(given, eval, frame)
    # Only R's own call of itself can word an error.
    found <- tryCatch(error = function(error) NULL, encode(bare(x), function(codes) {
      do.call(base::factor, c(list(with_levels_of(codes, x)), arguments), quote = TRUE)
    }))
    if (!is.null(found)) cpp_factor(found$codes, found$model, names(x))
  })
}

with_levels_of <- function(codes, x) structure(codes, levels = levels(x), class = class(x))

distinct_codes <- function(x) with_levels_of(fetch(unique(cpp_convert(bare(x), "integer"))), x)
