problems <- new.env()
withr::with_preserve_seed({
  sys.source(test_path("cases", "fitness.R"), problems)
  sys.source(test_path("cases", "optimisation.R"), problems)
})

expect_fitness <- function(case, f = case$fitness) {
  x <- withr::with_seed(1, problems$draw_candidates(case, 100))
  do.call(expect_applies, c(list(f, x), case$args, tolerance = 1e-10))
}

for (name in names(problems$cases)) {
  test_that(paste(name, "compiles and matches R"), {
    expect_fitness(problems$cases[[name]], problems$cases[[name]]$fn)
  })
}

for (name in names(problems$real_problems)) {
  test_that(paste(name, "compiles and matches R"), {
    expect_fitness(c(problems$real_problems[[name]], type = "real-valued"))
  })
}

test_that("the knapsack and the tour compile and match R", {
  expect_fitness(c(problems$knapsack, type = "binary"))
  expect_fitness(c(problems$european_tour, type = "permutation"))
})

test_that("a work-group for each call gives the same results", {
  cpp_force_teams(TRUE)
  withr::defer(cpp_force_teams(FALSE))
  expect_fitness(problems$cases$regression_loglik, problems$cases$regression_loglik$fn)
  data <- c(withr::with_seed(2, rnorm(499)), NA)
  f <- function(p) {
    near <- data[abs(data - p[1]) < 1]
    c(
      sum(near, na.rm = TRUE), max(data * p[2], na.rm = TRUE), all(data < p[2]),
      prod(1 + data / 100, na.rm = TRUE), sum(data > p[1], na.rm = TRUE), min(data)
    )
  }
  expect_applies(f, cbind(c(0.5, 1, 2), c(1, -2, 5)), tolerance = 1e-12)

  # Only one work-item of the group meets this fault.
  table <- matrix(1:600, 300)
  rows <- c(1:299, 301)
  expect_error(gpu_map(function(a) sum(table[rows, a]), 1:2), "subscript out of bounds")
})
