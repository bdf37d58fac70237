# Subscripts and assignment.

bench_row("heat",
  call = "100 steps of heat flow, by `u[i, j] <- ...`", data = "4096 x 4096",
  peer = "torch.compile", must = 9.6, goal = 4.8,
  size = 4096, dims = 2, slow_base = TRUE,
  inputs = function(n) list(u = normal_matrix(n, n)),
  work = function(u) {
    i <- 2:(nrow(u) - 1)
    j <- 2:(ncol(u) - 1)
    for (step in 1:100) {
      u[i, j] <- u[i, j] +
        0.2 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4 * u[i, j])
    }
    u
  }
)
