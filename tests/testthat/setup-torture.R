# For tools/sanitize: R collects garbage at every so many allocations.
if (nzchar(Sys.getenv("GPUFUSE_TEST_TORTURE"))) {
  gctorture2(as.integer(Sys.getenv("GPUFUSE_TEST_TORTURE")))
  withr::defer(gctorture2(0), teardown_env())
}
