skip_without_device()

test_that("R quits cleanly with live arrays and queued work", {
  run <- run_script(function() {
    x <- gpu_runif(1e6)
    lazy <- x * 2
    search <- gpu_evaluator(function(v) sum(v))
    for (i in 1:20) x <- gpu_eval(cos(x))
    quit(status = 3)
  })
  expect_identical(run, list(status = 3L, output = ""))
})

test_that("arrays outlive unloading, and work again after reloading", {
  run <- run_script(function() {
    x <- gpuVector(1:100)
    lazy <- x * 2L
    later <- x * 3L
    garbage <- gpu_eval(x + 1L)
    unloadNamespace("gpufuse")
    hooks <- length(getHook(packageEvent("Matrix", "attach")))
    cat(hooks, sum(unclass(lazy)), "")
    unloadNamespace("gpufuse")
    library.dynam.unload("gpufuse", find.package("gpufuse"))
    rm(garbage)
    invisible(gc())
    library(gpufuse)
    cat(sum(later), sum(x + lazy), gpu_stats()$host_fallbacks)
  })
  expect_identical(run, list(status = 0L, output = "0 10100 15150 15150 0"))
})
