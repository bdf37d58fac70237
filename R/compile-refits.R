# Other ways to fit a model in compiled functions: again, or from a matrix.

# As in R, the call that made the fit is changed, and then evaluated where update() is called.
define("update", "Models", "stats", compiled = function(object, formula., data, subset, weights) {
  is_glm(object)
  is_captured <- .is_constant(object)
  old <- if (!missing(formula.)) formula(object)
  here <- .users_call()
  .expand(
    "update_code", if (is_captured) .in_r("source_of_call", object) else state_of(object)$call,
    old, if (!missing(formula.)) formula.,
    list(data = .expression(data), subset = .expression(subset), weights = .expression(weights)),
    c(if (!missing(data)) "data", if (!missing(subset)) "subset", if (!missing(weights)) "weights")
  )
})

source_of_call <- function(fit) {
  deparse1(fit$call, control = c("keepNA", "keepInteger", "niceNames", "hexNumeric"))
}

update_code <- function(call, old, change, arguments, changed) {
  if (is.character(call)) call <- str2lang(call)
  fitters <- c("lm", "glm", "aov")
  if (!is_call_to(call, c(fitters, paste0("stats::", fitters)))) {
    stop("the model was not fitted by a plain call of lm() or glm()")
  }
  call <- match.call(eval(call[[1]], asNamespace("stats")), call)
  given <- arguments[changed]
  # R finds the random draws of a function by reading it, and would miss any in the old call.
  kept <- as.list(call)[setdiff(names(call), c("", "formula", "family", names(given)))]
  called <- unlist(lapply(kept, function(code) setdiff(all.names(code), all.vars(code))))
  if (any(grepl("^[[:alpha:].]", called))) stop("the model's own call has calls in its arguments")
  call <- as.call(utils::modifyList(as.list(call), given))
  if (is.null(change)) {
    return(bquote(.in_formula(here, .(call("function", NULL, call)))))
  }
  call$formula <- quote(.formula)
  new <- stats::update.formula(stats::as.formula(old), stats::as.formula(change))
  refit <- call("function", formals(function(.formula) NULL), call)
  bquote(.in_formula(here, .(refit), .(formula_beside(new, quote(old)))))
}

# Code for `formula`, with the scope of the formula that `anchor` gives.
formula_beside <- function(formula, anchor) {
  bquote(.in_formula(.(anchor), .(call("function", NULL, `attributes<-`(formula, NULL)))))
}

define("formula", "Models", "stats", compiled = function(x) {
  if (!is.list(x)) {
    return(as.formula(x))
  }
  if (.is_constant(x)) {
    return(.in_r("formula_of_fit", x))
  }
  model <- state_of(x)$model
  .expand("written_out_code", model)
})

formula_of_fit <- function(fit) kept_formula(stats::formula(fit))

written_out_code <- function(model) {
  formula_beside(stats::formula(terms_of(model)), quote(model$formula))
}

define("extractAIC", "Models", "stats", compiled = function(fit, k = 2) {
  # Rows with no weight count among both.
  n <- length(fit$residuals)
  used <- n - fit$df.residual
  lack <- if (is_glm(fit)) fit$aic - 2 * used else n * log(deviance(fit) / n)
  c(used, lack + k * used)
})

define("dffits", "Models", "stats", compiled = function(model) {
  if (is_glm(model)) stop("it needs a result of lm()")
  leverage <- hatvalues(model)
  rstudent(model) * sqrt(leverage / (1 - leverage))
})

define("lm.wfit", "Models", "stats", compiled = function(x, y, w) {
  stopifnot("a weight is not positive" = length(w) == nrow(x) && all(w > 0))
  fit <- lm.fit(x * sqrt(as.vector(w)), y * sqrt(as.vector(w)))
  fitted <- function() 0 * drop(y) + as.vector(x %*% unname(fit$coefficients))
  .lazy_list(
    coefficients = fit$coefficients, residuals = drop(y) - fitted(), fitted.values = fitted(),
    effects = not_computed(), weights = w, rank = fit$rank, assign = not_computed(),
    qr = not_computed(), df.residual = fit$df.residual
  )
})

define("lsfit", "Models", "stats", compiled = function(x, y) {
  columns <- as.matrix(x)
  count <- .known(ncol(columns), "the number of columns")
  labels <- if (count == 1) "X" else paste0("X", seq_len(count))
  if (!is.null(colnames(columns))) labels <- colnames(columns)
  fit <- lm.fit(cbind(1, unname(columns)), as.vector(y))
  .lazy_list(
    coefficients = setNames(fit$coefficients, c("Intercept", labels)),
    residuals = fit$residuals, intercept = TRUE, qr = not_computed()
  )
})

define("glm.fit", "Models", "stats",
  compiled = function(x, y, weights = rep(1, NROW(y)), family = gaussian(), control = list()) {
    stopifnot("`x` is not a matrix" = is.matrix(x), "a value is missing" = !anyNA(x) && !anyNA(y))
    family <- family_names(family)
    columns <- lapply(seq_len(.known(ncol(x), "the number of columns")), function(j) x[, j] + 0)
    n <- nrow(x)
    stopifnot("the lengths differ" = NROW(y) == n && length(weights) == n)
    # As in a model's design, FALSE and TRUE are the first and second level.
    codes <- .codes(y) + is.logical(y)
    state <- list(
      variables = list(y), n = n, p = length(columns), count = n, intercept = TRUE,
      columns = setNames(lapply(columns, unname), colnames(x)), weights = as.double(weights),
      response = if (.has_columns(y)) list(y[, 1] + 0, y[, 2] + 0) else list(codes),
      is_weighted = TRUE, has_offset = FALSE, offset = numeric(n), complete = rep(TRUE, n),
      used = rep(TRUE, n), rows = NULL
    )
    fit <- glm_fit(family, c(state, glm_response(family, state)), do.call(checked_control, control))
    `attr<-`(unclass(fit), "state", NULL)[1:20]
  }
)
