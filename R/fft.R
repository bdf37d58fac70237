#' Fourier transforms on the device
#'
#' [stats::fft()] and [stats::mvfft()] take device arrays of any length, real or complex, and return
#' complex device arrays. Floats give the type `"complex float"`.
#'
#' CUDA uses cuFFT. OpenCL uses VkFFT if its headers were present when gpufuse was installed, and
#' otherwise the host. The first transform of each shape makes a plan, which later ones reuse.
#' Lengths with only small prime factors, such as those from [stats::nextn()], are fastest.
#'
#' A missing or infinite value spoils the whole transform, as in base R, but which results are `NA`,
#' `NaN` or infinite may differ.
#'
#' @name gpufuse-fft
#' @seealso [gpufuse-functions] for what else complex device arrays can do.
#' @examples
#' x <- gpuVector(as.numeric(sunspot.year))
#' power <- Mod(fft(x - mean(x)))^2
#' autocovariance <- Re(fft(power, inverse = TRUE)) / length(x)^2
#' autocovariance
NULL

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
