# Complex arrays. They reach the device only where route() is given `takes_complex`.

complex_types <- c("complex", "complex float")

#' @export
Complex.gpuArray <- function(z) {
  name <- .Generic
  route(list(z), map_operation(name, z), get(name, baseenv())(fetch(z)), takes_complex = TRUE)
}

#' @export
as.complex.gpuArray <- function(x, ...) as.complex(fetch(x))

define(c("Re", "Im", "Mod", "Arg", "Conj"), "Complex numbers",
  device = TRUE, compiled = function(z) complex_function(.name, z)
)

define("complex", "Complex numbers",
  via = "mask", on = c("real", "imaginary", "modulus", "argument"),
  forces = c("length.out", "argument", "modulus", "real", "imaginary"),
  before = quote({
    polar <- !missing(modulus) || !missing(argument)
    parts <- if (polar) list(modulus, argument) else list(real, imaginary)
    length.out <- max(check_sizes(length.out, "length.out", most = 2^52), lengths(parts))
  }),
  cost = alist(operands = parts, work = length.out),
  device = function(length.out = 0, real = numeric(), imaginary = numeric(), modulus = 1,
                    argument = 0) {
    polar <- !missing(modulus) || !missing(argument)
    parts <- if (polar) list(modulus, argument) else list(real, imaginary)
    if (polar && any(lengths(parts) == 0)) decline("an operand is empty")
    parts[lengths(parts) == 0] <- list(0)
    # Each part is recycled on its own, and host numbers take the precision of the device's.
    type <- if (cpp_prefers_float(parts)) "float" else "double"
    parts <- lapply(parts, function(x) cpp_recycle(cpp_convert(x, type), length.out))
    if (polar) parts <- list(parts[[1]] * cos(parts[[2]]), parts[[1]] * sin(parts[[2]]))
    map_operation("complex", parts[[1]], parts[[2]])
  }
)

# A linear summary, f(x, na.rm), which for complex numbers is that of each part.
by_parts <- function(f, x, na.rm) {
  if (!is.complex(x)) {
    return(f(x, na.rm))
  }
  if (na.rm) x <- map_operation("ifelse", is.na(x), NA, x)
  base::complex(real = f(Re(x), na.rm), imaginary = f(Im(x), na.rm))
}

# Terms that add up to sum(x).
complex_sum <- function(x, na.rm) {
  total <- by_parts(cpp_sum, x, na.rm)
  if (!na.rm || !is.na(total)) {
    return(total)
  }
  # Inf - Inf is not a missing value for base R to remove.
  terms <- function(part) if (is.na(part)) c(Inf, -Inf) else c(part, 0)
  base::complex(real = terms(Re(total)), imaginary = terms(Im(total)))
}
