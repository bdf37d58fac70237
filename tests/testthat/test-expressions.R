test_that("random programs of arrays give base R's results", {
  skip_without_device()
  seeds <- seeds_for(5)
  expect_gt(count("launches", expect_expression_programs(seeds)), 0)
})
