# Random programs of `x`, a vector of four numbers. They use only exact arithmetic, so that R and
# the device must take the same branches, and they neither fail nor leave the part that compiles.
#
# `a` and `b` are single numbers, `u` has four elements, and `w` has any number.

one_of <- function(...) ...elt(sample.int(...length(), 1))

random_number <- function(depth) {
  if (depth <= 0) {
    return(one_of(quote(a), quote(b), quote(x[1]), quote(u[2]), 2, 0.5, 3L, TRUE, quote(length(w))))
  }
  number <- function() random_number(depth - 1)
  vector <- function() random_vector(depth - 1)
  one_of(
    call(one_of("+", "-", "*"), number(), number()),
    call(one_of("%%", "%/%"), number(), one_of(2L, 3, 0L)),
    call(one_of("min", "max"), vector(), number()),
    bquote(sum(.(vector()) > .(number()), na.rm = .(one_of(TRUE, FALSE)))),
    bquote(.(vector())[.(random_position(depth - 1))]),
    bquote(if (.(random_test(depth - 1))) .(number()) else .(number())),
    bquote(clamp(.(number()), .(number()))),
    number()
  )
}

random_position <- function(depth) bquote(1 + sum(.(random_vector(depth)) > 1, na.rm = TRUE) %% 4)

random_test <- function(depth) {
  compare <- function() call(one_of("<", ">=", "!="), random_number(depth), random_number(0))
  call("isTRUE", one_of(compare(), compare(), call(one_of("&&", "||"), compare(), compare())))
}

random_vector <- function(depth) {
  if (depth <= 0) {
    return(one_of(quote(x), quote(u), quote(w), quote(w), quote(1:3)))
  }
  number <- function() random_number(depth - 1)
  vector <- function() random_vector(depth - 1)
  one_of(
    call(one_of("+", "-", "pmax"), vector(), number()),
    call(one_of("+", "-", "<"), vector(), vector()),
    bquote(c(.(number()), .(vector()))),
    bquote(.(vector())[-.(random_position(0))]),
    bquote(.(vector())[2:.(random_position(0))]),
    bquote(w[w > .(number())]),
    bquote(ifelse(x > .(number()), .(number()), u)),
    call(one_of("rev", "cummax", "diff", "order", "-"), vector())
  )
}

random_statement <- function(depth, in_loop) {
  block <- function(in_loop) {
    statements <- replicate(sample.int(3, 1), random_statement(depth - 1, in_loop), FALSE)
    as.call(c(quote(`{`), statements))
  }
  simple <- function() {
    one_of(
      call("<-", one_of(quote(a), quote(b)), random_number(2)),
      call("<-", quote(w), random_vector(2)),
      bquote(u[.(random_position(0))] <- .(random_number(1))),
      bquote(u <- .(one_of(quote(rev(u)), quote(u[4:1] - x), quote(u + a), quote(order(u))))),
      bquote(u[u > .(random_number(0))] <- .(random_number(1))),
      bquote(if (.(random_test(0))) .(
        if (in_loop) one_of(quote(break), quote(next)) else quote(return(c(b, w)))
      ))
    )
  }
  if (depth <= 0) {
    return(simple())
  }
  one_of(
    simple(),
    bquote(if (.(random_test(1))) .(block(in_loop)) else .(block(in_loop))),
    bquote(for (i in seq_len(.(random_position(0)) - 1)) .(block(TRUE))),
    bquote(while ((turns <- turns + 1) < 4) .(block(TRUE)))
  )
}

random_program <- function() {
  bquote(splice = TRUE, {
    clamp <- function(value, low = 0) if (is.na(value < low) || value < low) low else value
    a <- 1L
    b <- x[2]
    u <- c(2L, 0L, 1L, 5L)
    w <- x[1:2]
    turns <- 0
    ..(replicate(3, random_statement(2, FALSE), FALSE))
    .(one_of(quote(c(a, b, u, w)), quote(c(a, u)), quote(w)))
  })
}

expect_random_programs <- function(seed, programs = 3) {
  withr::local_seed(seed)
  x <- matrix(sample(c(-2:4, 0.5, NA), 4 * 30, TRUE), 30)
  do.call(expect_compiled, c(list(x), replicate(programs, random_program(), FALSE), tolerance = 0))
}
