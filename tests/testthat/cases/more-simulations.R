# Forty more, written for this project in the same way as those of simulations.R.
# nolint start: cyclocomp_linter, seq_linter. They keep the habits of such scripts.
more_simulations <- local({
  set.seed(18)
  n <- 90
  plots <- data.frame(block = gl(3, 30), dose = runif(n, 0, 4), rain = rnorm(n))
  plots$yield <- 2 + plots$dose + rnorm(n)
  plots$pests <- rpois(n, exp(1 - 0.2 * plots$dose))
  prices <- 50 * exp(cumsum(rnorm(150, 0, 0.02)))
  schools <- split(rnorm(n), rep(1:9, each = 10))
  weather <- matrix(c(0.7, 0.4, 0.3, 0.6), 2, dimnames = list(c("dry", "wet"), c("dry", "wet")))
  settings <- list(n = 25, effect = 0.4, alpha = 0.05, verbose = FALSE)
  scores <- rnorm(n)
  labels <- rbinom(n, 1, plogis(scores))

  list(
    craps = function() {
      roll <- function() sum(sample(1:6, 2, replace = TRUE))
      point <- roll()
      if (point %in% c(7, 11)) {
        return(1)
      }
      if (point %in% c(2, 3, 12)) {
        return(0)
      }
      repeat {
        r <- roll()
        if (r == point || r == 7) break
      }
      as.integer(r == point)
    },
    secretary = function() {
      quality <- sample(50)
      bar <- max(quality[1:18])
      chosen <- which(quality > bar)[1]
      !is.na(chosen) && quality[chosen] == 50
    },
    poker_flush = function() {
      deck <- expand.grid(rank = 1:13, suit = c("clubs", "diamonds", "hearts", "spades"))
      hand <- deck[sample(52, 5), ]
      length(unique(hand$suit)) == 1
    },
    urn = function() {
      balls <- c("red", "blue")
      for (i in 1:20) balls <- c(balls, sample(balls, 1))
      mean(balls == "red")
    },
    rainy_days = function() {
      today <- "dry"
      wet <- 0
      for (day in 1:30) {
        today <- sample(colnames(weather), 1, prob = weather[today, ])
        wet <- wet + (today == "wet")
      }
      wet
    },
    election = function() {
      votes <- rmultinom(1, 1000, c(0.42, 0.33, 0.17, 0.08))[, 1]
      quotients <- outer(votes, 1:10, "/")
      rowSums(quotients >= sort(quotients, decreasing = TRUE)[10])
    },
    welch_power = function() {
      with(settings, {
        result <- t.test(rnorm(n), rnorm(n, effect, 2), alternative = "less")
        if (verbose) cat("p =", result$p.value, "\n")
        result$p.value < alpha
      })
    },
    rank_test = function() wilcox.test(rlnorm(12), rlnorm(12, 0.5))$p.value,
    contingency = function() {
      exposed <- rbinom(200, 1, 0.4)
      ill <- rbinom(200, 1, ifelse(exposed == 1, 0.4, 0.25))
      suppressWarnings(chisq.test(table(exposed, ill), correct = FALSE)$p.value)
    },
    normality = function() shapiro.test(rt(30, 5))$p.value,
    two_proportions = function() prop.test(rbinom(2, 100, c(0.3, 0.45)), c(100, 100))$p.value,
    mediation = function() {
      d <- plots[sample(1:nrow(plots), nrow(plots), replace = TRUE), ]
      a <- lm(pests ~ dose, data = d)$coefficients["dose"]
      b <- lm(yield ~ pests + dose, data = d)$coefficients["pests"]
      a * b
    },
    wild_bootstrap = function() {
      fit <- lm(yield ~ dose + block, plots)
      plots$star <- fitted(fit) + resid(fit) * sample(c(-1, 1), n, TRUE)
      confint(lm(star ~ dose + block, plots))["dose", ]
    },
    likelihood_ratio = function() {
      y <- rpois(n, mean(plots$pests))
      full <- glm(y ~ plots$dose, family = poisson())
      full$null.deviance - deviance(full)
    },
    cluster_bootstrap = function() mean(unlist(schools[sample(length(schools), replace = TRUE)])),
    block_bootstrap = function() {
      r <- diff(log(prices))
      starts <- sample(length(r) - 9, 15, replace = TRUE)
      x <- r[as.vector(outer(0:9, starts, "+"))]
      sqrt(252) * mean(x) / sd(x)
    },
    jackknife = function() {
      x <- rgamma(15, 2)
      left_out <- vapply(seq_along(x), function(i) sd(x[-i]) / mean(x[-i]), numeric(1))
      sqrt(14 * mean((left_out - mean(left_out))^2))
    },
    area_under_curve = function() {
      i <- sample(n, replace = TRUE)
      r <- rank(scores[i])
      positives <- sum(labels[i])
      (sum(r[labels[i] == 1]) - positives * (positives + 1) / 2) / (positives * (n - positives))
    },
    gini = function() {
      income <- sort(rlnorm(100, 10, 0.8))
      2 * sum(seq_along(income) * income) / (100 * sum(income)) - 101 / 100
    },
    drawdown = function() {
      wealth <- cumprod(1 + rt(250, df = 4) / 100)
      max(1 - wealth / cummax(wealth))
    },
    moving_average_rule = function() {
      p <- prices[1] * exp(cumsum(sample(diff(log(prices)))))
      signal <- p > stats::filter(p, rep(1 / 10, 10), sides = 1)
      sum(diff(log(p)) * head(signal, -1), na.rm = TRUE)
    },
    copula_defaults = function() {
      sigma <- matrix(0.3, 5, 5) + diag(0.7, 5)
      u <- pnorm(matrix(rnorm(100), ncol = 5) %*% chol(sigma))
      max(rowSums(u < 0.1))
    },
    heston = function() {
      s <- v <- vector("numeric", 51)
      s[1] <- 100
      v[1] <- 0.04
      for (i in 1:50) {
        z <- rnorm(2)
        v[i + 1] <- abs(v[i] + 2 * (0.04 - v[i]) / 50 + 0.3 * sqrt(v[i] / 50) * z[1])
        s[i + 1] <- s[i] * exp(-v[i] / 100 + sqrt(v[i] / 50) * (-0.6 * z[1] + 0.8 * z[2]))
      }
      max(s[length(s)] - 100, 0)
    },
    auction = function() {
      bids <- runif(rpois(1, 4) + 2)
      sort(bids, partial = length(bids) - 1)[length(bids) - 1]
    },
    project_plan = function() {
      triangle <- function(low, mode, high) {
        u <- runif(1)
        ifelse(u < (mode - low) / (high - low), low + sqrt(u * (high - low) * (mode - low)),
          high - sqrt((1 - u) * (high - low) * (high - mode))
        )
      }
      days <- mapply(triangle, c(2, 4, 1), c(3, 6, 2), c(6, 9, 5))
      round(max(days[1] + days[3], days[2]), 1)
    },
    random_graph = function() {
      a <- matrix(0, 12, 12)
      a[upper.tri(a)] <- rbinom(66, 1, 0.3)
      a <- a + t(a)
      c(triangles = sum(diag(a %*% a %*% a)) / 6, isolated = sum(rowSums(a) == 0))
    },
    life = function() {
      board <- matrix(runif(64) < 0.4, 8, 8)
      for (generation in 1:5) {
        rows <- board + board[c(8, 1:7), ] + board[c(2:8, 1), ]
        around <- rows + rows[, c(8, 1:7)] + rows[, c(2:8, 1)] - board
        board <- around == 3 | (board & around == 2)
      }
      sum(board)
    },
    lattice_walk = function() {
      moves <- rbind(c(1, 0), c(-1, 0), c(0, 1), c(0, -1))
      path <- apply(moves[sample(4, 40, TRUE), ], 2, cumsum)
      sqrt(sum(path[nrow(path), ]^2))
    },
    photon = function() {
      depth <- 0
      direction <- 1
      fate <- "inside"
      while (fate == "inside") {
        depth <- depth - direction * log(runif(1))
        fate <- if (depth < 0) "back" else if (depth > 3) "through" else "inside"
        direction <- runif(1, -1, 1)
      }
      switch(fate, back = 0, through = 1)
    },
    spectrum_peak = function() {
      x <- sin(2 * pi * (1:64) / 8) + rnorm(64)
      which.max(Mod(fft(x))[2:32])
    },
    dose_curve = function() {
      times <- c(0.5, 1, 2, 4, 8, 12)
      level <- 10 * (exp(-0.2 * times) - exp(-1.5 * times)) * exp(rnorm(6, 0, 0.1))
      curve <- splinefun(times, level)
      c(area = integrate(curve, 0.5, 12)$value, peak = times[which.max(level)])
    },
    enzyme = function() {
      s <- c(0.5, 1, 2, 4, 8, 16)
      v <- 5 * s / (2 + s) + rnorm(6, sd = 0.1)
      squares <- function(p, s, v) sum((v - p[["top"]] * s / (p[["half"]] + s))^2)
      optim(c(top = 4, half = 1), squares, s = s, v = v, method = "BFGS")$par
    },
    recapture = function() {
      marked <- sample(300, 60)
      caught <- sample(300, 50)
      61 * 51 / (length(intersect(marked, caught)) + 1) - 1
    },
    hardy_weinberg = function() {
      genotype <- rbinom(100, 2, 0.3)
      seen <- table(factor(genotype, levels = 0:2))
      expected <- 100 * dbinom(0:2, 2, mean(genotype) / 2)
      pchisq(sum((seen - expected)^2 / expected), df = 1, lower.tail = FALSE)
    },
    coalescent = function() {
      k <- 10:2
      rpois(1, 2.5 * sum(k * rexp(length(k), choose(k, 2))))
    },
    particle_filter = function() {
      particles <- rnorm(50)
      loglik <- 0
      for (y in scores[1:10]) {
        particles <- 0.9 * particles + rnorm(50, 0, 0.5)
        w <- dnorm(y, particles)
        loglik <- loglik + log(mean(w))
        particles <- sample(particles, replace = TRUE, prob = w)
      }
      loglik
    },
    metropolis = function() {
      target <- function(b) sum(dbinom(labels, 1, plogis(b[1] + b[2] * scores), log = TRUE))
      chain <- array(dim = c(101, 2))
      chain[1, ] <- c(0, 0)
      for (i in 1:100) {
        proposal <- rnorm(2, chain[i, ], 0.3)
        accept <- log(runif(1)) < target(proposal) - target(chain[i, ])
        chain[i + 1, ] <- if (accept) proposal else chain[i, ]
      }
      1 - mean(duplicated(chain[, 1]))
    },
    k_means = function() {
      x <- cbind(plots$dose, plots$yield)
      centres <- x[sample(nrow(x), 3), ]
      for (step in 1:5) {
        gaps <- sapply(1:3, function(k) colSums((t(x) - centres[k, ])^2))
        nearest <- max.col(-gaps, "first")
        for (k in 1:3) centres[k, ] <- colMeans(x[nearest == k, , drop = FALSE])
      }
      sum((x - centres[nearest, ])^2)
    },
    missing_data = function() {
      y <- plots$yield
      y[runif(n) < plogis(plots$dose - 3)] <- NA
      filled <- ifelse(is.na(y), mean(y, na.rm = TRUE), y)
      c(cor(y, plots$dose, use = "complete.obs"), cor(filled, plots$dose, method = "spearman"))
    },
    grid_of_sizes = function() {
      results <- list()
      for (size in c(5, 10, 20)) {
        x <- rnorm(size)
        results[[length(results) + 1]] <- data.frame(size = size, error = sd(x) / sqrt(size))
      }
      do.call(rbind, results)$error
    }
  )
})
# nolint end
