# Fails if the log of R CMD check holds an error, a warning or a note.
#
#   Rscript tools/check.R gpufuse.Rcheck/00check.log

# R 4.2 notes any package above 5 MB, and later versions only mention it. The compiled code alone
# is 4 MB.
most_megabytes <- 10

log <- commandArgs(trailingOnly = TRUE)
if (!any(startsWith(readLines(log), "Status:"))) stop("The check did not finish.", call. = FALSE)
findings <- tools::check_packages_in_dir_details(logs = log)

sized <- findings$Check == "installed package size"
megabytes <- as.numeric(sub(".*installed size is +([0-9.]+)Mb.*", "\\1", findings$Output[sized]))
accepted <- findings$Status %in% c("OK", "INFO", "SKIPPED", "NONE", "Note_to_CRAN_maintainers")
accepted[sized] <- megabytes <= most_megabytes

# On a busy machine any example can take five seconds, so only its CPU time counts.
for (i in which(findings$Check == "examples" & findings$Status == "NOTE")) {
  if (!startsWith(findings$Output[i], "Examples with CPU (user + system) or elapsed time")) next
  times <- read.table(file.path(dirname(log), "gpufuse-Ex.timings"), header = TRUE)
  accepted[i] <- all(times$user + times$system <= 5)
}

print(findings[!accepted, ])
quit(status = any(!accepted))
