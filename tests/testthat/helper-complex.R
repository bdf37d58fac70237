random_complex <- function(n, seed = 1) {
  withr::with_seed(seed, complex(real = rnorm(n), imaginary = rnorm(n)))
}

# expect_like_base() for a complex result, or a list of them. The error of each element is relative
# to its modulus, or with `scaled` to the largest one. NA and NaN count as one value.
expect_complex_like_base <- function(expr, ..., tolerance = 0, scaled = FALSE, type = NULL) {
  skip_without_device()
  expr <- substitute(expr)
  frame <- parent.frame()
  arrays <- lapply(list(...), to_device, type)
  want <- observe(eval(expr, to_host(arrays), frame))
  before <- gpu_stats()
  got <- observe({
    value <- eval(expr, arrays, frame)
    expect_lte(gpu_stats()$bytes_downloaded - before$bytes_downloaded, 1024)
    to_host(value)
  })
  expect_gt(gpu_stats()$launches, before$launches)
  expect_same_warnings(got, want)
  as_list <- function(x) if (is.list(x)) x else list(x)
  Map(expect_same_complex, as_list(got$value), as_list(want$value), tolerance, scaled)
  invisible(value)
}

expect_same_complex <- function(got, want, tolerance, scaled) {
  expect_identical(list(typeof(got), length(got)), list(typeof(want), length(want)))
  expect_identical(sorted_attributes(got), sorted_attributes(want))
  size <- ifelse(is.finite(want), Mod(want), 0)
  if (scaled) size <- max(size)
  near <- function(a, b) (a == b | abs(a - b) <= tolerance * size | is.na(a) & is.na(b)) %in% TRUE
  same <- near(Re(got), Re(want)) & near(Im(got), Im(want))
  # Versions of R differ on the imaginary part of NA.
  same <- same | (is.na(Re(want)) & !is.nan(Re(want)) & is.na(got))
  wrong <- utils::head(which(!same), 5)
  expect(all(same), toString(paste0("[", wrong, "] is ", got[wrong], ", not ", want[wrong])))
}
