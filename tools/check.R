# Fails if the log of R CMD check holds an error, a warning or a note, or the package is too large.
#
#   Rscript tools/check.R gpufuse.Rcheck/00check.log

# R 4.2 notes any package above 5 MB, which the compiled code alone passes. The limit here is ours.
most_megabytes <- 15

log <- commandArgs(trailingOnly = TRUE)
if (!any(startsWith(readLines(log), "Status:"))) stop("The check did not finish.", call. = FALSE)
findings <- tools::check_packages_in_dir_details(logs = log)

accepted <- findings$Status %in% c("OK", "INFO", "SKIPPED", "NONE", "Note_to_CRAN_maintainers")
accepted[findings$Check == "installed package size"] <- TRUE

installed <- list.files(file.path(dirname(log), "gpufuse"), recursive = TRUE, full.names = TRUE)
megabytes <- sum(file.size(installed)) / 1e6
cat(sprintf("The installed package takes %.1f MB, of %d allowed.\n", megabytes, most_megabytes))

# On a busy machine any example can take five seconds, so only its CPU time counts.
for (i in which(findings$Check == "examples" & findings$Status == "NOTE")) {
  if (!startsWith(findings$Output[i], "Examples with CPU (user + system) or elapsed time")) next
  times <- read.table(file.path(dirname(log), "gpufuse-Ex.timings"), header = TRUE)
  accepted[i] <- all(times$user + times$system <= 5)
}

print(findings[!accepted, ])
quit(status = any(!accepted) || megabytes > most_megabytes)
