# Large inputs that are cheap to make, and equal bit for bit to those of inputs.py.
#
# A stream is the sum of two recycled blocks of draws. Their lengths are coprime, so it does not
# repeat within 1e12 values.

block_lengths <- c(1000003, 999983)
block_shifts <- c(1009, 2003)
block_room <- 2^20
streams <- new.env()

# Writes the draws that every engine of one run reads.
write_draws <- function(folder) {
  set.seed(1)
  writeBin(stats::rnorm(2 * block_room, sd = sqrt(0.5)), file.path(folder, "normal.bin"))
  writeBin(stats::runif(2 * block_room), file.path(folder, "uniform.bin"))
}

stream <- function(kind, n, seed, finish = identity) {
  stopifnot(seed %in% 1:20)
  key <- paste(kind, n, seed)
  if (is.null(streams[[key]])) {
    path <- file.path(Sys.getenv("BENCH_FOLDER"), paste0(kind, ".bin"))
    draws <- readBin(path, "double", 2 * block_room)
    block <- function(i) {
      draws[(i - 1) * block_room + seed * block_shifts[i] + seq_len(min(n, block_lengths[i]))]
    }
    # The second block is recycled part of the way, on purpose.
    streams[[key]] <- finish(suppressWarnings(rep_len(block(1), n) + block(2)))
  }
  streams[[key]]
}

normals <- function(n, seed = 1) stream("normal", n, seed)

uniforms <- function(n, seed = 1) stream("uniform", n, seed, function(x) x - floor(x))

normal_matrix <- function(nrow, ncol, seed = 1) matrix(normals(nrow * ncol, seed), nrow, ncol)
