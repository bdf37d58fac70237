# Ranks the sweep's measurements.

show_worst <- function(title, table, by, top) {
  table <- table[order(-table[[by]], na.last = NA), ]
  # Only the worst variant of each call.
  table <- utils::head(table[!duplicated(sub(" \\[[a-z ]*\\]$", "", table$label)), ], top)
  if (nrow(table) > 0) {
    cat("\n", title, "\n", sep = "")
    columns <- unique(c(by, "ms", "size", "backend", "launches", "label"))
    print(format(table[columns], digits = 3, justify = "left"), row.names = FALSE, right = FALSE)
  }
}

# For each row of `table`, the time in `others` that agrees with it in the columns `keys`.
time_in <- function(others, table, keys) {
  others$ms[match(do.call(paste, table[keys]), do.call(paste, others[keys]))]
}

report <- function(all, labels, peers_path, top) {
  all <- all[all$label %in% labels, ]
  timed <- all[!is.na(all$ms), ]
  timed <- timed[order(timed$label, timed$backend, timed$size), ]
  copies <- timed[startsWith(timed$label, "copy:"), ]
  rate <- max(copies$bytes / copies$ms)
  cat(sprintf("%d measurements. A copy moves %.0f GB/s.\n", nrow(timed), rate / 1e6))

  series <- paste(timed$label, timed$backend)
  before <- function(column) ifelse(duplicated(series), c(NA, utils::head(column, -1)), NA)
  timed$growth <- timed$ms / before(timed$ms) / (timed$size / before(timed$size))
  timed$over_limit <- timed$ms / (min(copies$ms) + timed$bytes / rate)
  timed$over_cuda <- timed$ms / time_in(timed[timed$backend == "cuda", ], timed, c("label", "size"))
  on_device <- timed$host_fallbacks == 0 & timed$bytes_downloaded < timed$size
  largest <- timed[on_device & !duplicated(series, fromLast = TRUE), ]

  show_worst("Time over that of moving the bytes", largest, "over_limit", top)
  show_worst("Growth of the time over that of the data", largest, "growth", top)
  show_worst("OpenCL over CUDA", largest[largest$backend == "opencl", ], "over_cuda", top)
  if (file.exists(peers_path)) {
    peers <- utils::read.csv(peers_path)
    timed$over_peer <- timed$ms / time_in(peers[order(peers$ms), ], timed, c("label", "size"))
    show_worst("CUDA over the best peer", timed[timed$backend == "cuda", ], "over_peer", top)
  }
  show_worst("The smallest size", timed[timed$size == min(timed$size), ], "ms", top)
  show_worst("Host route or bulk download", timed[!on_device & timed$size > 1e4, ], "ms", Inf)
  untimed <- all[is.na(all$ms) & !duplicated(all[c("label", "backend", "note")]), ]
  if (nrow(untimed) > 0) cat("\nNot timed\n")
  writeLines(do.call(paste, c(untimed[c("label", "backend", "size", "note")], sep = ", ")))
}
