# Formulas in compiled functions. While a function is translated, .expand() calls the `_code`
# functions here, and they use R's own terms() and model.matrix() to write code without a formula.

expansions <- new.env()

# Answers a request from .expand() with a function whose body is the code, or with the reason why
# there is none. The request is R source for a list of a function's name and its arguments. There,
# text and lists stand for themselves, a formula is a call, and numbers are only described.
# A translation holds for as long as it gets the same function back, so the answers are kept.
expansion <- function(request) {
  key <- paste(c(request, getOption("contrasts"), omits_missing()), collapse = " ")
  found <- base::match(key, expansions$keys)
  if (!is.na(found)) {
    return(expansions$answers[[found]])
  }
  answer <- tryCatch(error = conditionMessage, warning = conditionMessage, {
    parts <- eval(str2lang(request), list(numbers = describe_numbers), baseenv())
    as.function(list(do.call(parts[[1]], parts[-1], quote = TRUE)), baseenv())
  })
  expansions$keys <- c(utils::tail(expansions$keys, 499), key)
  expansions$answers <- c(utils::tail(expansions$answers, 499), list(answer))
  answer
}

omits_missing <- function() {
  action <- getOption("na.action")
  identical(action, "na.omit") || identical(action, "na.exclude")
}

# `columns` is 0 for a vector. It and the names are NA if only the running function would know them.
describe_numbers <- function(logical, columns, col_names, classes, levels, attributes) {
  structure(mget(names(formals())), class = "numbers")
}

# Code for a constant, in which every vector is a call to c().
as_code <- function(x) {
  if (is.list(x)) {
    return(as.call(c(quote(list), lapply(x, as_code))))
  }
  if (length(x) > 1) as.call(c(quote(c), as.list(x))) else x
}

joined_by <- function(operator, parts, empty = NULL) {
  if (length(parts) == 0) empty else Reduce(function(a, b) call(operator, a, b), parts)
}

define("~", "Models", compiled = TRUE)

define(c("as.formula", "reformulate"), "Models", "stats", compiled = TRUE)

text_formula_code <- function(name, arguments) {
  `attributes<-`(do.call(getExportedValue("stats", name), arguments), NULL)
}

# A model's variables, and the `vectors` of plain numbers in them, in which factors are codes.
# `model` has the `formula`, the `columns` that its dot stands for, and the expressions for
# `weights` and `offset`. To predict, `fitted` has the variables that the model was fitted to.
# A formula needs a response unless `model$response` is "optional".
define_helper("model_frame", function(model, data, subset = NULL, fitted = NULL) {
  if (!.is_formula(model$formula)) {
    stop("`formula` is not a formula", cure = "write it out, or make it outside the function")
  }
  if (!is.null(data) && !is.list(data)) stop("`data` is not a data frame or a list")
  variables <- .expand("variables_code", model, names(data), fitted)
  vectors <- .expand("vectors_code", variables, fitted)
  lapply(vectors, function(vector) {
    stopifnot("the variables differ in length" = length(vector) == length(vectors[[1]]))
  })
  if (!is.null(subset)) {
    rows <- .expand("evaluation_code", subset, names(data))
    vectors <- lapply(vectors, function(vector) vector[rows])
  }
  list(variables = variables, vectors = vectors)
})

terms_of <- function(model) {
  if (!omits_missing()) stop("the option `na.action` is not \"na.omit\"")
  columns <- sapply(model$columns, function(name) 0, simplify = FALSE)
  terms <- stats::terms(stats::as.formula(model$formula, baseenv()), data = list2DF(columns))
  if (attr(terms, "response") == 0 && is.null(model$response)) stop("the formula has no response")
  terms
}

# The expressions for a model's variables, of which the first is the response.
variable_expressions <- function(model) {
  expressions <- as.list(attr(terms_of(model), "variables"))[-1]
  names(expressions) <- vapply(expressions, variable_label, "")
  c(expressions, "(weights)" = model$weights, "(offset)" = model$offset)
}

# The name that model.frame() gives to a variable.
variable_label <- function(expression) {
  paste(deparse(expression, 500, backtick = is.call(expression)), collapse = " ")
}

is_call_to <- function(code, names) is.call(code) && is.element(deparse1(code[[1]]), names)

# Evaluates an expression among the columns of `data`, and then where the formula was written.
# `more` has code for further variables.
evaluation_code <- function(expression, columns, more = list()) {
  if (is_call_to(expression, c("I", "offset")) && length(expression) == 2) {
    expression <- expression[[2]]
  }
  used <- intersect(all.vars(expression), columns)
  parameters <- as.pairlist(sapply(c(used, names(more)), function(x) gap[[1]], simplify = FALSE))
  values <- lapply(used, function(name) bquote(data[[.(name)]]))
  f <- call("function", parameters, expression)
  as.call(c(quote(.in_formula), quote(model$formula), f, values, unname(more)))
}

variables_code <- function(model, columns, fitted) {
  expressions <- variable_expressions(model)
  code <- lapply(expressions, evaluation_code, columns)
  if (!is.null(fitted)) {
    # R would reuse the centre and the scale of the fitted data.
    if (any(vapply(expressions[-1], is_call_to, NA, c("scale", "base::scale")))) {
      stop("new data cannot be used with scale() in a formula")
    }
    for (k in which(vapply(fitted, function(x) is.list(x) && "coefs" %in% x$attributes, NA))) {
      if (!is_call_to(expressions[[k]], c("poly", "stats::poly"))) next
      expressions[[k]]$coefs <- quote(.coefs)
      basis <- list(.coefs = bquote(attr(fitted[[.(k)]], "coefs")))
      code[[k]] <- evaluation_code(expressions[[k]], columns, basis)
    }
    code[c(1, which(names(code) == "(weights)"))] <- list(NULL)
  }
  as.call(c(quote(list), code))
}

levels_of <- function(variable) {
  if (is.character(variable)) {
    return(base::sort(unique(variable)))
  }
  if (variable$logical) {
    return(c("FALSE", "TRUE"))
  }
  if (identical(variable$classes, "character")) base::sort(variable$levels) else variable$levels
}

check_variable <- function(variable, name) {
  if (is.character(variable)) {
    return()
  }
  complain <- function(...) stop("the variable `", name, "` ", ...)
  if (!inherits(variable, "numbers")) complain("is a list")
  usable <- c("factor", "ordered", "character", "ts", "AsIs", "poly", "matrix")
  other <- setdiff(variable$classes, usable)
  if (length(other) > 0) complain("has the class ", other[1])
  if (is.element("contrasts", variable$attributes)) complain("has contrasts of its own")
  if (anyNA(c(variable$columns, variable$col_names, variable$levels))) {
    complain("has columns or levels that are not known before the function runs")
  }
  if (variable$columns > 0 && !is.null(levels_of(variable))) complain("is a matrix of categories")
}

# The number of vectors in each variable.
vector_counts <- function(variables) {
  vapply(variables, function(x) if (is.list(x)) max(x$columns, 1) else sum(!is.null(x)), 0)
}

vectors_code <- function(variables, fitted) {
  parts <- lapply(which(!vapply(variables, is.null, NA)), function(k) {
    variable <- variables[[k]]
    name <- names(variables)[k]
    check_variable(variable, name)
    model <- (fitted %else% variables)[[k]]
    same_kind <- is.null(levels_of(variable)) == is.null(levels_of(model)) &&
      identical(is.list(variable) && variable$logical, is.list(model) && model$logical)
    if (!same_kind || vector_counts(list(variable)) != vector_counts(list(model))) {
      stop("the variable `", name, "` is not of the kind that was fitted")
    }
    variable_vectors(bquote(variables[[.(k)]]), variable, levels_of(model))
  })
  as.call(c(quote(list), unlist(parts, use.names = FALSE)))
}

variable_vectors <- function(value, variable, levels) {
  if (is.character(variable)) {
    return(list(as_code(base::match(variable, levels))))
  }
  if (variable$columns > 0) {
    return(lapply(seq_len(variable$columns), function(j) bquote(plain_numbers(.(value)[, .(j)]))))
  }
  list(if (is.null(levels)) {
    bquote(plain_numbers(.(value)))
  } else if (variable$logical) {
    bquote(as.integer(.(value)) + 1L)
  } else if (identical(variable$levels, levels)) {
    bquote(as.integer(.codes(.(value))))
  } else {
    bquote(.(as_code(base::match(variable$levels, levels)))[as.integer(.codes(.(value)))])
  })
}

define_helper("plain_numbers", function(x) {
  stopifnot("a variable is logical in some calls only" = is.numeric(x))
  as.double(x)
})
