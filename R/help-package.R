#' gpufuse: run ordinary R code on any GPU
#'
#' Wrap data in [gpuVector()] or [gpuMatrix()] and keep the rest of the code. Element-wise work is
#' lazy: it is fused into one kernel when a value is needed. [gpufuse-functions] lists what runs on
#' the device; everything else reads the values through a download.
#'
#' @section Settings:
#' | Setting | Default | Meaning |
#' |---|---|---|
#' | `GPUFUSE_DEVICE` | the best device | An environment variable: what [gpu_use()] takes |
#' | `gpufuse.fallback` | `"allow"` | `"warn"` or `"error"` when work takes the host route |
#' | `gpufuse.min_length` | by cost | Work on fewer elements runs in base R; 0 turns that off |
#' | `gpufuse.memory_limit` | nearly all; half on a CPU | The most device memory, in bytes |
#' | `gpufuse.max_steps` | 1e8 | Turns of loops after which a compiled function is stopped |
#' | `gpufuse.threads` | the cores, up to 16 | Host threads for transfers |
#'
#' Unless `gpufuse.min_length` is set, work is placed by its cost. On under 10,000 elements it runs
#' in base R, unless one call is slow there. On a million or more it runs on the device. In between,
#' it starts in base R, and moves once the time spent on arrays of that size would have paid for
#' opening the device and compiling: about 0.6 s. It moves at once if an operand is on the device,
#' or if `gpufuse.fallback` is not `"allow"`. A CPU device starts at 200,000 elements and 1.6 s, and
#' leaves dense linear algebra to R's own libraries. A script is placed in the same way on every
#' run, but results may change in their last bits when its work moves.
#'
#' The *host route* fetches the operands, calls base R and wraps the result again. It serves
#' machines with no device, doubles on a device without double precision, and operands such as
#' dates or strings. [gpu_stats()] counts it.
#'
#' Compiled kernels are kept under `tools::R_user_dir("gpufuse", "cache")`, up to 256 MiB. The
#' folder may be deleted at any time.
#'
#' @section Conditions:
#' Errors inherit from `gpufuse_error`, and from a class for their cause: `gpufuse_error_argument`,
#' `_type`, `_shape`, `_size`, `_subscript`, `_value`, `_singular`, `_memory`, `_device`,
#' `_compile`, `_fallback`, `_loop`, `_fitness`, `_interrupt`, or `_base` for an error that base R
#' raised on the host route. A warning that depends on lazy values, such as "NaNs produced", is
#' raised when the values are computed.
#'
#' @examples
#' x <- gpuVector(rnorm(1e6))
#' sum(dnorm(x, log = TRUE))
#' @useDynLib gpufuse, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom methods setOldClass
#' @keywords internal
"_PACKAGE"
