# Complex arrays. They reach the device only where route() is given `takes_complex`.

complex_types <- c("complex", "complex float")

#' @export
Complex.gpuArray <- function(z) {
  name <- .Generic
  route(list(z), map_operation(name, z), get(name, baseenv())(fetch(z)), takes_complex = TRUE)
}

#' @export
as.complex.gpuArray <- function(x, ...) as.complex(fetch(x))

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
