for (seed in 1:3) {
  test_that(paste("random programs give R's values and types, with seed", seed), {
    expect_random_programs(seed)
  })
}
