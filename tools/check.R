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

print(findings[!accepted, ])
quit(status = any(!accepted))
