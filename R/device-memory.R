#' Counters and device memory
#'
#' Device memory is freed when R collects the arrays that hold it, and gpufuse runs R's collector
#' as needed. Freed memory is cached for reuse; `gpu_trim()` collects garbage and hands the cache
#' back to the driver, for other programs to use.
#'
#' @param reset Whether to restart the counters, and `peak`, after reading them.
#' @returns `gpu_stats()` returns a list of counts: kernel `launches`, `compiles`, `bytes_uploaded`,
#'   `bytes_downloaded`, and `host_fallbacks`, the calls that took the host route.
#'
#'   `gpu_memory()` returns a list in bytes: `used` by arrays, `cached` for reuse, the `peak` of
#'   `used`, `spilled` to the host, and the device's `total`. `gpu_trim()` returns it invisibly.
#' @examples
#' gpu_stats(reset = TRUE)
#' sum(gpuVector(1:1e6) * 2)
#' gpu_stats()
#' gpu_memory()
#' gpu_trim()
#' @export
gpu_stats <- function(reset = FALSE) cpp_stats(check_flag(reset, "reset"))

#' @rdname gpu_stats
#' @export
gpu_memory <- function() cpp_memory()

#' @rdname gpu_stats
#' @export
gpu_trim <- function() {
  gc()
  cpp_trim()
  invisible(gpu_memory())
}
