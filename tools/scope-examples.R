# Runs the examples of R's help pages outside and inside with_gpu(), with every size sent to the
# device, and prints the first statement of each page whose outcomes differ.
#
#   Rscript tools/scope-examples.R [PACKAGE[:REGEX]...]     by default, R's own and the recommended
#
#   GPUFUSE_EXAMPLES   a file that keeps the examples, for a machine whose R has no help pages
#   GPUFUSE_SECONDS    the time after which no new page is started
#
# Rounding, signs of eigenvectors, clocks and addresses explain some differences, so the list is
# for a person to read. A page is left once its random numbers have come from the device's stream.

usual <- c(
  "base", "stats", "splines", "MASS", "boot", "class", "cluster", "KernSmooth", "mgcv", "nlme",
  "nnet", "rpart", "spatial", "survival"
)
# These end or change the process, or show its state.
left_out <- paste0(
  "^(quit|q|gc|gctorture|Memory|reg.finalizer|sink|trace|traceback|browser|debug|detach|attach|",
  "library|ns-|Sys|proc.time|system|setTimeLimit|options|locales|connections|showConnections|",
  "taskCallback|tracemem|userhooks|Random|zpackages|files|temp|list.files|srcfile|date|Cstack)"
)

read_examples <- function(package) {
  pages <- Filter(function(page) {
    any(vapply(page, attr, "", "Rd_tag") == "\\examples")
  }, tools::Rd_db(package))
  lapply(pages[!grepl(left_out, basename(names(pages)))], function(page) {
    text <- utils::capture.output(tools::Rd2ex(page, commentDonttest = TRUE))
    list(package = package, code = parse(text = text, keep.source = FALSE))
  })
}

# What a statement has done: its value, its conditions with their calls, and the seed after it.
outcome <- function(statement, frame) {
  conditions <- list()
  note <- function(condition) {
    call <- conditionCall(condition)
    is_outermost <- is.call(call) && any(all.names(call)[1:3] %in% c("eval", "with_gpu"))
    words <- c(conditionMessage(condition), if (!is_outermost) deparse(call %else% NA, nlines = 1))
    conditions <<- union(conditions, list(trimws(words[words != "NA"])))
  }
  value <- tryCatch(
    withCallingHandlers(
      withVisible(eval(statement, frame)),
      warning = function(warning) {
        note(warning)
        tryInvokeRestart("muffleWarning")
      },
      message = function(message) tryInvokeRestart("muffleMessage")
    ),
    error = function(error) list(note(error))[0]
  )
  list(value = value, conditions = conditions, seed = globalenv()$.Random.seed)
}

`%else%` <- function(value, otherwise) if (is.null(value)) otherwise else value

run_page <- function(page, wrap) {
  library(page$package, character.only = TRUE)
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  kept <- options()
  grDevices::pdf(NULL)
  sink(nullfile())
  on.exit({
    sink()
    grDevices::graphics.off()
    options(kept)
  })
  set.seed(1)
  lapply(page$code, function(statement) outcome(wrap(statement), globalenv()))
}

check_page <- function(page) {
  # The first run loads packages and data, with effects that the later ones do not have.
  started <- proc.time()[[3]]
  first <- run_page(page, identity)
  if (proc.time()[[3]] - started > 5) {
    return("slow")
  }
  want <- run_page(page, identity)
  got <- run_page(page, function(statement) bquote(gpufuse::with_gpu(.(statement))))
  compare <- function(a, b) {
    if (identical(a, b)) {
      return(TRUE)
    }
    tryCatch(all.equal(a, b, 1e-6, check.environment = FALSE), error = conditionMessage)
  }
  for (k in seq_along(want)) {
    if (!identical(want[[k]]$seed, got[[k]]$seed)) {
      return("draws")
    }
    same <- compare(want[[k]], got[[k]])
    if (!isTRUE(same) && isTRUE(compare(first[[k]], want[[k]]))) {
      shown <- c(same[1], unlist(setdiff(got[[k]]$conditions, want[[k]]$conditions)))
      return(paste0(deparse(page$code[[k]], 70, nlines = 1), "\n    ", toString(shown, 400)))
    }
  }
  "same"
}

check_pages <- function(pages, deadline) {
  options(gpufuse.min_length = 0, try.outFile = nullfile(), pager = function(...) NULL)
  setwd(tempdir())
  vapply(names(pages), function(name) {
    if (Sys.time() > deadline) {
      return("not run")
    }
    verdict <- tryCatch(suppressMessages(check_page(pages[[name]])), error = conditionMessage)
    if (nchar(verdict) > 7) cat(name, ": ", verdict, "\n", sep = "", file = stderr())
    if (nchar(verdict) > 7) "differ" else verdict
  }, "")
}

main <- function(wanted) {
  file <- Sys.getenv("GPUFUSE_EXAMPLES", tempfile())
  packages <- sub(":.*", "", wanted)
  if (!file.exists(file)) {
    saveRDS(unlist(sapply(packages, read_examples, simplify = FALSE), FALSE), file)
  }
  pages <- readRDS(file)
  patterns <- paste0("^", packages, "[.].*", ifelse(packages == wanted, "", sub(".*:", "", wanted)))
  pages <- pages[grepl(paste(patterns, collapse = "|"), names(pages))]
  deadline <- Sys.time() + as.numeric(Sys.getenv("GPUFUSE_SECONDS", 1e6))
  cores <- as.integer(Sys.getenv("TESTTHAT_CPUS", parallel::detectCores()))
  # A process takes a batch, since examples attach packages and one may crash.
  count <- max(cores, ceiling(length(pages) / 40))
  batches <- split(pages, rep_len(seq_len(count), length(pages)))
  verdicts <- parallel::mclapply(batches, check_pages, deadline,
    mc.cores = max(cores, 2), mc.preschedule = FALSE
  )
  print(table(unlist(lapply(verdicts, `%else%`, "crashed batch"))))
}

# The examples empty the global environment.
local({
  own <- list2env(as.list(globalenv()), parent = globalenv())
  for (name in ls(own)) if (is.function(own[[name]])) environment(own[[name]]) <- own
  given <- commandArgs(trailingOnly = TRUE)
  own$main(if (length(given) > 0) given else usual)
})
