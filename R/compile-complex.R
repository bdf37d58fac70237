# Fourier transforms in compiled functions, and what is usually done with their results. A complex
# vector is its real parts, with a class and the imaginary parts as attributes.

define_helper("complex_of", function(re, im) structure(re, imaginary = im, class = "complex"))

define_helper("is_complex", function(z) inherits(z, "complex"))

define_helper("real_part", function(z) {
  if (is_complex(z)) `attr<-`(unclass(z), "imaginary", NULL) else z + 0
})

define_helper("imaginary_part", function(z) {
  if (is_complex(z)) attr(z, "imaginary") else replace(z + 0, TRUE, 0)
})

define_helper("complex_modulus", function(z) sqrt(real_part(z)^2 + imaginary_part(z)^2))

define_helper("complex_function", function(name, z) {
  switch(name,
    Re = real_part(z),
    Im = imaginary_part(z),
    Mod = abs(if (is_complex(z)) z else z + 0),
    Arg = atan2(imaginary_part(z), real_part(z)),
    Conj = if (is_complex(z)) complex_of(real_part(z), -imaginary_part(z)) else z + 0
  )
})

define_helper("complex_operator", function(operator, x, y) {
  if (missing(y)) {
    return(complex_operator("*", x, switch(operator, "-" = -1, 1)))
  }
  a <- real_part(x)
  b <- imaginary_part(x)
  p <- real_part(y)
  q <- imaginary_part(y)
  found <- switch(operator,
    "+" = list(a + p, b + q),
    "-" = list(a - p, b - q),
    "*" = list(a * p - b * q, a * q + b * p),
    "/" = list((a * p + b * q) / (p^2 + q^2), (b * p - a * q) / (p^2 + q^2))
  )
  stopifnot("a complex value is not finite" = is.finite(found[[1]] + found[[2]]))
  complex_of(found[[1]], found[[2]])
})

# Stockham's form of the fast transform, with a pass for each prime factor of the length. After a
# pass, element k * m + j is term k of the transform of z[j], z[j + m] ..., counting from 0.
define_helper("fourier_transform", function(z, inverse) {
  if (is.array(z)) stop("it needs a vector")
  if (is.ts(z)) stop("it needs a plain vector", cure = "use as.numeric() on the series")
  re <- as.double(real_part(z))
  im <- as.double(imaginary_part(z))
  stopifnot("the series is empty or not finite" = length(re) > 0 && is.finite(sum(re, im)))
  n <- m <- length(re)
  place <- seq_len(n) - 1L
  while (m > 1L) {
    p <- 2L
    while (m %% p != 0L) p <- p + 1L
    size <- n %/% m
    m <- m %/% p
    k <- place %/% m
    new_re <- new_im <- numeric(n)
    for (q in seq_len(p) - 1L) {
      from <- (k %% size * p + q) * m + place %% m + 1L
      angle <- (if (inverse) 2 else -2) * ((as.double(q) * k) %% (size * p)) / (size * p)
      new_re <- new_re + cospi(angle) * re[from] - sinpi(angle) * im[from]
      new_im <- new_im + cospi(angle) * im[from] + sinpi(angle) * re[from]
    }
    re <- new_re
    im <- new_im
  }
  complex_of(.named_like(re, z), .named_like(im, z))
})
