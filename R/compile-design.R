# Model matrices in compiled functions. A matrix is a list of its columns, which are never stored.

# The parts of a regression as vectors of length `n`: the model matrix's `columns`, the `response`
# (a list), the `weights` and the `offset`, and whether each row is `complete`.
define_helper("model_design", function(model, frame, n, fitted = NULL) {
  vectors <- frame$vectors
  .expand("design_code", model, frame$variables, fitted)
})

design_code <- function(model, variables, fitted) {
  terms <- terms_of(model)
  counts <- vector_counts(variables)
  vectors <- lapply(seq_len(sum(counts)), function(k) bquote(vectors[[.(k)]]))
  by_variable <- split(vectors, factor(rep(seq_along(counts), counts), seq_along(counts)))
  names(by_variable) <- names(variables)
  columns <- lapply(seq_along(attr(terms, "term.labels")), function(term) {
    term_columns(terms, term, fitted %else% variables, by_variable)
  })
  intercept <- attr(terms, "intercept") == 1
  columns <- c(if (intercept) list("(Intercept)" = quote(rep(1, n))), do.call(c, columns))
  if (!is.element(length(columns), 1:60)) stop("the model does not have 1 to 60 coefficients")
  offsets <- c(attr(terms, "offset"), which(names(variables) == "(offset)"))
  numeric <- variables[c(offsets, which(names(variables) == "(weights)"))]
  is_vector <- function(x) is.null(x) || (is.null(levels_of(x)) && x$columns <= 1)
  if (!all(vapply(numeric, is_vector, NA))) stop("weights and offsets must be numeric vectors")
  present <- lapply(vectors, function(vector) bquote(!is.na(.(vector))))
  call("list",
    columns = as.call(c(quote(list), columns)), intercept = intercept,
    response = as.call(c(quote(list), by_variable[[1]])),
    weights = joined_by("*", by_variable[["(weights)"]]),
    offset = joined_by("+", unlist(by_variable[offsets])),
    complete = joined_by("&", present, quote(rep(TRUE, n)))
  )
}

# Code for the columns of one term. model.matrix() gets a row for each combination of the levels
# and matrix columns in the term, which shows how each column of its result depends on them.
term_columns <- function(terms, term, variables, vectors) {
  used <- which(attr(terms, "factors")[, term] > 0)
  variables <- variables[seq_len(nrow(attr(terms, "factors")))]
  is_factor <- !vapply(lapply(variables[used], levels_of), is.null, NA)
  sizes <- base::pmax(vector_counts(variables[used]), lengths(lapply(variables[used], levels_of)))
  if (prod(sizes) > 1000) stop("a term has over 1,000 combinations of levels")
  grid <- expand.grid(lapply(sizes, seq_len))
  frame <- lapply(seq_along(variables), function(k) {
    positions <- if (any(used == k)) grid[[which(used == k)]] else rep(1, nrow(grid))
    example_values(variables[[k]], positions)
  })
  frame <- structure(frame,
    names = names(variables), row.names = seq_len(nrow(grid)), class = "data.frame", terms = terms
  )
  x <- stats::model.matrix(terms, frame)
  x <- x[, attr(x, "assign") == term, drop = FALSE]

  strides <- as.integer(cumprod(c(1, sizes[is_factor])))
  codes <- lapply(vectors[used[is_factor]], `[[`, 1)
  steps <- Map(function(code, by) bquote((.(code) - 1L) * .(by)), codes, strides[seq_along(codes)])
  cell <- joined_by("+", c(utils::head(codes, 1), steps[-1]))
  lapply(stats::setNames(seq_len(ncol(x)), colnames(x)), function(j) {
    chosen <- unlist(grid[which(x[, j] != 0)[1], !is_factor])
    numbers <- Map(`[[`, vectors[used[!is_factor]], chosen)
    table <- unname(x[base::colSums(t(grid[!is_factor]) != chosen) == 0, j])
    contrast <- if (sum(table != 0) == 1 && sum(table) == 1) {
      bquote(as.double(.(cell) == .(which(table != 0))))
    } else {
      bquote(.(as_code(table))[.(cell)])
    }
    joined_by("*", c(numbers, if (any(is_factor)) contrast))
  })
}

# Values of a variable's kind. They are the levels at `positions`, or 1 in those columns.
example_values <- function(variable, positions) {
  levels <- levels_of(variable)
  if (is.list(variable) && variable$logical) {
    positions == 2
  } else if (!is.null(levels)) {
    ordered <- is.list(variable) && is.element("ordered", variable$classes)
    factor(levels[positions], levels, ordered = ordered)
  } else if (variable$columns > 0) {
    `colnames<-`(base::diag(variable$columns)[positions, , drop = FALSE], variable$col_names)
  } else {
    rep(1, length(positions))
  }
}

# Row `i` of a model matrix, and the matrix times `b`.
define_helper("model_row", function(columns, i) sapply(unname(columns), function(x) x[[i]]))
define_helper("model_product", function(columns, b) .expand("product_code", names(columns)))

product_code <- function(names) {
  joined_by("+", lapply(seq_along(names), function(j) bquote(columns[[.(j)]] * b[[.(j)]])))
}
