# A function as a package that knows nothing of gpufuse would define it.
in_package <- function(f) `environment<-`(f, asNamespace("splines"))

n <- 2e4
values <- sin(seq_len(n))
on_device <- function() gpuVector(values) * 1

test_that("a large download by code with no device form obeys gpufuse.fallback", {
  skip_without_device()
  calls <- alist(
    stats::var(x), runmed(x, 3), stats::kmeans(x, 1), base::rank(x), c(1, x), .colSums(x, n, 1),
    for (value in x) break, sapply(x, identity), values[x > 0]
  )
  for (call in calls) {
    x <- on_device()
    expect_error(eval(call), "no device form", class = "gpufuse_error_fallback")
    withr::with_options(list(gpufuse.fallback = "allow"), {
      expect_gte(count("host_fallbacks", got <- eval(call)), 1)
    })
    expect_equal(to_host(got), eval(call, list(x = values)), label = deparse(call))
  }
  error <- tryCatch(runmed(on_device(), 3), error = identity)
  expect_identical(conditionCall(error), quote(runmed(on_device(), 3)))
})

test_that("asking for values is not the host route, and nor is a small download", {
  skip_without_device()
  file <- withr::local_tempfile()
  calls <- alist(
    x[], as.vector(x), as.numeric(x), as.character(x), as.list(x), as.matrix(x), data.frame(x),
    lapply(list(x), as.vector), lapply(list(x), as.double), format(x), paste(x), print(x, n = Inf),
    print(list2DF(list(a = x))), cat(x, file = file), saveRDS(x, file), save(x, file = file),
    saveRDS(x, file, version = 2), serialize(x, NULL), utils::write.csv(list2DF(list(a = x)), file),
    stats::var(x[1:100])
  )
  for (call in calls) {
    x <- on_device()
    counted <- count("host_fallbacks", capture.output(invisible(eval(call)), file = nullfile()))
    expect_identical(counted, 0, label = deparse(call))
  }
})

test_that("a handler of the warning may read the array, or leave", {
  skip_without_device()
  withr::local_options(gpufuse.fallback = "warn")
  x <- on_device()
  seen <- NULL
  got <- withCallingHandlers(.colSums(x, n, 1), gpufuse_fallback = function(warning) {
    seen <<- suppressWarnings(c(1, x))
    gc()
    invokeRestart("muffleWarning")
  })
  expect_identical(list(got, seen), list(.colSums(values, n, 1), c(1, values)))

  x <- on_device()
  expect_identical(tryCatch(c(1, x), warning = function(warning) "left"), "left")
  expect_identical(x[], values)
  # R turns its collector off around the callback.
  collected <- FALSE
  reg.finalizer(new.env(), function(e) collected <<- TRUE)
  gc()
  expect_true(collected)
})

test_that("base R's rank() gets plain numbers, at every size", {
  allow_host_route()
  for (least in c(0, 1e6)) {
    withr::local_options(gpufuse.min_length = least)
    h <- c(a = 2, b = NA, c = 2, d = 1)
    for (ties in c("average", "first", "last", "min")) {
      expect_identical(fetch(base::rank(gpuVector(h), TRUE, ties)), rank(h, TRUE, ties))
    }
    compared <- 0
    suppressMessages(trace(".gt", function() compared <<- compared + 1, print = FALSE))
    got <- wilcox.test(gpuVector(values[1:60]), gpuVector(values[61:120]))
    suppressMessages(untrace(".gt"))
    expect_identical(got$p.value, wilcox.test(values[1:60], values[61:120])$p.value)
    expect_identical(compared, 0)
  }
})

test_that("glm() moves its data a few times, and not in each iteration", {
  skip_without_device()
  allow_host_route()
  h <- as.double(values + cos(3 * seq_len(n)) > 0)
  for (family in list(binomial(), poisson())) {
    x <- gpuVector(values)
    y <- gpuVector(h)
    sent <- count("bytes_uploaded", fetched <- count("bytes_downloaded", fit <- glm(y ~ x, family)))
    expect_lt(sent + fetched, 8 * 16 * n)
    expect_equal(unname(fitted(fit)[]), unname(fitted(glm(h ~ values, family))))
  }
})

test_that("a package's code that only dispatches stays on the device", {
  skip_without_device()
  f <- in_package(function(x, w) sum(w / (1 + exp(-x[x > -2]))))
  expect_like_base(f(x, values), x = values, tolerance = 1e-12, scaled = TRUE)
})

test_that("a package's call that has read an array gets the device back, and leaves no trace", {
  skip_without_device()
  allow_host_route()
  f <- in_package(function(x, w, times) {
    .colSums(x, length(x), 1)
    lapply(seq_len(times), function(i) x * w)
  })
  results <- f(on_device(), values, 100)
  expect_identical(vapply(results[c(1, 100)], is_gpu, NA), c(FALSE, TRUE))
  expect_identical(unique(lapply(results, fetch)), list(values^2))

  x <- on_device()
  f(x, values, 1)
  expect_identical(cpp_location(in_package(function(x, w) x * w)(x, values)), "lazy")
  g <- in_package(function(x, callback) list(.colSums(x, length(x), 1), callback()))
  expect_identical(cpp_location(g(on_device(), function() x * values)[[2]]), "lazy")
})

test_that("a loop of a package over its own densities uploads nothing", {
  skip_without_device()
  allow_host_route()
  f <- in_package(function(x) vapply(1:100, function(mean) sum(stats::dnorm(x, mean)), 0))
  values <- rep(values, 5)
  x <- gpuVector(values)
  for (turn in 1:2) expect_identical(count("bytes_uploaded", sums <- f(x)), 0)
  expect_identical(sums, f(values))
})
