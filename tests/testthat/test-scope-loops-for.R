y <- sin(1:30)

test_that("vectors are filled on the device, with the types that R gives them", {
  expect_loop_like_r(y = y, {
    out <- stats::setNames(numeric(30), paste0("n", 1:30))
    flags <- rep(NA, 30)
    grown <- NULL
    for (i in seq_along(y)) {
      square <- y[i]^2
      out[i] <- square
      flags[[i]] <- if (i > 20) i else i > 3
      if (i < 25) grown[i + 2] <- square
    }
  })
  expect_loop_like_r(y = y, {
    for (i in c(9, 2, 30, 4)) y[i] <- y[i] * length(y)
  })
})

test_that("rows, columns and cells are filled, also by nested loops", {
  expect_loop_like_r(y = y, {
    M <- matrix(0L, 9, 3, dimnames = list(NULL, c("a", "b", "c")))
    N <- matrix(NA, 2, 9)
    for (i in seq_len(nrow(M))) {
      for (j in seq_len(ncol(M))) if (j != 2) M[i, j] <- i * j
      N[, i] <- range(y[i:30]) + M[i, "c"]
    }
  })
  expect_loop_like_r({
    A <- array(0, c(2, 9, 3))
    for (k in 9:1) A[, k, ] <- k * (1:6)
  })
})

test_that("lists, text and data frames are filled", {
  expect_loop_like_r(y = y, {
    res <- list()
    words <- character(9)
    for (i in 1:9) {
      res[[i]] <- list(top = max(y[1:i]), run = seq_len(i))
      words[i] <- if (y[i] > 0) "up" else "down"
    }
  })
  expect_loop_like_r(y = y, {
    d <- data.frame(u = y, v = NA, g = gl(2, 15))
    e <- data.frame(a = rep(NA, 30), b = 0L)
    for (i in seq_len(nrow(d))) {
      d$v[i] <- d$u[i] + (d$g[i] == "2")
      e[i, ] <- c(i, y[i])
    }
  })
  expect_loop_like_r(y = y, {
    d <- data.frame(id = 1:30, u = y, v = 0)
    for (i in 1:30) d[i, "v"] <- 2 * d[i, "u"]
  })
})

test_that("temporaries are left as R leaves them", {
  expect_loop_like_r(y = y, {
    out <- numeric(30)
    for (i in 1:30) {
      sd <- sd(y[i + 0:2], na.rm = TRUE)
      if (i == 11) once <- i
      if (i > 99) never <- i
      if (i %% 3 == 0) next
      last <- y[i]
      out[i] <- last + sd
    }
  })
})

test_that("after an error the earlier turns' results are in place", {
  for (least in list(0, Inf)) {
    withr::local_options(gpufuse.min_length = least)
    expect_loop_like_r(y = y, compiles = least == 0, {
      out <- integer(30)
      for (i in 1:30) {
        if (i == 7) warning("seven")
        if (i == 20) stop("twenty")
        half <- i / 2
        out[i] <- half
      }
    })
  }
  expect_loop_like_r(compiles = FALSE, {
    M <- matrix(0, 9, 2)
    for (i in 1:12) M[i, ] <- i
  })
})

test_that("loops that only look independent run in order", {
  loops <- alist(
    for (i in 2:30) out[i] <- out[i - 1] + runif(1),
    for (i in 1:30) out[i] <- sum(out) + runif(1),
    for (i in 1:30) out[i] <- (k <- k + runif(1)),
    for (i in 1:30) out[i] <- (if (i %% 2 == 1) k <- runif(1) else k),
    for (i in c(1:29, 3)) out[i] <- out[i] + runif(1),
    for (i in seq(1, 15.5, by = 0.5)) out[i] <- out[i] + runif(1),
    for (i in 1:30) out[i * 0 + 1] <- runif(1),
    for (i in -(1:30)) out[i] <- runif(1),
    for (i in 1:30) out[i + two] <- runif(1),
    for (i in 1:30) out[i] <- reads_result() + runif(1),
    for (i in 1:30) out[i] <- reads_index() + runif(1),
    for (i in 1:30) out[i] <- sapply(1, "reads_result") + runif(1),
    for (i in 1:30) out[i] <- helpers$read() + runif(1),
    for (i in 1:30) out[i] <- counts() + runif(1),
    for (i in 1:30) out[i] <- get("out")[1] + runif(1),
    for (i in 1:30) out[i] <- (function(i) out[i])(1) + runif(1),
    for (i in 1:30) out[i] <- with(list(i = 1), out[i]) + runif(1),
    for (i in 1:30) out[i] <- if (i > 9) break else runif(1),
    for (i in 1:30) out[i] <- if (i > 9) return(1) else runif(1),
    for (i in 1:30) out[i] <- (i <- 1) + runif(1),
    for (i in 1:30) out[i] <- out[31 - i] <- runif(1),
    for (i in 1:30) for (j in 1:2) M[i, j] <- M[j, i] + runif(1),
    for (i in 1:30) d$total[i] <- sum(d$tot) + runif(1),
    for (i in 1:30) d$total[i] <- d[1, 1] + runif(1)
  )
  for (loop in loops) {
    eval(bquote(expect_loop_in_order({
      out <- numeric(30)
      M <- matrix(0, 30, 30)
      d <- data.frame(total = out)
      k <- 0
      two <- 0:1
      reads_result <- function(...) sum(out)
      reads_index <- function() i
      counts <- function() k <<- k + 1
      helpers <- list(read = reads_result)
      on.exit(rm(helpers), add = TRUE, after = FALSE)
      .(loop)
    })))
  }
})

test_that("what only the values show to be dependent stays in R", {
  expect_loop_in_order(y = y, {
    out <- numeric(30)
    model <- z ~ 1
    for (i in 1:30) {
      z <- y * i
      out[i] <- coef(lm(model))
    }
    rm(model)
  })
  expect_loop_in_order((function(late = i) {
    out <- numeric(30)
    for (i in 1:30) out[i] <- if (i > 5) late else 0
    out
  })())
  expect_loop_in_order({
    out <- NULL
    for (i in 1:30) out[i] <- length(out)
  })
})

test_that("a loop that draws leaves its variables in its own frame", {
  run <- function() {
    fits <- list()
    for (i in 1:9) {
      sample <- sample(y)
      fits[[i]] <- sample ~ 1
    }
    list(ls(), i, sort(sample), eval(quote(i), environment(fits[[1]])))
  }
  expect_identical(with_gpu(run()), run())
})
