for (family in c("beta", "t", "f")) {
  test_family(family)
  test_extreme_quantiles(family)
}
