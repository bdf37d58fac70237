# A call that is repeated in R must see the random numbers that it had on the device.

test_that("arguments draw where R evaluates them", {
  first_use <- function(a, b, go) {
    if (!go) {
      return(0)
    }
    b + 10 * a
  }
  after_others <- function(a) {
    total <- 0
    for (i in 1:2) total <- total + runif(1) * a[i]
    total
  }
  passed_on <- function(a, go) first_use(a, 1, go) + a
  walk <- function(x, keep) {
    for (i in 1:3) x <- if (keep || i > 1) runif(1) + x else 0
    x
  }
  later_turn <- function(a) {
    total <- 0
    for (i in 1:2) total <- total + if (i == 2) a else runif(1)
    total
  }
  both <- function(a, b) cor(a, a + b)
  f <- function() {
    go <- runif(1) < 0.5
    c(
      cor(rnorm(4), runif(4)), both(rnorm(4), runif(4)), atan2(x = runif(1), y = rnorm(1)),
      log(base = 2 + runif(1), x = rexp(1)), first_use(rnorm(1), runif(1), go),
      after_others(rnorm(2)), passed_on(rnorm(1), go), walk(rnorm(1), go), later_turn(rnorm(1)),
      ifelse(runif(2) < 0.5, rnorm(2), rexp(2)), runif(1)
    )
  }
  expect_same_anywhere(gpu_replicate(40, f()))
})

test_that("each form knows the order in which R's function evaluates its numbers", {
  grDevices::pdf(NULL)
  withr::defer(grDevices::dev.off())
  functions <- c("f", "fn", "gr", "FUN", "func")
  # Nobody draws these.
  settings <- c(
    "...", "method", "type", "ties", "ncp", "expr", "control", "constant", "use", "margin",
    "frequency", "ordered"
  )
  for (name in records_with(function(record) is.function(record$compiled))) {
    record <- registry[[name]]
    if (identical(record$topic, "Random numbers") || length(argument_order(record)) == 0) next
    defaults <- as.list(formals(record$compiled))
    defaults <- Filter(function(default) !is.logical(default) && !is.character(default), defaults)
    seen <- character()
    given <- function(parameter) {
      seen <<- c(seen, parameter)
      if (is.numeric(defaults[[parameter]])) {
        return(defaults[[parameter]])
      }
      if (is.element(parameter, functions)) {
        return(function(x, ...) x)
      }
      single <- grepl("tol$|upper|^(n|MARGIN|yleft|yright)$", parameter)
      if (single) 2 else if (grepl("lower", parameter)) -1 else c(1, 2, 4)
    }
    parameters <- setdiff(intersect(names(defaults), names(formals(original_of(record)))), settings)
    arguments <- sapply(parameters, function(parameter) bquote(given(.(parameter))))
    try(suppressWarnings(do.call(original_of(record), as.list(arguments))), silent = TRUE)
    seen <- setdiff(seen, functions)
    expect_identical(intersect(argument_order(record), seen), seen, label = name)
  }
})

test_that("a test of hypotheses draws `mu` before its second sample", {
  expect_same_anywhere(gpu_replicate(4, c(
    t.test(rnorm(5), rnorm(5), mu = runif(1))$p.value,
    wilcox.test(rnorm(5), rnorm(5), mu = runif(1))$p.value,
    cor.test(rnorm(5), conf.level = runif(1), y = rnorm(5))$conf.int
  )))
})
