# The price of a call option, by formula and by simulation.

bench_row("black-scholes",
  call = "The Black-Scholes formula, with `pnorm()`", data = "1e8 options",
  peer = "torch.compile", must = 1.6, goal = 1.24,
  size = 1e8, slow_base = TRUE,
  inputs = function(n) {
    list(
      spot = 50 + 100 * uniforms(n, 1), strike = 50 + 100 * uniforms(n, 2),
      years = 0.25 + 2 * uniforms(n, 3)
    )
  },
  work = function(spot, strike, years) {
    spread <- 0.2 * sqrt(years)
    d1 <- (log(spot / strike) + (0.05 + 0.2^2 / 2) * years) / spread
    spot * pnorm(d1) - strike * exp(-0.05 * years) * pnorm(d1 - spread)
  }
)

# The payoff's standard deviation is 1.4 times its mean, so this tolerance is five standard errors
# at a thousandth of the size.
bench_row("monte-carlo",
  call = "`mean(pmax(100 * exp(0.03 + 0.2 * gpu_rnorm(n)) - 100, 0))`", data = "1e9 draws",
  peer = "torch.compile", must = 5.2, goal = 3.5,
  size = 1e9, slow_base = TRUE, tolerance = 7e-3,
  inputs = function(n) list(n = n),
  work = function(n) mean(pmax(100 * exp(0.03 + 0.2 * gpu_rnorm(n)) - 100, 0)),
  base = function(n) mean(pmax(100 * exp(0.03 + 0.2 * rnorm(n)) - 100, 0)),
  expected = function(n) 100 * (exp(0.05) * stats::pnorm(0.35) - stats::pnorm(0.15))
)
