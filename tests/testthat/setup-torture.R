# For tools/sanitize: R collects garbage at every so many allocations.
if (nzchar(Sys.getenv("GPUFUSE_TEST_TORTURE"))) {
  # R's byte compiler would take most of the time.
  compiler::enableJIT(0)
  gctorture2(as.integer(Sys.getenv("GPUFUSE_TEST_TORTURE")))
  withr::defer(gctorture2(0), teardown_env())
}
