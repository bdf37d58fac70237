# What a user waits for once: each row is one call in a new process, with an empty kernel cache.

first_row <- function(name, call, must, work, prepare = function() library(gpufuse), size = 1e6) {
  bench_row(paste0("first-", name),
    size = size, must = must, call = call, fresh = "first", optional = TRUE, base = NULL,
    work = work, expected = function(n) 1,
    inputs = function(n) {
      prepare()
      list(x = stats::rnorm(n))
    }
  )
}

first_row("library", "`library(gpufuse)`", 200,
  prepare = function() NULL, work = function(x) is.element("gpufuse", library(gpufuse))
)

dnorm_compiles <- function(x) {
  gpufuse::gpu_dnorm(x)
  gpufuse::gpu_stats()$compiles
}

first_row("dnorm", "`gpu_dnorm()` of 1e6 values, opening the device", 1000, function(x) {
  dnorm_compiles(x) > 0
})

first_row("dnorm-later", "The same in a later process, which compiles nothing", NA,
  work = function(x) dnorm_compiles(x) == 0,
  prepare = function() {
    callr::r(dnorm_compiles, list(numeric(1e6)))
    library(gpufuse)
  }
)

evolves <- function(fitness) {
  bound <- rep(5.12, 10)
  found <- gpu_ga("real-valued", fitness,
    lower = -bound, upper = bound, popSize = 5000, elitism = 1
  )
  found@evaluation == "compiled" && found@fitnessValue > -40
}
search_rastrigin <- function(x) evolves(function(x) -(100 + sum(x^2 - 10 * cos(2 * pi * x))))

first_row("ga", "`gpu_ga()` on a new fitness, opening the device", 800, search_rastrigin)

first_row("ga-open", "The same with the device open", 800, search_rastrigin, prepare = function() {
  library(gpufuse)
  gpuVector(numeric(1e6))
})

first_row("sort", "`sort()` of 1e6 values, opening the device", NA, function(x) {
  !is.unsorted(sort(gpuVector(x))[])
})
