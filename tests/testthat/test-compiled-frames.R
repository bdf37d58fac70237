picks <- unname(as.matrix(expand.grid(0:1, 0:1, 0:1, 0:1))) + 0
items <- data.frame(
  name = c("a", "b", "c", "d"), kg = c(3L, 1L, 4L, 2L), worth = c(0.5, NA, 2, 7),
  kind = factor(c("u", "v", "u", "v"))
)

test_that("rows of a data frame are chosen as in R", {
  single <- items["kg"]
  expect_compiled(picks,
    items[x == 1, ]$worth, nrow(items[x == 1, ]), dim(items[c(4, 4, 9), ]), items[-1, ]$kg,
    items[ifelse(x == 1, NA, TRUE), ][["kg"]], items[order(x), ][2:3, "worth"],
    items[x == 0, ][1, ]$kg, single[x == 1, ],
    {
      keep <- x == 1
      keep[1] <- TRUE
      chosen <- items[keep, ]
      keep[2] <- FALSE
      c(sum(chosen$kg), chosen[chosen$kg > 2, ]$worth)
    },
    sapply(1:4, function(i) x[i] * items[i, ]$kg)
  )
})

test_that("with() and as.list() keep R's scoping", {
  kg <- 100
  expect_compiled(picks,
    with(items, kg * x), with(items[x == 1, ], sum(kg * worth)), as.list(items)$kg,
    with(as.list(c(a = x[1], c = 2)), c(a, c, kg)), length(as.list(x)),
    {
      y <- 1
      total <- 0
      for (i in 1:3) {
        total <- total + with(list(i = 2 * i), {
          y <- y + i
          y
        })
      }
      c(y, total, i)
    },
    {
      inner <- with(list(a = x[1]), {
        if (a > 0) return(5)
        6
      })
      inner + 1
    }
  )
  kind <- 1
  expect_compiled(picks, with(items[x == 1, ], sum(kind == "u")))
})

test_that("tryCatch() compiles, and its handler runs in R", {
  guarded <- function(x) tryCatch(items$kg[[1 + sum(x)]], error = function(error) -1L)
  expect_applies(guarded, picks[1:15, ])
  allow_host_route()
  values <- suppressMessages(apply(to_device(picks), 1, guarded))
  expect_identical(values[], apply(picks, 1, guarded))
  expect_message(
    apply(to_device(picks), 1, function(x) tryCatch(log(x[1] - 1), warning = function(w) 0)),
    "warning"
  )
})
