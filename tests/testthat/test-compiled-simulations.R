source(test_path("cases", "simulations.R"), local = TRUE)
source(test_path("cases", "more-simulations.R"), local = TRUE)

test_that("simulations as people write them translate", {
  skip_without_device()
  # These call anova(), arima.sim(), expand.grid(), shapiro.test(), prop.test() and fft().
  refused <- c(
    "one_way_anova", "ar_bias", "poker_flush", "normality", "two_proportions", "spectrum_peak"
  )
  cases <- c(simulations, more_simulations)
  for (name in setdiff(names(cases), refused)) {
    f <- cases[[name]]
    expect_match(cpp_translate_function(function(x) f(), 1L), "gf_user", label = name)
  }
})
