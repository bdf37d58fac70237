# For tools/sanitize: R collects garbage at every so many allocations.
torture_step <- as.integer(Sys.getenv("GPUFUSE_TEST_TORTURE", 0))

# Only the arguments are evaluated under torture.
spared <- function(f) {
  force(f)
  function(...) {
    list(...)
    step <- gctorture2(0)
    on.exit(gctorture2(step))
    f(...)
  }
}

if (torture_step > 0) {
  # R's byte compiler and testthat itself would take most of the time.
  compiler::enableJIT(0)
  for (name in c("expect_identical", "expect_equal", "skip_if_not_installed")) {
    assign(name, spared(get(name)))
  }
  gctorture2(torture_step)
  withr::defer(gctorture2(0), teardown_env())
}
