# Runs `program` in base R and with `x`, `k` and `p` on the device, and compares what it gives.
# It may call note(), whose notes are compared too, and use `watch` as a calling handler.
expect_same_events <- function(program) {
  skip_without_device()
  program <- substitute(program)
  run <- function(wrap, parent) {
    notes <- character()
    note <- function(...) notes <<- c(notes, paste(...))
    watch <- function(w) {
      # For these two base R names whichever function is running.
      vague <- grepl("coercion|cumsum", conditionMessage(w))
      note(conditionMessage(w), if (!vague) deparse(conditionCall(w)))
      invokeRestart("muffleWarning")
    }
    data <- list(x = c(4, 9, -1), k = c(1L, 2000000000L, 2000000000L), p = c(1, 2.5, 3.25))
    # Made here, these count as a package's handlers.
    inner <- function(w) note("inner")
    strict <- function(w) stop("no warnings")
    helpers <- list(note = note, watch = watch, inner = inner, strict = strict)
    frame <- list2env(c(lapply(data, wrap), helpers), parent = parent)
    value <- withCallingHandlers(eval(program, frame), warning = watch)
    list(value = to_host(value), notes = notes)
  }
  expect_identical(
    run(to_device, globalenv()), run(identity, asNamespace("stats")),
    label = toString(utils::head(deparse(program), 2))
  )
}

each_kind <- alist(
  sqrt(x), k + k, as.integer(x * 1e9), cumsum(k), gamma(x), dnorm(x, 0, -1), qnorm(x), dpois(p, 2),
  pbinom(1, p, 0.5), choose(9, p)
)

test_that("each kind of warning reaches a handler once, with base R's message and call", {
  for (call in each_kind) {
    eval(bquote(expect_same_events({
      y <- .(call)
      c(anyNA(y), anyNA(y), anyNA(y[]))
    })))
  }
})

test_that("tryCatch() catches the warning of a lazy value, and what follows does not run", {
  for (call in each_kind) {
    eval(bquote(expect_same_events(tryCatch(warning = conditionMessage, {
      .(call)
      note("went on")
    }))))
  }
  expect_same_events(tryCatch(length(log(x)), condition = class))
  expect_same_events(tryCatch(sqrt(abs(x)), warning = conditionMessage))
  expect_same_events(tryCatch(withCallingHandlers(warning = inner, {
    log(x)
    note("went on")
  }), warning = conditionMessage))
})

test_that("suppressWarnings() silences a lazy value for good", {
  for (call in each_kind) {
    eval(bquote(expect_same_events({
      y <- suppressWarnings(.(call))
      tryCatch(anyNA(y), warning = conditionMessage)
    })))
  }
  expect_same_events(sum(suppressWarnings(sqrt(x), classes = "simpleWarning") + log(x)) > 0)
  expect_same_events(length(suppressWarnings(sqrt(x), classes = "other")))
  expect_same_events(suppressWarnings(tryCatch(length(sqrt(x)), warning = conditionMessage)))
  expect_same_events(tryCatch(length(suppressWarnings(sqrt(x))), warning = conditionMessage))
})

test_that("a calling handler sees a warning before it ends, even of values never computed", {
  expect_same_events({
    y <- withCallingHandlers(sqrt(x), warning = inner)
    note("after")
    withCallingHandlers(warning = inner, {
      log(x)
      gc()
    })
    note("after")
    withCallingHandlers(sum(log(x)[1:2]), warning = inner)
    note("after")
    try(withCallingHandlers(stop(length(k + k)), warning = inner), silent = TRUE)
    anyNA(y)
  })
})

test_that("a calling handler that ends the computation does so at the expression", {
  expect_same_events(tryCatch(error = conditionMessage, {
    withCallingHandlers(warning = strict, {
      sqrt(x)
      note("went on")
    })
  }))
})

test_that("the user's own calling handler runs before the next statement", {
  expect_same_events({
    ok <- TRUE
    withCallingHandlers(warning = function(w) ok <<- FALSE, {
      y <- log(x)
      ok
    })
  })
  expect_same_events(callCC(function(leave) {
    withCallingHandlers(warning = function(w) leave("left"), {
      log(x)
      note("went on")
    })
  }))
})

test_that("a branch of ifelse() that no element takes does not warn", {
  expect_same_events(ifelse(k > 0, 1L, k * k))
  expect_same_events(ifelse(k > 0, 1, (k + 2000000000L) / 2))
  expect_same_events(ifelse(k > 1, 1L, k * k))
  expect_same_events({
    two <- c(1, 2)
    group <- factor("a")
    c(ifelse(p > 0, p, p + two), ifelse(p > 0, p, group + 1))
  })
})

test_that("options(warn = 2) raises the error at the expression, and no later", {
  strictly <- function(expr) withr::with_options(list(warn = 2), try(expr, silent = TRUE))
  environment(strictly) <- globalenv()
  seen <- in_new_process(strictly = strictly, function(strictly) {
    options(gpufuse.min_length = 0)
    x <- gpuVector(c(4, -1))
    earlier <- log(x)
    quiet <- strictly(suppressWarnings(sqrt(x)))
    list(strictly(length(sqrt(x))), strictly(anyNA(earlier)), strictly(anyNA(quiet)))
  })
  expect_match(seen[[1]], "sqrt(x) : (converted from warning) NaNs produced", fixed = TRUE)
  expect_identical(seen[-1], list(TRUE, TRUE))
})

test_that("a warning never reaches a handler that was set up after its expression", {
  expect_same_events({
    y <- sqrt(x)
    z <- log(x)
    w <- k + k
    a <- tryCatch(anyNA(y), warning = function(w) "caught")
    b <- suppressWarnings(anyNA(z))
    c(a, b, withCallingHandlers(anyNA(w), warning = inner))
  })
})

test_that("with no handler, the warning is printed once the values are computed", {
  skip_without_device()
  run <- run_script(function() {
    options(warn = 1)
    x <- gpuVector(c(4, -1))
    y <- sqrt(x)
    message("built")
    message(tryCatch(anyNA(y), warning = function(w) "caught"))
    message(anyNA(y))
    z <- log(x)
    tryCatch(message("body"), warning = function(w) message("caught"), finally = anyNA(z))
  })
  expect_identical(strsplit(run$output, "\n")[[1]], c(
    "built", "Warning in sqrt(x) : NaNs produced", "TRUE", "TRUE", "body",
    "Warning in log(x) : NaNs produced"
  ))
})

test_that("work inside a handler is outside the handlers that it has interrupted", {
  expect_same_events(withCallingHandlers(
    suppressWarnings(message("hello")),
    message = function(m) {
      sqrt(x)
      invokeRestart("muffleMessage")
    }
  ))
})

test_that("two calls in one kernel warn for themselves, in order", {
  expect_same_events(anyNA(sqrt(x) + sqrt(p) + log(x) + (k + k) + log(p)))
})

test_that("long loops lose no warning", {
  expect_same_events({
    for (i in 1:300) sqrt(x + (i != 7))
    for (i in 1:6000) k <- k + if (i == 5000) 200000000L else 0L
    k
  })
})

test_that("code under a calling handler still fuses", {
  skip_without_device()
  x <- gpuVector(c(4, 9))
  watched <- function(expr) count("launches", withCallingHandlers(expr, warning = identity))
  plain <- count("launches", sum(x * 2))
  expect_identical(watched(sum(sqrt(log(x) + 1))), plain)
  expect_identical(watched(gpu_eval(t(sqrt(outer(x, log(x)))))), 2)
  expect_identical(watched(gpu_rnorm(10)), 0)
  expect_identical(count("launches", suppressWarnings(sqrt(x))), 0)

  # One pass at the end of the handler stores nothing, and leaves the value to fuse later.
  expect_identical(watched(y <- sqrt(log(x) + 1)), 1)
  expect_identical(count("launches", sum(y)), plain)
  expect_identical(cpp_location(y), "lazy")
})

test_that("a knitr chunk fuses, and shows its warning after the statement that made it", {
  skip_without_device()
  skip_if_not_installed("knitr")
  chunk <- c(
    "```{r, dev = 'pdf'}", "x <- gpuVector(c(4, -1))", "count('launches', sum(sqrt(log(x + 2))))",
    "y <- sqrt(x)", "anyNA(y)", "```"
  )
  lines <- strsplit(knitr::knit(text = chunk, quiet = TRUE, envir = environment()), "\n")[[1]]
  expect_identical(grep("^##", lines, value = TRUE), c(
    paste("## [1]", count("launches", sum(x * 2))), "## Warning in sqrt(x): NaNs produced",
    "## [1] TRUE"
  ))
})

test_that("streamed host data warn as base R does", {
  x <- c(2.5, rep(1, 3e5), 3.25)
  expect_identical(observe(gpu_dpois(x, 2))$warnings, observe(dpois(x, 2))$warnings)
})

test_that("a global handler that stops does so at the expression", {
  script <- withr::local_tempfile(lines = c(
    "options(gpufuse.min_length = 0)", "x <- gpufuse::gpuVector(c(4, -1))",
    "globalCallingHandlers(message = identity)", "cat(anyNA(sqrt(x)))",
    "globalCallingHandlers(warning = function(w) stop('strict'))", "{ y <- log(x); cat('on') }"
  ))
  seen <- callr::rscript(script, show = FALSE, fail_on_status = FALSE)
  expect_identical(seen$stdout, "TRUE")
  expect_match(seen$stderr, "NaNs produced.*strict")
})
