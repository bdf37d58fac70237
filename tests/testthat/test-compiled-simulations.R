source(test_path("cases", "simulations.R"), local = TRUE)
source(test_path("cases", "more-simulations.R"), local = TRUE)

test_that("simulations as people write them translate", {
  skip_without_device()
  cases <- c(simulations, more_simulations)
  for (name in names(cases)) {
    f <- cases[[name]]
    expect_match(cpp_translate_function(function(x) f(), 1L), "gf_user", label = name)
  }
})
