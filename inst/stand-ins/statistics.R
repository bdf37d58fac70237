# Summaries, order and sets; see base.R.

range <- function(..., na.rm = FALSE, finite = FALSE) {
  if (finite) stop()
  c(min(..., na.rm = na.rm), max(..., na.rm = na.rm))
}

which.min <- function(x) which(x == min(x, na.rm = TRUE))[1]

which.max <- function(x) which(x == max(x, na.rm = TRUE))[1]

var <- function(x, y = NULL, na.rm = FALSE) {
  if (!is.null(y)) {
    return(cov(x, y))
  }
  if (is.matrix(x)) stop()
  n <- sum(!is.na(x))
  if (length(x) == 0 || any(is.infinite(x))) stop()
  total <- sum((x - mean(x, na.rm = TRUE))^2, na.rm = TRUE)
  if (n < 2 || (!na.rm && n < length(x))) NA_real_ else total / (n - 1)
}

sd <- function(x, na.rm = FALSE) sqrt(var(as.double(x), na.rm = na.rm))

cov <- function(x, y) {
  if (is.matrix(x) || is.matrix(y) || length(x) != length(y) || length(x) < 2) stop()
  total <- sum((x - mean(x)) * (y - mean(y)))
  if (!is.finite(total)) stop()
  total / (length(x) - 1)
}

cor <- function(x, y) {
  ratio <- cov(x, y) / sd(x) / sd(y)
  if (!is.finite(ratio)) stop()
  max(min(ratio, 1), -1)
}

weighted.mean <- function(x, w) {
  if (length(w) != length(x) || anyNA(w)) stop()
  sum((as.double(x) * w)[w != 0]) / sum(as.double(w))
}

sort <- function(x, decreasing = FALSE) {
  kept <- x[!is.na(x)]
  kept[order(kept, decreasing = decreasing)]
}

median <- function(x, na.rm = FALSE) {
  sorted <- sort(unname(x))
  n <- length(sorted)
  if (n == 0 || (!na.rm && n < length(x))) {
    return(sorted[n + 1L])
  }
  half <- (n + 1L) %/% 2L
  if (n %% 2L == 1L) sorted[half] else mean(c(sorted[half], sorted[half + 1L]))
}

mad <- function(x, center = median(x), constant = 1.4826) constant * median(abs(x - center))

rank <- function(x) {
  if (anyNA(x) || is.matrix(x)) stop()
  ascending <- order(x)
  ranks <- is.na(x) + 0
  first <- 1L
  for (last in seq_along(x)) {
    if (last < length(x) && x[ascending[last + 1L]] == x[ascending[last]]) next
    for (k in first:last) ranks[ascending[k]] <- (first + last) / 2
    first <- last + 1L
  }
  ranks
}

duplicated <- function(x) {
  if (is.matrix(x) || anyNA(x)) stop()
  ascending <- order(x)
  repeats <- logical(length(x))
  for (k in seq_len(max(length(x) - 1L, 0L))) {
    repeats[ascending[k + 1L]] <- x[ascending[k + 1L]] == x[ascending[k]]
  }
  repeats
}

anyDuplicated <- function(x) c(which(duplicated(x)), 0L)[1]

unique <- function(x) unname(x)[!duplicated(x)]

match <- function(x, table, nomatch = NA_integer_) {
  if (anyNA(x)) stop()
  found <- rep(as.integer(nomatch), length(x))
  for (i in seq_along(x)) {
    for (k in seq_along(table)) {
      if (is.na(table[k]) || table[k] != x[i]) next
      found[i] <- k
      break
    }
  }
  found
}

`%in%` <- function(x, table) match(x, table, 0L) > 0L

tabulate <- function(bin, nbins = max(1L, bin)) {
  counts <- integer(nbins)
  for (b in as.integer(bin)) {
    if (!is.na(b) && b >= 1L && b <= length(counts)) counts[b] <- counts[b] + 1L
  }
  counts
}

setdiff <- function(x, y) unique(c(x)[!x %in% y])

union <- function(x, y) unique(c(x, y))

# The translator supplies this.
.with_some_names <- function(x) x

# Definition 7 of Hyndman and Fan (1996), The American Statistician 50.
quantile <- function(x, probs = c(0, 0.25, 0.5, 0.75, 1), na.rm = FALSE, names = TRUE) {
  stopifnot(na.rm | !anyNA(x), probs >= 0, probs <= 1)
  sorted <- sort(as.double(x))
  stopifnot(length(sorted) > 0)
  place <- 1 + (length(sorted) - 1) * as.double(probs)
  below <- sorted[floor(place)]
  above <- sorted[ceiling(place)]
  share <- place - floor(place)
  values <- ifelse(above == below, below, (1 - share) * below + share * above)
  if (names) .with_some_names(values) else values
}
