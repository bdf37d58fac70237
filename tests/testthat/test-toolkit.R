# A folder with the given empty files, in an environment that names no other place.
local_tree <- function(files, frame = parent.frame()) {
  skip_on_os("windows")
  root <- normalizePath(withr::local_tempdir("a folder", .local_envir = frame))
  for (file in file.path(root, files)) {
    dir.create(dirname(file), recursive = TRUE, showWarnings = FALSE)
    file.create(file)
  }
  withr::local_envvar(
    CUDA_HOME = NA, CUDA_PATH = NA, CONDA_PREFIX = NA, VIRTUAL_ENV = NA, PYTHONPATH = NA,
    RETICULATE_PYTHON = NA, .local_envir = frame
  )
  root
}

below <- function(root, paths) substring(paths[startsWith(paths, root)], nchar(root) + 2)

header_folders <- function(root) {
  Filter(length, lapply(toolkits_with_headers(), below, root = root))
}

site <- "lib/python3.12/site-packages/nvidia/"
pip_12 <- paste0(site, c(
  "cuda_runtime/include/cuda.h", "cuda_nvrtc/include/nvrtc.h", "cuda_nvrtc/lib/libnvrtc.so.12",
  "cublas/lib/libcublas.so.12"
))
pip_13 <- paste0(site, "cu13/", c("include/cuda.h", "lib/libnvrtc.so.13"))

test_that("a toolkit is found by CUDA_HOME, ahead of the system's search, or by its nvcc", {
  root <- local_tree(c("include/cuda.h", "lib64/libnvrtc.so.12", "bin/nvcc"))
  expect_length(header_folders(root), 0)
  withr::with_envvar(c(CUDA_HOME = paste0(root, "/")), {
    expect_identical(toolkits_with_headers()[[1]], root)
    expect_identical(cuda_library_folders("/absent")[1:2], c(file.path(root, "lib64"), ""))
  })
  withr::local_path(file.path(root, "bin"))
  expect_identical(cuda_library_folders("/absent")[1:2], c("", file.path(root, "lib64")))
})

test_that("a conda environment is found", {
  target <- "targets/x86_64-linux"
  root <- local_tree(c(file.path(target, c("include/cuda.h", "lib/libnvrtc.so.12")), "lib/libz.so"))
  withr::local_envvar(CONDA_PREFIX = root)
  expect_identical(header_folders(root), list(target))
  expect_identical(below(root, cuda_library_folders("/absent")), c("lib", file.path(target, "lib")))
})

test_that("pip's packages for CUDA 12 and 13 are found, and their headers kept apart", {
  root <- local_tree(c(pip_12, pip_13, "bin/python3"))
  places <- list(
    c(VIRTUAL_ENV = root), c(CONDA_PREFIX = root), c(PYTHONPATH = file.path(root, dirname(site))),
    c(RETICULATE_PYTHON = file.path(root, "bin/python3")), c(PATH = file.path(root, "bin")),
    c(CUDA_HOME = file.path(root, site))
  )
  for (place in places) {
    withr::with_envvar(place, {
      expect_identical(
        header_folders(root),
        list(paste0(site, "cu13"), paste0(site, c("cuda_runtime", "cuda_nvrtc")))
      )
      expect_identical(
        setdiff(below(root, cuda_library_folders("/absent")), "lib"),
        paste0(site, c("cu13", "cuda_nvrtc", "cublas"), "/lib")
      )
    })
  }
})

test_that("the libraries beside the headers are found with no variable set", {
  root <- local_tree(pip_12)
  folders <- cuda_library_folders(paste0(root, "/", site, "cuda_runtime"))
  expect_identical(below(root, folders), paste0(site, c("cuda_nvrtc", "cublas"), "/lib"))
})

test_that("a relative path is not searched", {
  root <- local_tree("cuda/lib64/libnvrtc.so.13")
  withr::local_dir(root)
  withr::local_envvar(CUDA_HOME = "cuda")
  expect_identical(cuda_library_folders("/absent")[1], "")
})

test_that("a library is opened where it is found, and a damaged one is passed over", {
  libraries <- list2DF(cpp_libraries())
  nvrtc <- libraries$path[libraries$name == "NVRTC"]
  skip_if_not(isTRUE(nzchar(nvrtc)), "no NVRTC")
  root <- local_tree(file.path(c("damaged/lib64", "nvidia/cu13/lib"), basename(nvrtc)))
  link <- file.path(root, "nvidia/cu13/lib", basename(nvrtc))
  unlink(link)
  file.symlink(nvrtc, link)
  homes <- c(CUDA_HOME = file.path(root, "damaged"), CUDA_PATH = file.path(root, "nvidia"))
  found <- in_new_process(env = homes, function() asNamespace("gpufuse")$cpp_libraries())
  expect_identical(found$path[found$name == "NVRTC"], link)
})
