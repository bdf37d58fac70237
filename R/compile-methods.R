# What compiled functions can ask of a fitted model.

# "lm", "glm", "nls", "summary" or "list". Any other class could have methods of its own.
define_helper("model_kind", function(object) .expand("model_kind_code", class(object)))

model_kind_code <- function(classes) {
  switch(paste(classes, collapse = " "),
    "lm" = ,
    "aov lm" = "lm",
    "nls" = "nls",
    "glm lm" = "glm",
    "summary.nls" = ,
    "summary.lm" = ,
    "summary.glm" = "summary",
    "list" = "list",
    stop("it is not supported for the class ", classes[1])
  )
}

define_helper("is_glm", function(object) {
  switch(model_kind(object), lm = FALSE, glm = TRUE, stop("it needs a result of lm() or glm()"))
})

define_helper("state_of", function(fit) {
  is_glm(fit)
  state <- attr(fit, "state")
  if (is.null(state)) {
    stop("the model was fitted outside the function", cure = "make this call outside it too")
  }
  state
})

# For a fit that was made outside the function, R may put NA where the data had missing values.
define_helper("without_padding", function(object) {
  if (.is_constant(object) && .in_r("excludes_missing", object)) {
    stop("`na.exclude` is not supported")
  }
  object
})

excludes_missing <- function(fit) inherits(fit[["na.action"]], "exclude")

define(c("coef", "coefficients"), "Models", "stats", compiled = function(object) {
  if (model_kind(object) == "nls") of_nls(object, "coef") else object$coefficients
})

define(c("fitted", "fitted.values"), "Models", "stats", compiled = function(object) {
  if (model_kind(object) == "summary") stop("it needs a fitted model")
  if (inherits(object, "nls")) of_nls(object, "fitted") else without_padding(object)$fitted.values
})

define(c("residuals", "resid"), "Models", "stats", compiled = function(object, ...) {
  switch(model_kind(object),
    lm = residuals_of_lm(without_padding(object), ...),
    glm = residuals_of_glm(without_padding(object), ...),
    nls = if (length(list(...)) == 0) of_nls(object, "residuals") else stop("it takes no `type`"),
    list = without_padding(object)$residuals,
    stop("it needs a fitted model")
  )
})

define_helper("residuals_of_lm", function(fit, type = c(
                                            "working", "response", "deviance", "pearson", "partial"
                                          )) {
  switch(match.arg(type),
    partial = stop("partial residuals are not supported"),
    deviance = ,
    pearson = if (is.null(fit$weights)) fit$residuals else fit$residuals * sqrt(fit$weights),
    fit$residuals
  )
})

define_helper("residuals_of_glm", function(fit, type = c(
                                             "deviance", "pearson", "working", "response", "partial"
                                           )) {
  glm_residuals(fit, match.arg(type))
})

define("summary", "Models", compiled = function(object) {
  if (!is.list(object)) {
    numeric_summary(object)
  } else if (inherits(object, "nls")) {
    of_nls(object, "summary")
  } else if (inherits(object, "aov")) {
    aov_summary(object)
  } else {
    if (is_glm(object)) glm_summary(object) else linear_summary(object)
  }
})

define("df.residual", "Models", "stats", compiled = function(object) {
  if (model_kind(object) == "nls") of_nls(object, "df.residual") else object$df.residual
})

define("nobs", "Models", "stats", compiled = function(object) state_of(object)$count)

define("deviance", "Models", "stats", compiled = function(object) {
  switch(model_kind(object),
    nls = of_nls(object, "deviance"),
    glm = object$deviance,
    state_of(object)$rss
  )
})

define("sigma", "Models", "stats", compiled = function(object) {
  sqrt(deviance(object) / df.residual(object))
})

define_helper("dispersion_of", function(fit) {
  if (is_glm(fit)) glm_dispersion(fit) else residual_variance(fit)
})

define("vcov", "Models", "stats", compiled = function(object) {
  if (inherits(object, "nls")) {
    return(of_nls(object, "vcov"))
  }
  dispersion_of(object) * unscaled_covariance(state_of(object))
})

define_helper("normal_log_likelihood", function(rss, state) {
  log_weights <- if (state$is_weighted) sum_of_used(log(state$weights), state) else 0
  (log_weights - state$count * (log(2 * pi * rss / state$count) + 1)) / 2
})

# The log-likelihood's `value`, and its number of parameters `df`.
define_helper("likelihood_of", function(fit) {
  state <- state_of(fit)
  if (is_glm(fit)) {
    df <- parameter_count(state$family, state)
    list(value = df - fit$aic / 2, df = df)
  } else {
    residual_variance(fit)
    list(value = normal_log_likelihood(state$rss, state), df = state$p + 1)
  }
})

define("logLik", "Models", "stats", compiled = function(object) {
  found <- likelihood_of(object)
  all_rows <- if (!is_glm(object)) nobs(object)
  structure(found$value, nall = all_rows, nobs = nobs(object), df = found$df, class = "logLik")
})

define("AIC", "Models", "stats", compiled = function(object, ..., k = 2) {
  if (length(list(...)) > 0) stop("it takes one model at a time")
  found <- likelihood_of(object)
  k * found$df - 2 * found$value
})

define("BIC", "Models", "stats", compiled = function(object) AIC(object, k = log(nobs(object))))

# Estimates with `quantile` standard errors to each side.
define_helper("wald_intervals", function(object, parm, level, quantile) {
  error <- `names<-`(sqrt(diag(unname(vcov(object)))), names(coef(object)))
  ends <- coef(object) + outer(error, c(-quantile, quantile))
  colnames(ends) <- .in_r("confidence_labels", level)
  if (is.null(parm)) ends else ends[parm, , drop = FALSE]
})

confidence_labels <- function(level) {
  tail <- (1 - level) / 2
  paste(format(100 * c(tail, 1 - tail), trim = TRUE, scientific = FALSE, digits = 3), "%")
}

define("confint", "Models", "stats", compiled = function(object, parm, level = 0.95) {
  if (is_glm(object)) {
    stop("profile intervals are not supported", cure = "confint.default() gives Wald intervals")
  }
  wald_intervals(object, if (!missing(parm)) parm, level, qt((1 + level) / 2, object$df.residual))
})

define("confint.default", "Models", "stats", compiled = function(object, parm, level = 0.95) {
  wald_intervals(object, if (!missing(parm)) parm, level, qnorm((1 + level) / 2))
})

define("predict", "Models", "stats", compiled = function(object, ...) {
  if (inherits(object, "nls")) {
    return(of_nls(object, "predict", ...))
  }
  if (is_glm(object)) predictions_of_glm(object, ...) else predictions_of_lm(object, ...)
})

# The model matrix's columns and the offset for `newdata`, or for the fitted data if that is NULL.
define_helper("prediction_design", function(fit, newdata) {
  if (is.null(newdata)) {
    return(state_of(fit))
  }
  state <- if (.is_constant(fit)) .in_r("prediction_state", without_padding(fit)) else state_of(fit)
  if (is.character(state)) stop(state)
  frame <- model_frame(state$model, newdata, fitted = state$variables)
  n <- if (is.data.frame(newdata)) nrow(newdata) else length(frame$vectors[[1]])
  if (length(frame$vectors) > 0) {
    stopifnot("`newdata` lacks the model's variables" = length(frame$vectors[[1]]) == n)
  }
  c(model_design(state$model, frame, n, state$variables), list(n = n))
})

# What prediction_design() needs of a model that R has fitted, or else why that is not to be had.
prediction_state <- function(fit) {
  frame <- fit[["model"]]
  is_ordered <- vapply(frame[names(fit$contrasts)], is.ordered, NA)
  usual <- as.list(unname(getOption("contrasts"))[1 + is_ordered])
  has_usual <- identical(usual, as.list(unname(fit$contrasts)))
  if (is.null(frame) || !is.null(fit$call$offset) || !has_usual) {
    return("the model was fitted with `offset`, other contrasts or `model = FALSE`")
  }
  if (anyNA(fit$coefficients) || is.unsorted(attr(fit$terms, "order"))) {
    return("the model is rank-deficient, or its terms are in an order of their own")
  }
  if (any(vapply(frame, function(x) !is.null(attr(x, "coefs")), NA))) {
    return("the model has orthogonal polynomials, and was fitted outside the function")
  }
  variables <- lapply(frame[names(frame) != "(weights)"], function(x) {
    if (is.character(x)) x <- factor(x)
    x <- if (is.matrix(x)) x[0, , drop = FALSE] else x[0]
    `oldClass<-`(x, setdiff(oldClass(x), "AsIs"))
  })
  list(model = list(formula = kept_formula(stats::formula(fit))), variables = variables)
}

# A translation holds for as long as its formula is the same object, so equal ones are made so.
kept_formula <- function(formula) {
  for (kept in expansions$formulas) {
    if (identical(kept, formula)) {
      return(kept)
    }
  }
  expansions$formulas <- c(utils::tail(expansions$formulas, 9), formula)
  formula
}

# One value for each row of a design, with the names that R gives them.
define_helper("predicted", function(values, design, newdata) {
  if (is.null(newdata)) {
    return(for_each_row(values, design))
  }
  stopifnot("the data have missing values or new levels" = design$complete)
  .named_by_row(values, newdata)
})

# The variance of each row's linear predictor.
define_helper("predictor_variances", function(fit, design) {
  r <- state_of(fit)$r
  dispersion <- dispersion_of(fit)
  vapply(seq_len(design$n), function(i) {
    dispersion * sum(backsolve(r, model_row(design$columns, i), transpose = TRUE)^2)
  }, 0)
})

define_helper("predictions_of_lm", function(fit, newdata = NULL, se.fit = FALSE, ...,
                                            interval = c("none", "confidence", "prediction"),
                                            level = 0.95, type = c("response", "terms")) {
  if (length(list(...)) > 0 || match.arg(type) == "terms") {
    stop("it takes only `newdata`, `se.fit`, `interval` and `level`")
  }
  interval <- match.arg(interval)
  design <- prediction_design(fit, newdata)
  values <- predicted(linear_predictor(design, fit$coefficients), design, newdata)
  if (se.fit || interval != "none") variances <- predictor_variances(fit, design)
  if (interval != "none") {
    is_new <- interval == "prediction"
    if (is_new && (is.null(newdata) || state_of(fit)$is_weighted)) {
      stop("prediction intervals need `newdata`, and a model without weights")
    }
    half <- qt((1 + level) / 2, fit$df.residual) * sqrt(variances + is_new * dispersion_of(fit))
    values <- cbind(fit = values, lwr = values - half, upr = values + half)
  }
  if (!se.fit) {
    return(values)
  }
  list(
    fit = values, se.fit = predicted(sqrt(variances), design, newdata), df = fit$df.residual,
    residual.scale = sqrt(dispersion_of(fit))
  )
})

define_helper("predictions_of_glm", function(fit, newdata = NULL,
                                             type = c("link", "response", "terms"),
                                             se.fit = FALSE) {
  type <- match.arg(type)
  if (type == "terms") stop("`type = \"terms\"` is not supported")
  family <- family_names(fit$family)
  design <- prediction_design(fit, newdata)
  values <- eta <- predicted(linear_predictor(design, fit$coefficients), design, newdata)
  slope <- 1
  if (type == "response") {
    values <- mean_of_link(family, eta)
    stopifnot("a mean is at the end of its range" = is_clear_mean(family, eta, values))
    slope <- abs(slope_of_mean(family, eta, values))
  }
  if (!se.fit) {
    return(values)
  }
  errors <- predicted(sqrt(predictor_variances(fit, design)) * slope, design, newdata)
  list(fit = values, se.fit = errors, residual.scale = sqrt(dispersion_of(fit)))
})
