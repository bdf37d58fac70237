on_host <- function(expr) withr::with_options(list(gpufuse.min_length = Inf), expr[])
seeded <- function(expr) withr::with_seed(1, expr)
