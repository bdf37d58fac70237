# Finds the size from which the device beats base R, for each family of functions.
#
#   Rscript bench/break-even.R [LARGEST]     up to LARGEST elements (default: 1e6)
#
# The device is open, its kernels are compiled and it holds the operands. Each call is waited for.

library(gpufuse, warn.conflicts = FALSE)
options(gpufuse.min_length = 0, width = 200)

# x is a vector of n elements, g has ten groups, X is n / 10 x 10, and S is square, of about n.
families <- expression(
  x * 0.5 + 1, exp(x), sum(x), sum(dnorm(x, 0.1, 1.2, log = TRUE)), pgamma(abs(x), 3), x[x > 0],
  cumsum(x), colSums(X), apply(X, 1, max), sort(x), median(x), unique(g), table(g), fft(x),
  cor(X), S %*% S, chol(S), solve(S), qr(X), eigen(S, symmetric = TRUE)
)

inputs_of <- function(n) {
  x <- stats::rnorm(n)
  side <- floor(sqrt(n))
  list(
    x = x, g = sample.int(10, n, TRUE), X = base::matrix(x, ncol = 10),
    S = crossprod(base::matrix(x[seq_len(side^2)], side)) + diag(side)
  )
}

# The median of up to 25 calls, within about 10 ms.
microseconds <- function(call) {
  times <- numeric()
  while (length(times) < 25 && sum(times) < 0.01) {
    start <- unclass(Sys.time())
    call()
    times <- c(times, unclass(Sys.time()) - start)
  }
  1e6 * stats::median(times)
}

measure <- function(family, inputs) {
  arrays <- lapply(inputs, function(x) if (is.matrix(x)) gpuMatrix(x) else gpuVector(x))
  on_device <- function() {
    gpu_eval(eval(family, arrays))
    gpu_sync()
  }
  for (turn in 1:2) on_device()
  c(base = microseconds(function() eval(family, inputs)), device = microseconds(on_device))
}

# Where the gain last rises through 1, to one digit.
crossing <- function(sizes, gains) {
  last <- max(0, which(gains < 1))
  if (last == 0 || last == length(gains)) {
    return(sprintf(if (last == 0) "under %.0f" else "over %.0f", sizes[max(last, 1)]))
  }
  around <- last + 0:1
  size <- exp(stats::approx(log(gains[around]), log(sizes[around]), 0)$y)
  sprintf("%.0f", signif(size, 1))
}

largest <- as.numeric(c(commandArgs(trailingOnly = TRUE), 1e6)[1])
sizes <- Filter(function(n) n <= largest, c(outer(c(1, 3), 10^(2:7))))
set.seed(1)
inputs <- lapply(sizes, inputs_of)
cat(gpu_device()$name, "\nMicroseconds in base R / on the device\n")
lines <- lapply(families, function(family) {
  cells <- character(length(sizes))
  gains <- numeric()
  for (k in seq_along(sizes)) {
    times <- measure(family, inputs[[k]])
    cells[k] <- paste(round(times), collapse = "/")
    gains[k] <- times[["base"]] / times[["device"]]
    if (gains[k] > 8 || max(times) > 2e5) break
  }
  c(crossing(sizes, gains), cells)
})
headings <- list(vapply(families, deparse, ""), c("break-even", sizes))
print(noquote(structure(do.call(rbind, lines), dimnames = headings)), right = TRUE)
