library(testthat)
library(gpufuse)

# As on CRAN: two threads, and files that between them touch each layer in a minute or two.
quick <- c(
  "altrep", "array", "device", "dnorm", "elementwise", "everyday", "fusion", "gpur", "kernel",
  "map", "mask", "matrix", "sitrep", "toolkit"
)
everything <- identical(Sys.getenv("NOT_CRAN"), "true")
if (!everything) {
  Sys.setenv(TESTTHAT_PARALLEL = "false", POCL_MAX_PTHREAD_COUNT = 2, POCL_CPU_MAX_CU_COUNT = 2)
}

test_check("gpufuse", filter = if (!everything) sprintf("^(%s)$", paste(quick, collapse = "|")))
