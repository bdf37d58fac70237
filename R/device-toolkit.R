# Where CUDA may be installed. `configure` sources this file alone to look for the headers, and
# .onLoad() uses it to look for the libraries.

path_variables <- function(...) {
  paths <- as.character(unlist(strsplit(Sys.getenv(c(...)), .Platform$path.sep, fixed = TRUE)))
  paths <- path.expand(paths)
  if (.Platform$OS.type == "windows") paths <- chartr("\\", "/", paths)
  # A relative path would load code from wherever the user happens to work.
  sub("(.)/+$", "\\1", paths[grepl("^(/|[A-Za-z]:/)", paths)])
}

# The folders above those on the PATH that hold `program`.
prefixes_of <- function(program) {
  folders <- path_variables("PATH")
  if (.Platform$OS.type == "windows") program <- paste0(program, ".exe")
  sub("/(bin|Scripts)$", "", folders[file.exists(file.path(folders, program))])
}

# The active environment, and the one that R itself may come from.
conda_prefixes <- function() {
  c(path_variables("CONDA_PREFIX"), Filter(
    function(prefix) dir.exists(file.path(prefix, "conda-meta")), dirname(dirname(R.home()))
  ))
}

site_packages <- function() {
  prefixes <- unique(c(
    sub("(/bin|/Scripts)?/[^/]*$", "", path_variables("RETICULATE_PYTHON")),
    path_variables("VIRTUAL_ENV"), conda_prefixes(), prefixes_of("python3"), prefixes_of("python"),
    path.expand(c("~/.local", "~/.virtualenvs/*", "~/.pyenv/versions/*")), "/usr/local"
  ))
  layouts <- c("lib/python3*/*-packages", "Lib/site-packages")
  c(path_variables("PYTHONPATH"), Sys.glob(c(
    t(base::outer(prefixes, layouts, file.path)),
    file.path(path_variables("APPDATA"), "Python/Python3*/site-packages")
  )))
}

# NVIDIA's pip packages share one folder from CUDA 13 on. Those of CUDA 12 have one each.
pip_toolkits <- function(nvidia) {
  parts <- c(
    "cuda_runtime", "cuda_nvrtc", "cuda_nvcc", "cublas", "cusolver", "cusparse", "cufft",
    "cuda_cccl", "nvjitlink"
  )
  c(as.list(rev(Sys.glob(file.path(nvidia, "cu[1-9][0-9]")))), list(file.path(nvidia, parts)))
}

# A toolkit is a vector of folders, each with its own `include` and `lib`.
toolkits_in <- function(prefixes) {
  unlist(recursive = FALSE, lapply(sub("/cuda_runtime$", "", prefixes), function(prefix) {
    c(
      as.list(c(prefix, Sys.glob(file.path(prefix, c("targets/*-linux", "Library"))))),
      if (basename(prefix) == "nvidia") pip_toolkits(prefix)
    )
  }))
}

named_toolkits <- function() toolkits_in(path_variables("CUDA_HOME", "CUDA_PATH"))

other_toolkits <- function() {
  usual <- c("/usr/local/cuda", "/opt/cuda", rev(Sys.glob("/usr/local/cuda-1[2-9]*")))
  pip <- Filter(dir.exists, file.path(site_packages(), "nvidia"))
  toolkits_in(c(prefixes_of("nvcc"), usual, conda_prefixes(), "/usr", pip))
}

# Those of the toolkits that have headers, best first.
toolkits_with_headers <- function() {
  toolkits <- Filter(
    function(parts) file.exists(file.path(parts[1], "include/cuda.h")),
    c(named_toolkits(), other_toolkits())
  )
  toolkits <- toolkits[!duplicated(lapply(toolkits, function(parts) normalizePath(parts[1])))]
  lapply(toolkits, function(parts) parts[dir.exists(file.path(parts, "include"))])
}

# The folders to try, in order. "" stands for the system's own search. `built_with` is the folder
# that held cuda.h when the package was installed.
cuda_library_folders <- function(built_with) {
  layouts <- if (.Platform$OS.type == "windows") c("bin/x64", "bin/x86_64", "bin") else "lib"
  folders <- function(toolkits) {
    paths <- t(base::outer(as.character(unlist(toolkits)), c("lib64", layouts), file.path))
    paths[dir.exists(paths)]
  }
  unique(c(folders(named_toolkits()), "", folders(c(toolkits_in(built_with), other_toolkits()))))
}
