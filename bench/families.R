# The parameters at which each family of distributions is timed.

families <- list(
  norm = list(0.1, 1.2), lnorm = list(0.1, 1.2), unif = list(-1, 2), exp = list(1.5),
  logis = list(0.1, 1.2), cauchy = list(0.1, 1.2), weibull = list(1.5, 2), gamma = list(2.5, 1.5),
  chisq = list(7), beta = list(2.5, 4), t = list(7), f = list(5, 12), binom = list(50, 0.3),
  pois = list(12), geom = list(0.2), nbinom = list(3.5, 0.3)
)
