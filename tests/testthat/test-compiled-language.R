rows <- rbind(c(3, 1, 4), c(2, 6, -1), c(1, 2, 3))

test_that("branches, loops and jumps run as in R", {
  first_above <- function(x, level) {
    for (i in seq_along(x)) if (x[i] > level) return(i)
    NA
  }
  expect_compiled(
    rows,
    ifelse(x[1] > 1, x[x[1] - 1], return(0)), ifelse(c(a = x[3] > 0), x, NA), first_above(x, 3),
    if (x[1] > 2) x else if (x[1] > 1) 1L else x > 2,
    {
      total <- 0L
      i <- 0
      repeat {
        i <- i + 1
        if (i == 2) next
        if (i > x[1]) break
        total <- total + if (i > 2) 0.5 else 1L
      }
      total
    },
    {
      a <- x
      b <- rev(x)
      for (i in seq_len(x[1])) {
        held <- a
        a <- b
        b <- held + a
      }
      c(a, b)
    },
    {
      for (v in x) x[3] <- x[3] + v
      x
    }
  )
})

test_that("variables may change their length and type in a loop", {
  expect_compiled(
    rows,
    {
      i <- 1L
      while (x[i] < 5 && i <= 3L && i > 0) i <- i + 1L
      i
    },
    {
      steps <- 0
      for (i in 1:3) {
        if (i > 1) steps <- steps + previous
        previous <- x[i]
      }
      c(steps, i)
    },
    {
      fibonacci <- c(1, 1)
      for (i in 3:(x[1] + 4)) fibonacci[i] <- fibonacci[i - 1] + fibonacci[i - 2]
      fibonacci
    },
    {
      # An integer overflows, until a double joins it.
      n <- 1500000000L
      for (i in 1:2) n <- if (i == x[1]) n / 1 else n + n
      n
    }
  )
})

test_that("names are looked up as R looks them up", {
  sum <- function(x) 100
  offset <- 10
  total <- 5
  scaled <- function(x, factor = length(x) * offset, unused = stop("never")) x * factor
  adder <- function(k) function(x) x + k
  add_two <- adder(2)
  forward <- function(...) scaled(...)
  optional <- function(x, w = NULL, by) {
    if (is.null(w) && missing(by)) x else x * 2
  }
  expect_compiled(
    rows,
    sum(x), base::sum(x), mean(x), scaled(x), forward(fac = 2, x), add_two(x), adder(x[1])(x),
    (function(base = 2) log(8 * x[1], base))(), optional(x), optional(x, by = 1),
    sapply(1:2, function(offset) scaled(offset)),
    {
      c <- 2
      offset <- offset + 1
      c(c, offset, scaled(1))
    },
    {
      for (v in x) total <- total + v
      total
    },
    {
      calls <- 0
      counted <- function(v) {
        calls <<- calls + 1
        v + calls
      }
      twice <- function(v) v + v
      c(sapply(x, counted), twice(counted(1)), calls)
    },
    {
      # The default is evaluated at its first use, after `v` has changed.
      late <- function(v, n = v[1]) {
        v <- v * 2
        for (i in 1:2) if (i > 1) v2 <- n
        v2
      }
      late(x)
    }
  )
})

test_that("captured data are read at each call, and new values need no compilation", {
  skip_without_device()
  crates <- data.frame(kg = c(1L, 5L, 2L), label = c("a", "b", "c"))
  settings <- list(power = 2, inner = list(shift = c(a = 1, b = 2)), mode = "up")
  series <- as.double(1:1000)
  on_device <- gpuVector(c(1, 2, 3))
  f <- function(x, k) {
    sign <- if (settings$mode == "up") 1 else -1
    sign * sum(x * crates$kg + on_device)^settings$power + settings$inner$shift[["b"]] +
      k * sum(series) + crates[2, "kg"] + nrow(crates)
  }
  x <- to_device(rows)
  expected <- function(k) {
    on_host <- f
    environment(on_host) <- list2env(list(on_device = on_device[]), parent = environment(f))
    apply(rows, 1, on_host, k)
  }
  expect_equal(apply(x, 1, f, 1)[], expected(1))
  expect_equal(count("bytes_uploaded", apply(x, 1, f, 1)), 0)

  crates$kg[2] <- 7L
  settings$power <- 3
  series <- as.double(1:5000)
  on_device <- gpu_eval(gpuVector(c(0, 0, 4)))
  expect_equal(count("compiles", got <- apply(x, 1, f, 2)[]), 0)
  expect_equal(got, expected(2))

  settings$mode <- "down"
  expect_equal(apply(x, 1, f, 2)[], expected(2))
  sum <- function(x) 1
  expect_equal(apply(x, 1, f, 2)[], expected(2))
})

test_that("a function's own `...` and its wrapper's both reach a helper", {
  distance <- function(x, centre, power = 2) sum(abs(x - centre)^power)
  wrapper <- function(m, ...) apply(m, 1, function(x) distance(x, ...))
  expect_like_base(wrapper(x, power = 2, 1:3), x = rows)
})

test_that("apply() keeps names, margins and types", {
  x <- matrix(1:6, 2, dimnames = list(c("r", "s"), c("a", "b", "c")))
  expect_like_base(apply(x, 1, function(v) v[c("c", "a")] * 2L), x = x)
  expect_like_base(apply(x, 2, function(v) c(low = v[[1]], high = v[[2]] > 3)), x = x)
  expect_like_base(apply(x, 1, function(v) v[v > v[1]]), x = unname(x))
  expect_like_base(apply(x, 3, function(m) sum(m[, 2])), x = array(1:12, c(2, 3, 2)))
})
