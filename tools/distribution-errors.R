# Prints the table of worst errors in docs/performance.md, for the device in use.
#
#   tools/distribution-reference.py 1000 > reference.csv
#   R_LIBS=.build/library Rscript tools/distribution-errors.R reference.csv [FAMILY...]

tests <- new.env(parent = asNamespace("gpufuse"))
sys.source("tests/testthat/helper-distributions.R", tests)

arguments <- commandArgs(trailingOnly = TRUE)
reference <- utils::read.csv(arguments[1])
families <- if (length(arguments) > 1) arguments[-1] else names(tests$family_parameters)
cat("| Family | Density | Distribution function | Quantile |\n|---|---:|---:|---:|\n")
for (family in families) {
  errors <- tests$reference_errors(reference[reference$family == family, ], large = 10)
  cells <- ifelse(errors == 0, "exact", sprintf("%.0e", errors))
  cat("|", paste(c(family, cells), collapse = " | "), "|\n")
}
