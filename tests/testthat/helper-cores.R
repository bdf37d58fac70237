# The value or the error of `expr` from a fixed seed, its warnings, and the next random number.
outcome_of <- function(expr, frame) {
  set.seed(19)
  seen <- observe(tryCatch(eval(expr, frame), error = function(error) {
    list(error = conditionMessage(error), call = deparse(conditionCall(error))[1])
  }))
  c(seen, draw = stats::runif(1))
}

# Expects with_gpu(expr) to end as `expr` does, and to launch the kernel named `kernel` on the way.
expect_core <- function(expr, kernel = NULL, tolerance = 0, scaled = FALSE,
                        frame = parent.frame()) {
  skip_without_device()
  expr <- substitute(expr)
  label <- paste0("`", deparse(expr, width.cutoff = 80, nlines = 1), "`")
  want <- outcome_of(expr, frame)
  launched <- kernels_of({
    got <- outcome_of(call("with_gpu", expr), frame)
    if (holds_numbers(got$value)) gpu_eval(lift(bare(got$value)))
  })
  expect_same(got$value, want$value, tolerance, scaled, label = label)
  expect_identical(got[c("warnings", "draw")], want[c("warnings", "draw")], label = label)
  if (!is.null(kernel)) expect_true(any(grepl(kernel, launched)), label = paste(label, kernel))
}
