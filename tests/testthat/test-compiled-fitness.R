problems <- new.env()
withr::with_preserve_seed({
  sys.source(test_path("cases", "fitness.R"), problems)
  sys.source(test_path("cases", "optimisation.R"), problems)
})

expect_fitness <- function(case, f = case$fitness) {
  x <- withr::with_seed(1, problems$draw_candidates(case, 100))
  expect_applies(function(x) do.call(f, c(list(x), case$args)), x, tolerance = 1e-10)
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
