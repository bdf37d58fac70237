#' gpuR's names for devices
#'
#' These serve scripts written for gpuR; see [gpuR]. New code is simpler with [gpu_devices()] and
#' [gpu_use()]. A *context* is a row of `gpu_devices()`, and context 0 is the host. CUDA counts as
#' one *platform*, so an NVIDIA card may be listed twice: there, and under its OpenCL driver.
#'
#' @param id,context_idx A row of `listContexts()`.
#' @param platform_idx A platform, counted from 1. `NULL` is all of them.
#' @param device_idx,gpu_idx A device of the context's platform, counted from 1. `NULL` is the
#'   context's own device; if that is of the other kind, `gpuInfo()` describes the first GPU and
#'   `cpuInfo()` the first CPU.
#' @returns
#' * `detectGPUs()`, `detectCPUs()` and `detectPlatforms()`: a count.
#' * `listContexts()`: a data frame of `context`, `platform`, `platform_index`, `device`,
#'   `device_index` and `device_type`. Both indices count from 0.
#' * `currentContext()`: the context in use.
#' * `currentDevice()`: a list of `device`, `device_index` (from 1) and `device_type`.
#' * `currentPlatform()`: a list of `platform` and `platform_index` (from 1).
#' * `deviceType()`: `"gpu"`, `"cpu"`, `"accelerator"`, or `"none"` for the host.
#' * `deviceHasDouble()`: `TRUE` or `FALSE`.
#' * `gpuInfo()` and `cpuInfo()`: a list of `deviceName`, `deviceVendor`, `numberOfCores`,
#'   `maxWorkGroupSize`, `maxWorkItemDim`, `maxWorkItemSizes`, `deviceMemory`, `clockFreq`,
#'   `localMem`, `maxAllocatableMem`, `available`, `deviceExtensions` and `double_support`.
#' * `platformInfo()`: a list of `platformName`, `platformVendor`, `platformVersion` and
#'   `platformExtensions`.
#' * `setContext()` and `synchronize()`: `NULL`, invisibly.
#' @examples
#' listContexts()
#' setContext(currentContext())
#' currentDevice()
#' currentPlatform()
#' deviceType()
#' if (detectCPUs() > 0) cpuInfo()$numberOfCores
#' if (detectGPUs() > 0) gpuInfo()$deviceMemory
#' if (detectPlatforms() > 0) platformInfo()$platformName
#' type <- if (deviceHasDouble()) "double" else "float"
#' synchronize()
#' @name gpuR-devices
NULL

#' @rdname gpuR-devices
#' @export
listContexts <- function() {
  devices <- devices_by_platform()
  data.frame(
    context = devices$id, platform = devices$platform,
    platform_index = devices$platform_number - 1L, device = devices$name,
    device_index = devices$number - 1L, device_type = devices$type
  )
}

#' @rdname gpuR-devices
#' @export
currentContext <- function() cpp_device_id()

#' @rdname gpuR-devices
#' @export
setContext <- function(id = 1L) use_context(id, "id")

#' @rdname gpuR-devices
#' @export
synchronize <- function(id = NULL) {
  # Any other device finished its work when it was left.
  if (!is.null(id)) check_context(id, "id")
  invisible(gpu_sync())
}

#' @rdname gpuR-devices
#' @export
currentDevice <- function() {
  device <- context_device(NULL, currentContext())
  list(device = device$name, device_index = device$number, device_type = device$type)
}

#' @rdname gpuR-devices
#' @export
currentPlatform <- function() {
  device <- context_device(NULL, currentContext())
  list(platform = device$platform, platform_index = device$platform_number)
}

#' @rdname gpuR-devices
#' @export
detectPlatforms <- function() nrow(discovered("platforms"))

#' @rdname gpuR-devices
#' @export
detectGPUs <- function(platform_idx = NULL) count_devices("gpu", platform_idx)

#' @rdname gpuR-devices
#' @export
detectCPUs <- function(platform_idx = NULL) count_devices("cpu", platform_idx)

#' @rdname gpuR-devices
#' @export
deviceType <- function(device_idx = NULL, context_idx = currentContext()) {
  context_device(device_idx, context_idx)$type
}

#' @rdname gpuR-devices
#' @export
deviceHasDouble <- function(gpu_idx = NULL, context_idx = currentContext()) {
  context_device(gpu_idx, context_idx, "gpu_idx")$double
}

#' @rdname gpuR-devices
#' @export
gpuInfo <- function(device_idx = NULL, context_idx = currentContext()) {
  device_info("gpu", device_idx, context_idx)
}

#' @rdname gpuR-devices
#' @export
cpuInfo <- function(device_idx = NULL, context_idx = currentContext()) {
  device_info("cpu", device_idx, context_idx)
}

#' @rdname gpuR-devices
#' @export
platformInfo <- function(platform_idx = 1L) {
  platforms <- discovered("platforms")
  platform <- platforms[check_position(platform_idx, "platform_idx", nrow(platforms), "platform"), ]
  list(
    platformName = platform$name, platformVendor = platform$vendor,
    platformVersion = platform$version, platformExtensions = split_words(platform$extensions)
  )
}

split_words <- function(text) strsplit(trimws(text), " +")[[1]]

# gpu_devices(), with each device's `platform`, that one's `platform_number`, its own `number` there
# and its `extensions`.
devices_by_platform <- function() cbind(gpu_devices(), discovered("devices"))

check_position <- function(x, name, count, what, first = 1) {
  x <- fetch(x)
  if (!is.numeric(x) || length(x) != 1 || is.na(x) || x != trunc(x)) {
    abort("argument", "`", name, "` must be a whole number, not ", describe_value(x), ".")
  }
  if (x < first || x > count) {
    abort(
      "device", "there is no ", what, " ", x, ": ", count, ngettext(count, " was", " were"),
      " found.\nSee `listContexts()` and `gpu_sitrep()`."
    )
  }
  as.integer(x)
}

check_context <- function(id, name) {
  check_position(id, name, length(cpp_devices()) - 1, "context", first = 0)
}

use_context <- function(id, name) {
  id <- check_context(id, name)
  cpp_use(if (id == 0) "none" else as.character(id))
  invisible()
}

count_devices <- function(type, platform) {
  devices <- devices_by_platform()
  if (!is.null(platform)) {
    platform <- check_position(platform, "platform_idx", detectPlatforms(), "platform")
    devices <- devices[devices$platform_number == platform, ]
  }
  sum(devices$type == type)
}

context_device <- function(number, context, name = "device_idx") {
  context <- check_context(context, "context_idx")
  if (context == 0) {
    return(list(
      name = "none", type = "none", double = TRUE, number = NA_integer_, platform = "none",
      platform_number = NA_integer_
    ))
  }
  devices <- devices_by_platform()
  if (is.null(number)) {
    return(devices[context, ])
  }
  siblings <- devices[devices$platform_number == devices$platform_number[context], ]
  siblings[check_position(number, name, nrow(siblings), "device"), ]
}

device_info <- function(type, number, context) {
  device <- context_device(number, context)
  if (device$type != type) {
    devices <- devices_by_platform()
    if (!type %in% devices$type) {
      abort("device", "no ", toupper(type), " device was found.\nSee `gpu_sitrep()`.")
    }
    if (!is.null(number) && context > 0) {
      abort("device", "device ", number, " is ", device$name, ", not a ", toupper(type), ".")
    }
    device <- devices[match(type, devices$type), ]
  }
  list(
    deviceName = device$name, deviceVendor = device$vendor, numberOfCores = device$compute_units,
    maxWorkGroupSize = device$max_group_size, maxWorkItemDim = 3L,
    maxWorkItemSizes = c(device$max_group_x, device$max_group_y, device$max_group_z),
    deviceMemory = device$memory, clockFreq = device$clock_mhz, localMem = device$local_memory,
    maxAllocatableMem = device$max_allocation, available = "yes",
    deviceExtensions = split_words(device$extensions), double_support = device$double
  )
}
