# Factors and tables of device arrays. Base R decides the levels, on one value of each kind, and the
# device hands out the codes.

# `f` makes a factor of a plain vector. Gives x's `codes`, and as `model` the factor of its
# distinct values.
encode <- function(x, f) {
  x <- cpp_convert(x, cpp_type(x))
  distinct <- fetch(unique(x))
  model <- as_users_call(f(distinct))
  list(model = model, codes = cpp_values_at(as.integer(model), cpp_match(x, distinct, 0L)))
}

factor_of <- function(x, f) {
  route(list(x), host = f(fetch(x)), wrap = FALSE, weight = 50, device = {
    found <- encode(x, f)
    cpp_factor(found$codes, found$model, names(x))
  })
}

factor <- mask("factor", on = "x", function(x, ...) {
  # Without `levels`, base R reads only the distinct values to find them.
  f <- function(values) masked_function("factor")(values, ...)
  if (is.array(x)) f(fetch(x)) else factor_of(x, f)
})

as.factor <- mask("as.factor", on = "x", function(x, ...) {
  if (is.array(x)) base::as.factor(fetch(x)) else factor_of(x, base::as.factor)
})

#' @export
cut.gpuArray <- function(x, breaks, labels = NULL, include.lowest = FALSE, right = TRUE, ...) {
  breaks <- fetch(breaks)
  in_base_r <- function(x) cut(x, breaks, labels, include.lowest, right, ...)
  if (!is.numeric(x) || !is.numeric(breaks)) {
    return(as_users_call(in_base_r(fetch(x))))
  }
  route(list(x), host = in_base_r(fetch(x)), weight = 30, device = {
    if (length(breaks) == 1) breaks <- even_breaks(x, breaks)
    if (length(breaks) < 2 || anyNA(breaks)) {
      rewrap(as_users_call(in_base_r(fetch(x))))
    } else {
      breaks <- base::sort(as.double(breaks))
      right <- check_flag(right, "right")
      # Each interval holds its closed end.
      model <- as_users_call(in_base_r(if (right) breaks[-1] else breaks[-length(breaks)]))
      intervals <- cpp_find_intervals(
        cpp_convert(x, "double"), breaks, check_flag(include.lowest, "include.lowest"), FALSE, right
      )
      codes <- cpp_values_at(as.integer(model), intervals)
      if (is.factor(model)) cpp_factor(codes, model, NULL) else codes
    }
  })
}

# The ends of `count` equal intervals over x's range, widened by 0.1%. An unusual case is left to
# base R, and gives `count` itself.
even_breaks <- function(x, count) {
  ends <- as.double(suppressWarnings(range(x, na.rm = TRUE)))
  width <- ends[2] - ends[1]
  if (!isTRUE(count >= 2 && width > 0 && width < Inf)) {
    return(count)
  }
  breaks <- seq(ends[1], ends[2], length.out = trunc(count) + 1)
  replace(breaks, c(1, length(breaks)), ends + c(-width, width) / 1000)
}

# Whether the device can group by each of `keys`, and all have this length.
are_keys <- function(keys, size) {
  is_key <- function(key) {
    is.factor(key) || (!is_foreign(key) && mode(key) %in% c("numeric", "logical", "character"))
  }
  length(keys) > 0 && all(vapply(keys, is_key, NA)) && all(lengths(keys) == size)
}

# The keys that are numbers, for route() to see.
key_numbers <- function(keys) {
  numbers <- Filter(Negate(is.character), keys)
  lapply(numbers, function(key) if (is.factor(key)) unclass(key) else key)
}

# Crosses the keys, each made a factor by `f`. Gives the `levels` of each, the `count` of cells, and
# for each element its cell or NA as `codes`; or NULL if the cells are too many to count.
cross_keys <- function(keys, f = base::as.factor) {
  cells <- list(levels = list(), count = 1)
  for (key in keys) {
    found <- encode_key(key, f)
    size <- nlevels(found$model)
    if (cells$count * size > 2^27) {
      return(NULL)
    }
    cells$codes <- if (is.null(cells$codes)) {
      found$codes
    } else {
      before <- map_operation("*", map_operation("-", found$codes, 1L), as.integer(cells$count))
      map_operation("+", cells$codes, before)
    }
    cells$levels <- c(cells$levels, list(levels(found$model)))
    cells$count <- cells$count * size
  }
  cells
}

encode_key <- function(key, f) {
  if (is.character(key)) {
    words <- base::unique(as.vector(key))
    return(encode(base::match(key, words), function(codes) f(words[codes])))
  }
  if (!is.factor(key)) {
    return(encode(key, f))
  }
  encode(unclass(key), function(codes) f(structure(codes, levels = levels(key), class = "factor")))
}

any_resident <- function(...) {
  for (x in list(...)) {
    if (is.object(x) && (is_gpu(x) || cpp_location(x) != "host")) {
      return(TRUE)
    }
  }
  FALSE
}

table <- mask(
  "table",
  when = quote(missing(exclude) && missing(deparse.level) && any_resident(...)),
  device = function(..., useNA = "no", dnn = argument_names(substitute(list(...)))) {
    keys <- unname(list(...))
    count <- function(keys, dnn) do.call(base::table, c(keys, list(useNA = useNA, dnn = dnn)))
    in_base_r <- function() as_users_call(count(fetch_all(keys), dnn))
    if (!are_keys(keys, length(keys[[1]]))) {
      return(in_base_r())
    }
    route(key_numbers(keys), host = in_base_r(), wrap = FALSE, weight = 50, device = {
      cells <- cross_keys(keys, function(values) {
        labels <- as.character(dimnames(count(list(values), NULL))[[1]])
        structure(base::match(as.character(values), labels), levels = labels, class = "factor")
      })
      if (isTRUE(cells$count > 0)) {
        counts <- fetch(cpp_tabulate(cells$codes, cells$count))
        labels <- as_users_call(stats::setNames(cells$levels, dnn))
        structure(base::array(counts, base::lengths(cells$levels), labels), class = "table")
      } else {
        in_base_r()
      }
    })
  }
)

# The name of each argument in `call`, or else its symbol.
argument_names <- function(call) {
  arguments <- as.list(call)[-1]
  symbols <- vapply(arguments, function(x) if (is.symbol(x)) as.character(x) else "", "")
  given <- names(arguments) %else% character(length(arguments))
  unname(base::ifelse(nzchar(given), given, symbols))
}
