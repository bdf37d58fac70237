# The model matrix of a model frame. R's own routine names the columns, from a frame with no rows,
# and the device fills them in (Chambers and Hastie 1992, "Statistical Models in S", chapter 2).

define_core("stats", "modelmatrix", function(terms, frame) {
  rows <- nrow(frame)
  if (!is.data.frame(frame) || rows == 0 || !all(vapply(frame, is_model_variable, NA, rows))) stay()
  where_frame_pays(frame, weight = 10, device = {
    # R repeats whatever it has to say about the terms.
    empty <- tryCatch(
      .External2(routine_of("modelmatrix"), terms, without_rows(frame)),
      error = function(error) NULL, warning = function(warning) NULL
    )
    if (length(attr(empty, "assign")) == 0) decline("the terms are empty or irregular")
    coding <- term_coding(terms, frame)
    widths <- base::rle(attr(empty, "assign"))
    blocks <- lapply(widths$values, function(term) {
      if (term == 0) 1 else columns_of_term(frame, coding[, term], rows)
    })
    sizes <- as.double(rows) * widths$lengths
    if (any(lengths(blocks) != sizes & widths$values > 0)) decline("the terms are irregular")
    with_attributes(cpp_join(blocks, sizes, 1),
      dim = c(rows, ncol(empty)), dimnames = list(row_labels(frame), colnames(empty)),
      assign = attr(empty, "assign")
    )
  })
})

define("model.matrix.default", NULL, "stats",
  via = "scope", forces = c("object", "data"), scoped = quote(prepare_factors(data))
)

# R's code is about to give contrasts to a long model frame's factors, which would copy them, and to
# make factors of its logicals by way of a string for each row.
prepare_factors <- function(data, frame = parent.frame()) {
  is_long <- !missing(data) && is.data.frame(data) && nrow(data) >= long_labels
  terms <- if (is_long) attr(data, "terms")
  for (k in if (!is.null(terms)) setdiff(seq_along(data), attr(terms, "response"))) {
    x <- data[[k]]
    if (is.logical(x) && is.null(dim(x)) && is.null(attr(x, "contrasts"))) {
      x <- `attributes<-`(x, NULL)
      codes <- unwrap(where_it_pays(lift(x) + 1L, x, weight = 20, needs_gpu = TRUE)) %else% (x + 1L)
      frame$data[[k]] <- structure(codes, levels = c("FALSE", "TRUE"), class = "factor")
    } else if (is.factor(x) && cpp_location(x) == "host") {
      frame$data[[k]] <- `attributes<-`(x, attributes(x))
    }
  }
}

is_model_variable <- function(x, rows) {
  typeof(x) %in% c("double", "integer", "logical") && NROW(x) == rows && length(dim(x)) <= 2 &&
    length(x) > 0 && (!is.logical(x) || !is.matrix(x))
}

is_categorical <- function(x) is.factor(x) || is.logical(x)

# R turns numbers into strings only when something reads them.
row_labels <- function(frame) as.character(attr(frame, "row.names"))

without_rows <- function(frame) {
  structure(lapply(frame, without_values), class = "data.frame", row.names = integer())
}

# For each variable and term: 0 if it is absent, 1 for contrasts and 2 for a column for each level.
term_coding <- function(terms, frame) {
  coding <- attr(terms, "factors")
  if (attr(terms, "intercept") == 0) {
    # The first factor then stands in for the intercept.
    variables <- seq_len(nrow(coding))
    eligible <- vapply(frame, is_categorical, NA)[variables] & variables != attr(terms, "response")
    coding[utils::head(which(coding > 0 & eligible), 1)] <- 2L
  }
  coding
}

# The products of one column from each variable of a term. The first variable's change fastest.
columns_of_term <- function(frame, coding, rows) {
  product <- NULL
  for (k in which(coding > 0)) {
    x <- frame[[k]]
    columns <- if (is_categorical(x)) coded_columns(x, coding[k] == 1) else lift_doubles(x)
    if (!is.null(product)) {
      sizes <- c(rows, length(product) / rows, length(columns) / rows)
      earlier <- cpp_view(product, 0, sizes, c(1, rows, 0))
      columns <- earlier * cpp_view(columns, 0, sizes, c(1, 0, rows))
    }
    product <- columns
  }
  product
}

coded_columns <- function(x, by_contrasts) {
  codes <- cpp_convert(bare(x), "integer")
  if (is.logical(x)) codes <- codes + 1L
  if (by_contrasts) {
    contrasts <- stats::contrasts(without_values(x))
    if (!is.matrix(contrasts) || !is.double(contrasts)) decline("the contrasts are not numbers")
    return(with_attributes(cpp_subset(unname(contrasts), c(list(codes), gap), FALSE)))
  }
  sizes <- c(length(x), if (is.logical(x)) 2 else nlevels(x))
  levels <- cpp_view(seq_len(sizes[2]), 0, sizes, c(0, 1))
  cpp_convert(cpp_view(codes, 0, sizes, c(1, 0)) == levels, "double")
}
