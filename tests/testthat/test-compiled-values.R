genes <- rbind(c(3, 1, 4, 2), c(2, 2, 1, 3), c(1, 3, 2, 2.5))
plots <- data.frame(
  yield = c(4.5, 6, 3, 8, 7.5, 5), count = c(2L, 0L, 5L, 1L, NA, 3L),
  soil = factor(c("sand", "clay", "loam", "clay", "sand", "loam")),
  farm = c("b", "a", "b", "a", "b", "a"), sown = as.Date("2020-03-01") + 0:5
)

test_that("data frames are resampled, built and changed as in R", {
  expect_compiled(genes,
    plots[x, ][-1, ]$yield, plots[x, 2], plots[x[1], x[2] %% 2 + 1], head(plots, x[1])$count,
    as.matrix(plots[x, c("yield", "count")]), colMeans(plots[x, 1:2]), dim(plots[-1]),
    subset(plots, yield > x[1] + 2 & farm == "a", c(count, yield))[[2]],
    transform(plots, z = yield * x[1])$z, na.omit(plots[1:3])$yield,
    {
      d <- data.frame(x, twice = 2 * x, one = 1L, g = rep(c("u", "v"), 2))
      d$x[2] <- 0
      d[d$g == "v", "twice"] <- -1
      d$one <- NULL
      d <- cbind(d, more = 4:1)
      c(d$x, d$twice, d[[4]], ncol(d))
    },
    {
      d <- plots
      for (i in 1:3) {
        d$total <- d$yield + i
        d$yield[i] <- x[i]
      }
      c(d$total, d$yield)
    },
    {
      out <- NULL
      for (i in seq_len(x[1])) out <- rbind(out, data.frame(i = i, value = x[i]))
      c(out$i, out$value, nrow(out))
    },
    {
      out <- data.frame(a = numeric(), b = numeric())
      for (i in seq_len(x[1])) out[i, ] <- c(i, x[i])
      as.matrix(out)
    }
  )
})

test_that("factors and text select, compare and group as in R", {
  soil <- plots$soil
  many <- rep(c("p", "q", NA), 100)
  expect_compiled(genes,
    x[soil], soil[x] == "clay", soil[x] %in% c("sand", "loam"), as.integer(rev(soil)),
    plots$farm[x] != "a", sum(many == "q", na.rm = TRUE), c(a = 1, b = 2)[plots$farm[x]],
    ifelse(x > 2, "high", "low") == "low", table(soil[x]), table(x), table(soil, plots$farm),
    table(soil[x])[["clay"]], tapply(plots$yield * x[1], plots$farm, mean)["b"],
    var(tapply(x, c(1, 2, 2, 3), sum)[x[1]:1]), tapply(x, soil[x], sum),
    prop.table(table(soil, plots$farm), 1), ave(x, c(1, 2, 1, 2)),
    as.integer(cut(x, c(1, 2, 3))), as.integer(cut(x, 1:3, right = FALSE, include.lowest = TRUE)),
    table(cut(x, 0:4))[["(1,2]"]], cut(x, 3, labels = FALSE), sapply(split(x, gl(2, 2)), max),
    as.integer(factor(x, levels = 3:1)), sapply(levels(soil), function(s) sum(soil[x] == s)),
    as.numeric(as.vector(factor(c(10, 5, 10, 7))[x])),
    {
      kind <- if (x[1] > 2) "clay" else "sand"
      changed <- soil
      changed[x[2]] <- kind
      total <- 0
      for (level in unique(changed)) total <- 2 * total + sum(changed == level)
      total
    }
  )
})

test_that("lists are read and written at computed positions", {
  folds <- list(1:2, c(2.5, 3, 4), 4L)
  models <- list(list(a = 1, b = 1:2), list(a = 5, b = 3:5), list(a = 2, b = 1L))
  expect_compiled(genes,
    folds[[x[1]]], models[[x[1]]]$b, list(x, 1L, -x[-1])[[x[1]]], lengths(folds[x[1:2]]),
    unlist(lapply(seq_len(x[1]), function(i) x[1:i])), Reduce(`+`, list(x, 1, x)),
    do.call(rbind, lapply(1:70, function(i) c(a = i, b = x[1])))[x[2] + 60, "a"],
    do.call(rbind, lapply(seq_len(x[1]), function(i) data.frame(i, v = x[i])))$v,
    {
      results <- vector("list", 3)
      for (i in 1:3) results[[i]] <- list(value = x[i], path = x[1:i])
      c(sapply(results, function(r) r$value), results[[x[1]]]$path)
    },
    {
      found <- list()
      for (v in x) if (v > 1) found[[length(found) + 1]] <- c(v, 1)
      do.call(cbind, found)
    },
    {
      sparse <- vector("list", 4)
      sparse[[x[1]]] <- x
      c(unlist(sparse), is.null(sparse[[1]]))
    },
    {
      best <- NULL
      for (i in 1:4) if (is.null(best) || x[i] < best$value) best <- list(value = x[i], at = i)
      best$at
    },
    {
      total <- 0
      for (fold in folds) total <- total + sum(x[fold])
      total
    }
  )
})

test_that("variables grow, and change their type and shape", {
  weights <- matrix(c(1, 2, 0.5, -1, 3, 2, 1, 1), 2)
  expect_compiled(genes,
    {
      kept <- c()
      for (v in x) if (v > 1) kept <- c(kept, v, 0L)
      kept
    },
    {
      seen <- NULL
      while (length(unique(seen)) < 2) seen <- c(seen, x[length(seen) + 1])
      seen
    },
    {
      rows <- NULL
      for (i in seq_len(x[1])) rows <- rbind(rows, c(at = i, value = x[i]))
      c(rows[, "value"], dim(rows))
    },
    {
      filled <- rep(NA, 3)
      for (i in 1:x[1]) filled[i + 1] <- x[i]
      filled
    },
    {
      named <- c(a = 1)
      named["b"] <- x[1]
      named[["b"]]
    },
    crossprod(weights[, x > 2]), cbind(1, weights[, x > 2]), NCOL(weights[, x > 2])
  )
})

test_that("arrays, series and classes keep their meaning", {
  cube <- array(1:24, 2:4, list(NULL, c("a", "b", "c"), NULL))
  sales <- ts(c(5, 7, 6, 9, 8), start = c(2020, 3), frequency = 4)
  expect_compiled(genes,
    cube[2, , x[1]], cube[, "b", ], cube[[1, x[1], 2]], cube[cbind(1, x[1], x)], dim(cube * x),
    apply(cube * x[1], c(3, 1), sum), apply(cube, 3, function(m) m[, x[1]]), colSums(cube),
    aperm(cube, c(2, 3, 1))[x[1], , ], tsp(diff(sales * x[1])), cycle(sales), time(lag(sales)),
    (sales - sales / x[1])[2:3], frequency(ts(x, frequency = 12)), is.ts(sales > 1),
    attr(structure(x, unit = x[1]) * 2, "unit"), unclass(structure(x, class = "mine")),
    {
      fit <- structure(list(value = x[1]), class = "mine")
      fit$value <- fit$value + 1
      c(fit$value, inherits(fit, "mine"), is.list(fit))
    },
    {
      counts <- array(0, c(2, 2, 3))
      for (k in 1:3) counts[, 1, k] <- x[k + 0:1]
      counts
    }
  )
  expect_like_base(apply(a, 4, function(s) s[2, 1, 2]), a = array(as.double(1:24), c(2, 2, 2, 3)))
})

test_that("tables, factors, text, arrays and data frames come back as results", {
  skip_without_device()
  soil <- plots$soil
  expect_same_anywhere(gpu_replicate(5, table(soil[sample(6, replace = TRUE)])))
  expect_same_anywhere(gpu_replicate(5, {
    rows <- sample(6, replace = TRUE)
    d <- data.frame(yield = plots$yield[rows], side = sample(c("H", "T"), 6, TRUE))
    names(d)[1] <- "kg"
    list(d, soil[rows], table(soil[rows]), array(rows, 1:3))
  }, simplify = FALSE))
})

test_that("values whose meaning would be lost are refused", {
  soil <- plots$soil
  fit <- structure(list(a = 1), class = "guarded")
  `$.guarded` <- function(x, name) 2
  expect_match(refusal(function(x) x[1] + soil), "has a factor")
  expect_match(refusal(function(x) plots[x, ]$sown), "class Date")
  expect_match(refusal(function(x) fit$a), "its own method for `\\$`")
  expect_match(refusal(function(x) mean(structure(x, class = "mine"))), "class mine")
  expect_match(refusal(function(x) sum(ts(x) - lag(ts(x)))), "different times")
  expect_match(refusal(function(x) if (x[1] > 1) soil else 1), "class of a value")
})
