library(testthat)
library(gpufuse)

test_check("gpufuse")
