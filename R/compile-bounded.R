# optim()'s method "L-BFGS-B": Byrd, Lu, Nocedal and Zhu (1995), SIAM Journal on Scientific
# Computing 16, 1190. With few parameters the Hessian's approximation can be written out. Where the
# line search fails, the call gives up.

# evaluate(x) gives the value, and then the gradient.
define_helper("bounded_search", function(evaluate, start, lower, upper, set) {
  n <- length(start)
  stopifnot("there are over 60 parameters" = n <= 60, "the bounds cross" = lower <= upper)
  x <- pmin(pmax(start, lower), upper)
  now <- evaluate(x)
  steps <- changes <- matrix(0, n, set$memory)
  calls <- 1L
  iteration <- kept <- 0L
  before <- 0
  code <- FALSE
  message <- "CONVERGENCE: NORM OF PROJECTED GRADIENT <= PGTOL"
  repeat {
    g <- now[1L + seq_len(n)]
    if (max(abs(pmin(pmax(g, x - upper), x - lower))) <= set$pgtol) break
    least_fall <- 2^-52 * set$factr * max(abs(c(before, now[[1]])), 1)
    if (iteration > 0L && before - now[[1]] <= least_fall) {
      message <- "CONVERGENCE: REL_REDUCTION_OF_F <= FACTR*EPSMCH"
      break
    }
    target <- model_minimum(updated_hessian(steps, changes, kept), x, g, lower, upper, kept > 0L)
    d <- target - x
    room <- ifelse(d < 0, (lower - x) / d, ifelse(d > 0, (upper - x) / d, Inf))
    is_first <- iteration == 0L
    longest <- if (is_first && any(is.finite(c(lower, upper)))) 1 else min(room, 1e10)
    stride <- if (is_first && !all(is.finite(c(lower, upper)))) min(sum(d^2)^-0.5, longest) else 1
    before <- now[[1]]
    at <- function(t) if (t == 1) target else t * d + x
    along <- function(t) {
      now <<- evaluate(at(t))
      calls <<- calls + 1L
      c(t, now[[1]], sum(now[1L + seq_len(n)] * d))
    }
    stride <- wolfe_step(along, c(0, before, sum(g * d)), stride, longest)
    x <- at(stride)
    iteration <- iteration + 1L
    if (iteration > set$most) {
      code <- TRUE
      message <- "NEW_X"
      break
    }
    change <- now[1L + seq_len(n)] - g
    if (sum(change * d) > -2^-52 * sum(g * d)) {
      steps[, kept %% set$memory + 1L] <- stride * d
      changes[, kept %% set$memory + 1L] <- change
      kept <- kept + 1L
    }
  }
  list(par = x, value = now[[1]], counts = c(calls, calls), code = code, message = message)
})

# BFGS updates of a scaled identity, by the latest of `count` pairs, which are stored in a ring.
define_helper("updated_hessian", function(steps, changes, count) {
  size <- ncol(steps)
  b <- diag(nrow(steps))
  for (k in max(count - size, 0L) + seq_len(min(count, size))) {
    if (k == max(count - size, 0L) + 1L) {
      last <- (count - 1L) %% size + 1L
      b <- b * (sum(changes[, last]^2) / sum(changes[, last] * steps[, last]))
    }
    s <- steps[, (k - 1L) %% size + 1L]
    y <- changes[, (k - 1L) %% size + 1L]
    image <- as.vector(b %*% s)
    b <- b - image %o% image / sum(image * s) + y %o% y / sum(y * s)
  }
  b
})

# The quadratic model's first minimum along the projected gradient (the Cauchy point), and from
# there its minimum over the variables that are still free, as far as the bounds allow.
define_helper("model_minimum", function(b, x, g, lower, upper, has_curvature) {
  free <- lower < upper & !(x <= lower & g >= 0) & !(x >= upper & g <= 0)
  bound <- ifelse(g > 0, lower, upper)
  reach <- ifelse(g == 0, Inf, (x - bound) / g)
  point <- x
  done <- 0
  slopes <- function() free * (g + as.vector(b %*% (point - x)))
  while (any(free & g != 0)) {
    d <- -g * free
    best <- max(-sum(slopes() * d) / sum(d * (b %*% d)), 0)
    k <- which.min(ifelse(free, reach, Inf))
    stride <- min(best, reach[[k]] - done)
    point <- point + stride * d
    if (best < reach[[k]] - done || !free[[k]]) break
    done <- reach[[k]]
    point[k] <- bound[[k]]
    free[k] <- FALSE
  }
  if (!has_curvature || !any(free)) {
    return(point)
  }
  # Scaling to a unit diagonal keeps parameters of different sizes from looking singular.
  scale <- 1 / sqrt(diag(b))
  reduced <- ifelse(outer(free, free) > 0, b * outer(scale, scale), diag(length(x)))
  d <- -scale * as.vector(solve(reduced, scale * slopes()))
  bound <- ifelse(d < 0, lower, upper)
  room <- ifelse(d == 0, Inf, pmax((bound - point) / d, 0))
  ifelse(seq_along(x) == which.min(room) & room < 1, bound, point + min(room, 1) * d)
})

# The line search of More and Thuente (1994), ACM Transactions on Mathematical Software 20, 286.
# A point is its position, value and slope. It returns the last position that it tried.
# nolint start: cyclocomp_linter. The branches are those of the published algorithm.
define_helper("wolfe_step", function(along, origin, t, longest) {
  stopifnot("the line search fails" = origin[[3]] < 0 & t <= longest)
  rate <- 1e-3 * origin[[3]]
  best <- other <- origin
  ends <- c(0, 5 * t)
  widths <- c(1, 2) * longest
  is_bracketed <- FALSE
  is_early <- TRUE
  is_stuck <- function(t) {
    is_bracketed && (t <= ends[[1]] || t >= ends[[2]] || ends[[2]] - ends[[1]] <= 0.1 * ends[[2]])
  }
  for (trial in 1:21) {
    stopifnot("the line search fails" = trial <= 20L & t > 0)
    point <- along(t)
    falls <- point[[2]] <= origin[[2]] + t * rate
    is_flat <- abs(point[[3]]) <= -0.9 * origin[[3]] || (t == longest && point[[3]] <= rate)
    if (is_stuck(t) || (falls && is_flat)) break
    is_early <- is_early && !(falls && point[[3]] >= 0)
    tilt <- rate * (is_early && !falls && point[[2]] <= best[[2]])
    tilted <- function(p) p - tilt * c(0, p[[1]], 1)
    rises <- tilted(point)[[2]] > tilted(best)[[2]]
    turns <- tilted(point)[[3]] * tilted(best)[[3]] < 0
    t <- next_trial(tilted(best), tilted(other), tilted(point), is_bracketed, ends)
    if (rises || turns) other <- if (rises) point else best
    if (!rises) best <- point
    is_bracketed <- is_bracketed || rises || turns
    if (is_bracketed) {
      ends <- range(best[[1]], other[[1]])
      if (ends[[2]] - ends[[1]] >= 0.66 * widths[[2]]) t <- best[[1]] + (other[[1]] - best[[1]]) / 2
      widths <- c(ends[[2]] - ends[[1]], widths[[1]])
    } else {
      ends <- t + c(1.1, 4) * (t - best[[1]])
    }
    t <- min(max(t, 0), longest)
    if (is_stuck(t)) t <- best[[1]]
  }
  t
})

define_helper("next_trial", function(best, other, point, is_bracketed, ends) {
  t <- point[[1]]
  gap <- best[[1]] - t
  farthest <- if (gap < 0) ends[[2]] else ends[[1]]
  cubic <- cubic_minimum(point, best)
  secant <- t + point[[3]] / (point[[3]] - best[[3]]) * gap
  if (point[[2]] > best[[2]]) {
    quadratic <- best[[1]] - best[[3]] / ((point[[2]] - best[[2]]) / gap + best[[3]]) / 2 * gap
    if (abs(cubic - best[[1]]) < abs(quadratic - best[[1]])) cubic else (cubic + quadratic) / 2
  } else if (point[[3]] * best[[3]] < 0) {
    if (abs(cubic - t) > abs(secant - t)) cubic else secant
  } else if (abs(point[[3]]) >= abs(best[[3]])) {
    if (is_bracketed) cubic_minimum(point, other) else farthest
  } else {
    if (!isTRUE((cubic - t) / gap < 0)) cubic <- farthest
    chosen <- if ((abs(cubic - t) < abs(secant - t)) == is_bracketed) cubic else secant
    limit <- t + 0.66 * (other[[1]] - t)
    if (is_bracketed) ends <- if (gap < 0) c(-Inf, limit) else c(limit, Inf)
    max(min(chosen, ends[[2]]), ends[[1]])
  }
})
# nolint end

# Of the cubic through two points; NA if it has none.
define_helper("cubic_minimum", function(a, b) {
  gap <- b[[1]] - a[[1]]
  theta <- 3 * (a[[2]] - b[[2]]) / gap + a[[3]] + b[[3]]
  square <- theta^2 - a[[3]] * b[[3]]
  gamma <- sign(gap) * sqrt(if (square > 0) square else NA_real_)
  a[[1]] + (gamma - a[[3]] + theta) / (2 * gamma - a[[3]] + b[[3]]) * gap
})
