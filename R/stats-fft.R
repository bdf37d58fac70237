# Fourier transforms.

define(c("fft", "mvfft"), "Fourier transforms", "stats",
  via = "mask", on = "z",
  before = quote({
    if (.name == "mvfft" && !is.matrix(z)) {
      abort("shape", "vector-valued (multivariate) series required.\n{1} is ", format_shape(z), ".")
    }
    inverse <- isTRUE(as.logical(inverse)[1])
  }),
  # Base R spends about an addition's time on each element at each level of the transform.
  cost = moving(work = length(z) * log2(max(prod(transformed_extents(z, .name)), 2)), size = 0),
  device = function(z, inverse = FALSE) cpp_fft(z, transformed_extents(z, .name), inverse),
  compiled = function(z, inverse = FALSE) {
    if (.name == "mvfft") stop("it needs a vector", cure = "use fft() on each column")
    fourier_transform(z, inverse)
  }
)

transformed_extents <- function(z, name) {
  if (name == "mvfft") nrow(z) else attr(z, "dim") %else% length(z)
}
