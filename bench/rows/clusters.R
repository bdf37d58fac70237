# Clusters, neighbours and running medians.

bench_row("kmeans",
  call = "`kmeans()`, 20 of Lloyd's steps", data = "1e7 x 16, 64 centres",
  peer = "torch.compile", must = 120, goal = 50,
  size = 1e7, slow_base = TRUE, host = "starts",
  inputs = function(n) {
    X <- normal_matrix(max(n, 640), 16)
    list(X = X, starts = X[1:64, ])
  },
  work = function(X, starts) with_gpu(suppressWarnings(kmeans(X, starts, 20, algorithm = "Lloyd"))),
  base = function(X, starts) suppressWarnings(kmeans(X, starts, 20, algorithm = "Lloyd")),
  answer = function(fit) fit$centers
)

bench_row("knn",
  call = "`gpu_knn(X, Q, k = 10)`", data = "1e4 queries in 1e6 x 32",
  peer = "torch", must = 147, goal = 60,
  size = 1e6, dims = 2, slow_base = TRUE, large_peer = TRUE,
  inputs = function(n) list(X = normal_matrix(n, 32), Q = normal_matrix(n %/% 100, 32, 2)),
  work = function(X, Q) gpu_knn(X, Q, k = 10)$index,
  base = function(X, Q) {
    columns <- t(X)
    t(apply(Q, 1, function(q) order(colSums((columns - q)^2))[1:10]))
  }
)

bench_row("runmed",
  call = "`runmed(x, 101)`", data = "1e7",
  peer = "torch", must = 25, goal = 8,
  size = 1e7, large_peer = TRUE,
  inputs = function(n) list(x = normals(n)),
  work = function(x) with_gpu(runmed(x, 101)),
  base = function(x) runmed(x, 101),
  answer = function(medians) medians[51:(length(medians) - 50)]
)
