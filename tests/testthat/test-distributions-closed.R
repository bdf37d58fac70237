families <- c("norm", "lnorm", "unif", "exp", "logis", "cauchy", "weibull")
for (family in families) test_family(family)
