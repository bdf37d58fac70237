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
