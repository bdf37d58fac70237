# Prints the table of worst errors in docs/distributions.md, for the device in use.
#
#   tools/distribution-reference.py 1000 > reference.csv
#   R_LIBS=.build/library Rscript tools/distribution-errors.R reference.csv

tests <- new.env(parent = asNamespace("gpufuse"))
sys.source("tests/testthat/helper-distributions.R", tests)

reference <- utils::read.csv(commandArgs(trailingOnly = TRUE)[1])
cat("| Family | Density | Distribution function | Quantile |\n|---|---:|---:|---:|\n")
for (family in names(tests$family_parameters)) {
  errors <- tests$reference_errors(reference[reference$family == family, ], large = 10)
  cells <- ifelse(errors == 0, "exact", sprintf("%.0e", errors))
  cat("|", paste(c(family, cells), collapse = " | "), "|\n")
}
