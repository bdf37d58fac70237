# Runs lintr on the files named on the command line. Called by tools/lint.

# lintr looks names up in the package's namespace. The sources stand in for it, so that nothing
# is compiled and no installed version is consulted.
register_sources <- function() {
  sources <- suppressMessages(roxygen2::load_source("."))
  # Marks it as a namespace, so that utils::globalVariables() is honoured.
  sources$.__NAMESPACE__. <- list2env(list(spec = c(name = "gpufuse", version = "0")))
  .Internal(registerNamespace("gpufuse", sources))
}

top_level_names <- function(files) {
  statements <- unlist(lapply(files, function(file) as.list(parse(file))))
  assigns <- function(x) is.call(x) && identical(x[[1]], quote(`<-`)) && is.name(x[[2]])
  vapply(Filter(assigns, statements), function(x) as.character(x[[2]]), "")
}

# Tests and scripts also see testthat and whatever their shared files assign at the top level.
declare_script_names <- function() {
  library(testthat, warn.conflicts = FALSE)
  shared <- Sys.glob(c(
    "tests/testthat/helper*.R", "tests/testthat/setup*.R", "bench/*.R", "inst/benchmarks/*.R"
  ))
  declared <- attach(NULL, name = "scripts")
  for (name in top_level_names(shared)) declared[[name]] <- function(...) NULL
}

# Of two definitions in R/ with one name, the later file's silently wins.
defined_twice <- function() {
  names <- top_level_names(Sys.glob("R/*.R"))
  sprintf("R/: `%s` is defined more than once", unique(names[duplicated(names)]))
}

lint_file <- function(file) {
  describe <- function(lint) {
    position <- paste(file, lint$line_number, lint$column_number, sep = ":")
    sprintf("%s: %s [%s]", position, lint$message, lint$linter)
  }
  tryCatch(
    vapply(lintr::lint(file), describe, ""),
    error = function(error) paste0(file, ": ", conditionMessage(error))
  )
}

local({
  files <- commandArgs(trailingOnly = TRUE)
  in_package <- startsWith(files, "R/")
  loadNamespace("lintr")
  register_sources()
  problems <- parallel::mclapply(files[in_package], lint_file)
  if (!all(in_package)) declare_script_names()
  problems <- as.character(unlist(c(problems, parallel::mclapply(files[!in_package], lint_file))))
  problems <- c(problems, defined_twice())
  writeLines(problems)
  quit(status = length(problems) > 0)
})
