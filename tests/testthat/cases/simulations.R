# Forty simulations, bootstraps, likelihoods and objectives, written for this project in the styles
# of papers and forum questions, and without regard to what compiles. Each is a function of no
# arguments that makes one replicate. All data are synthetic.
# nolint start: cyclocomp_linter, seq_linter. They keep the habits of such scripts.
simulations <- local({
  set.seed(17)
  n <- 80
  trial <- data.frame(arm = gl(2, n / 2, labels = c("placebo", "drug")), age = rnorm(n, 60, 8))
  trial$change <- 0.1 * trial$age + 2 * (trial$arm == "drug") + rnorm(n)
  trial$cured <- rbinom(n, 1, 0.4)
  returns <- matrix(rnorm(n * 3, 0.001, 0.02), n, dimnames = list(NULL, c("a", "b", "c")))
  flows <- rgamma(n, 4, 0.01)
  species <- rpois(25, 4)
  survival <- data.frame(time = rexp(n, 0.1), status = rbinom(n, 1, 0.7))
  items <- matrix(rnorm(n * 4), n) + rnorm(n)
  spring <- function(t, y, p) c(y[2], -p["k"] * y[1] - p["damping"] * y[2])

  list(
    # Probability puzzles
    monty_hall = function() {
      doors <- c("A", "B", "C")
      prize <- sample(doors, 1)
      pick <- sample(doors, 1)
      open <- sample(doors[doors != pick & doors != prize], 1)
      doors[doors != pick & doors != open] == prize
    },
    birthdays = function() any(duplicated(sample(1:365, 23, replace = TRUE))),
    longest_heads = function() {
      runs <- rle(sample(c("H", "T"), 100, replace = TRUE))
      max(runs$lengths[runs$values == "H"])
    },
    full_house = function() {
      hand <- sample(rep(1:13, 4), 5)
      counts <- sort(table(hand), decreasing = TRUE)
      length(counts) == 2 && counts[1] == 3
    },
    coupons = function() {
      seen <- c()
      boxes <- 0
      while (length(unique(seen)) < 10) {
        seen <- c(seen, sample(10, 1))
        boxes <- boxes + 1
      }
      boxes
    },

    # Medicine and psychology
    ancova_power = function() {
      d <- data.frame(group = rep(c("control", "treated"), each = 20), before = rnorm(40))
      d$after <- 0.6 * d$before + ifelse(d$group == "treated", 0.5, 0) + rnorm(40)
      summary(lm(after ~ before + group, data = d))$coefficients["grouptreated", "Pr(>|t|)"] < 0.05
    },
    odds_ratio = function() {
      s <- trial[sample(nrow(trial), replace = TRUE), ]
      exp(coef(glm(cured ~ arm + age, family = binomial, data = s))[2])
    },
    optional_stopping = function() {
      x <- rnorm(10)
      repeat {
        p <- t.test(x)$p.value
        if (p < 0.05 || length(x) >= 50) break
        x <- c(x, rnorm(5))
      }
      c(p = p, n = length(x))
    },
    false_discoveries = function() {
      p <- 2 * pnorm(-abs(c(rnorm(40), rnorm(10, 3))))
      found <- p.adjust(p, method = "BH") < 0.05
      sum(found[1:40]) / max(1, sum(found))
    },
    cronbach = function() {
      x <- items[sample(n, n, TRUE), ]
      k <- ncol(x)
      k / (k - 1) * (1 - sum(apply(x, 2, var)) / var(rowSums(x)))
    },
    kaplan_meier = function() {
      d <- survival[sample.int(n, replace = TRUE), ]
      d <- d[order(d$time), ]
      s <- cumprod(1 - d$status / (nrow(d):1))
      d$time[min(which(s <= 0.5))]
    },
    meta_analysis = function() {
      v <- runif(12, 0.02, 0.2)
      y <- rnorm(12, 0.3, sqrt(v + 0.05))
      w <- 1 / v
      q <- sum(w * (y - weighted.mean(y, w))^2)
      tau2 <- max(0, (q - 11) / (sum(w) - sum(w^2) / sum(w)))
      list(estimate = weighted.mean(y, 1 / (v + tau2)), tau2 = tau2)
    },
    shuffled_labels = function() {
      means <- tapply(trial$change, sample(trial$arm), mean)
      unname(means["drug"] - means["placebo"])
    },
    one_way_anova = function() {
      g <- factor(rep(1:3, each = 8))
      y <- rnorm(24, mean = c(0, 0, 1)[g])
      anova(lm(y ~ g))[["Pr(>F)"]][1]
    },

    # Epidemics, ecology and genetics
    gillespie = function() {
      state <- c(S = 95, I = 5, R = 0)
      t <- 0
      while (state["I"] > 0) {
        rates <- c(0.003 * state["S"] * state["I"], 0.1 * state["I"])
        t <- t + rexp(1, sum(rates))
        state <- state + if (runif(1) < rates[1] / sum(rates)) c(-1, 1, 0) else c(0, -1, 1)
      }
      c(duration = t, size = state[["R"]])
    },
    branching = function() {
      offspring <- function(z, generation) {
        if (z == 0 || generation == 10) {
          return(z)
        }
        offspring(sum(rpois(z, 1.1)), generation + 1)
      }
      offspring(1, 0) == 0
    },
    drift = function() {
      p <- rep(NA, 50)
      p[1] <- 0.5
      for (g in 2:50) p[g] <- rbinom(1, 200, p[g - 1]) / 200
      tail(p, 1)
    },
    rarefaction = function() {
      drawn <- sample(rep(seq_along(species), species), 30)
      p <- prop.table(table(drawn))
      c(richness = length(p), shannon = -sum(p * log(p)))
    },
    leslie = function() {
      numbers <- c(20, 10, 5)
      for (year in 1:30) {
        a <- matrix(c(0, rlnorm(1, 0, 0.3), 2, rbeta(1, 5, 5), 0, 0, 0, 0.4, 0.2), 3, byrow = TRUE)
        numbers <- a %*% numbers
      }
      log(sum(numbers) / 35) / 30
    },
    nearest_trees = function() {
      d <- as.matrix(dist(cbind(runif(20), runif(20))))
      diag(d) <- NA
      mean(apply(d, 1, min, na.rm = TRUE))
    },

    # Finance and economics
    asian_option = function() {
      dt <- 1 / 252
      path <- 100 * exp(cumsum((0.05 - 0.2^2 / 2) * dt + 0.2 * sqrt(dt) * rnorm(252)))
      exp(-0.05) * pmax(mean(path) - 100, 0)
    },
    value_at_risk = function() {
      r <- MASS::mvrnorm(200, colMeans(returns), cov(returns)) %*% c(0.5, 0.3, 0.2)
      cutoff <- quantile(r, 0.05)
      c(cutoff, shortfall = mean(r[r <= cutoff]))
    },
    implied_volatility = function() {
      price <- function(sigma, type = c("call", "put")) {
        type <- match.arg(type)
        d1 <- (0.03 + sigma^2 / 2) / sigma
        call <- 100 * pnorm(d1) - 100 * exp(-0.03) * pnorm(d1 - sigma)
        if (type == "call") call else call - 100 + 100 * exp(-0.03)
      }
      quoted <- runif(1, 8, 15)
      tryCatch(uniroot(function(s) price(s) - quoted, c(0.01, 2))$root, error = function(e) NA)
    },
    unit_root = function() {
      y <- cumsum(rnorm(100))
      fit <- lm(diff(y) ~ head(y, -1))
      coef(summary(fit))[2, 3]
    },
    ar_bias = function() {
      x <- arima.sim(list(ar = 0.7), n = 60)
      acf(x, lag.max = 1, plot = FALSE)$acf[2]
    },
    instruments = function() {
      z <- cbind(1, matrix(rnorm(200), 100, 2))
      u <- rnorm(100)
      x <- cbind(1, z %*% c(0, 0.3, 0.3) + 0.8 * u + rnorm(100))
      y <- x %*% c(1, 2) + u
      fitted <- z %*% solve(t(z) %*% z) %*% t(z) %*% x
      drop(solve(crossprod(fitted), crossprod(fitted, y)))[2]
    },
    ruin = function() {
      claims <- sapply(rpois(20, 3), function(k) sum(rlnorm(k, 0, 1)))
      any(10 + cumsum(5.5 - claims) < 0)
    },

    # Engineering and physics
    queue = function() {
      arrivals <- cumsum(rexp(100, 1.5))
      free <- numeric(2)
      waits <- NULL
      for (a in arrivals) {
        server <- which.min(free)
        start <- max(a, free[server])
        free[server] <- start + rexp(1, 1)
        waits <- append(waits, start - a)
      }
      mean(waits, trim = 0.05)
    },
    ising = function() {
      spins <- matrix(sample(c(-1, 1), 36, TRUE), 6)
      wrap <- function(i) (i - 1) %% 6 + 1
      for (step in seq(300)) {
        i <- sample(6, 1)
        j <- sample(6, 1)
        field <- sum(spins[wrap(i + c(-1, 1)), j], spins[i, wrap(j + c(-1, 1))])
        if (runif(1) < exp(-spins[i, j] * field)) spins[i, j] <- -spins[i, j]
      }
      abs(mean(spins))
    },
    runge_kutta = function() {
      p <- c(k = rnorm(1, 4, 0.2), damping = runif(1))
      y <- c(1, 0)
      h <- 0.05
      for (t in seq(0, 2, by = h)) {
        k1 <- spring(t, y, p)
        k2 <- spring(t + h / 2, y + h / 2 * k1, p)
        k3 <- spring(t + h / 2, y + h / 2 * k2, p)
        y <- y + h / 6 * (k1 + 2 * k2 + 2 * k3 + spring(t + h, y + h * k3, p))
      }
      as.numeric(y[1])
    },
    flood_level = function() {
      x <- sample(flows, replace = TRUE)
      minus_log <- function(p) {
        z <- (x - p[1]) / exp(p[2])
        sum(p[2] + z + exp(-z))
      }
      fit <- optim(c(mean(x), log(sd(x))), minus_log)
      fit$par[1] - exp(fit$par[2]) * log(-log(0.99))
    },
    stress_strength = function() {
      strength <- rweibull(15, 5, 10)
      shape <- optimize(function(k) {
        sum(dweibull(strength, k, mean(strength^k)^(1 / k), log = TRUE))
      }, c(0.5, 30), maximum = TRUE)$maximum
      integrate(function(s) dnorm(s, 6, 1) * pweibull(s, shape, 10), 0, Inf)$value
    },
    kalman = function() {
      y <- cumsum(rnorm(40, sd = 0.3)) + rnorm(40)
      state <- list(mean = 0, variance = 10, loglik = 0)
      for (t in seq_along(y)) {
        f <- state$variance + 0.09 + 1
        gain <- (f - 1) / f
        state$loglik <- state$loglik + dnorm(y[t], state$mean, sqrt(f), log = TRUE)
        state$mean <- state$mean + gain * (y[t] - state$mean)
        state$variance <- (1 - gain) * (f - 1)
      }
      unlist(state)
    },

    # Statistics and machine learning
    gibbs = function() {
      draws <- matrix(NA, 200, 2)
      colnames(draws) <- c("mu", "tau")
      tau <- 1
      for (i in 1:nrow(draws)) {
        mu <- rnorm(1, mean(trial$change), 1 / sqrt(n * tau))
        tau <- rgamma(1, shape = n / 2, rate = sum((trial$change - mu)^2) / 2)
        draws[i, ] <- c(mu, tau)
      }
      colMeans(draws[-(1:50), ])
    },
    mixture = function() {
      x <- c(rnorm(40), rnorm(40, 4))
      mu <- range(x)
      share <- 0.5
      for (iteration in 1:100) {
        first <- share * dnorm(x, mu[1])
        z <- first / (first + (1 - share) * dnorm(x, mu[2]))
        old <- mu
        mu <- c(sum(z * x) / sum(z), sum((1 - z) * x) / sum(1 - z))
        share <- mean(z)
        if (isTRUE(all.equal(old, mu, tolerance = 1e-6))) break
      }
      setNames(c(mu, share), c(paste0("mu", 1:2), "share"))
    },
    cross_validation = function() {
      fold <- sample(rep(1:5, length.out = n))
      errors <- sapply(1:5, function(k) {
        fit <- lm(change ~ age + arm, trial[fold != k, ])
        mean((trial$change[fold == k] - predict(fit, newdata = trial[fold == k, ]))^2)
      })
      sqrt(mean(errors))
    },
    coverage = function() {
      x <- rexp(20)
      medians <- replicate(99, median(sample(x, replace = TRUE)))
      limits <- quantile(medians, c(0.025, 0.975))
      limits[1] <= log(2) & log(2) <= limits[2]
    },
    parallel_analysis = function() eigen(cor(scale(matrix(rnorm(200), ncol = 4))))$values,
    lilliefors = function() {
      x <- rnorm(30)
      grid <- seq(-3, 3, length = 61)
      max(abs(ecdf(x)(grid) - pnorm(grid, mean(x), sd(x))))
    },
    bandit = function() {
      wins <- losses <- rep(0, 3)
      for (round in 1:100) {
        arm <- which.max(rbeta(3, wins + 1, losses + 1))
        reward <- rbinom(1, 1, c(0.2, 0.5, 0.6)[arm])
        wins[arm] <- wins[arm] + reward
        losses[arm] <- losses[arm] + !reward
      }
      sum(wins)
    }
  )
})
# nolint end
