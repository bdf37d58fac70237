# Fourier transforms.

fft <- mask("fft", on = "z", home = "stats", function(z, inverse = FALSE) {
  fourier_transform(stats::fft, z, if (is.array(z)) dim(z) else length(z), inverse)
})

mvfft <- mask("mvfft", on = "z", home = "stats", function(z, inverse = FALSE) {
  if (!is.matrix(z)) {
    abort("shape", "vector-valued (multivariate) series required.\n{1} is ", format_shape(z), ".")
  }
  fourier_transform(stats::mvfft, z, nrow(z), inverse)
})

fourier_transform <- function(f, z, extents, inverse) {
  inverse <- isTRUE(as.logical(inverse)[1])
  # Base R spends about an addition's time on each element at each level of the transform.
  route(list(z), cpp_fft(z, extents, inverse), f(fetch(z), inverse),
    work = length(z) * log2(max(prod(extents), 2)), size = 0, takes_complex = TRUE
  )
}
