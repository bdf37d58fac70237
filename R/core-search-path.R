# Where the masks stand on the search path, and what stands behind them.

# `package` is the attached package's environment. `front` is the one that holds masks which Matrix
# would otherwise hide.
attached <- new.env()
front_name <- "gpufuse:masks"

utils::globalVariables("_gpufuse_cpp_function_behind")

masked_function <- function(name) {
  found <- .Call(`_gpufuse_cpp_function_behind`, name, attached$front, attached$package)
  if (is.null(found)) getExportedValue(masks[[name]]$home, name) else found
}

register_masks <- function(namespace) {
  lapply(names(masks), function(name) {
    row <- masks[[name]]
    if (row$generic) {
      return(registerS3method(name, "gpuArray", row$device, baseenv()))
    }
    enclosure <- environment(row$mask)
    if (!isNamespace(enclosure)) bind_mask_env(enclosure, row, namespace)
    methods <- topenv(enclosure)[[".__S3MethodsTable__."]]
    assign(paste0(name, ".on_gpufuse"), row$device, methods)
    makeActiveBinding(paste0(name, ".unmasked"), function() masked_function(name), methods)
  })
}

# Gives the mask of an S3 generic what its body needs, and the original's table of methods, which
# registerS3method() seeks in the enclosure itself. An active binding keeps that table out of a
# serialised mask.
bind_mask_env <- function(enclosure, row, namespace) {
  needed <- intersect(all.names(body(row$mask)), names(namespace))
  list2env(mget(needed, namespace), enclosure)
  table <- ".__S3MethodsTable__."
  lookup <- bquote(asNamespace(.(row$home))[[.(table)]])
  makeActiveBinding(table, as.function(list(lookup), baseenv()), enclosure)
}

# Matrix's generics would send device arrays to the host without a word.
put_masks_in_front <- function(...) {
  if (is.null(attached$package)) {
    return()
  }
  if (front_name %in% search()) detach(front_name, character.only = TRUE)
  hidden <- intersect(intersect(names(masks), names(attached$package)), ls("package:Matrix"))
  # R CMD check objects to a call of attach() by name; this one is emptied on detaching.
  attached$front <- get("attach")(
    mget(hidden, attached$package), name = front_name, warn.conflicts = FALSE
  )
}

# Detaching it from inside another detach() would shift the position which that one removes.
empty_front <- function(...) {
  if (!is.null(attached$front)) rm(list = names(attached$front), envir = attached$front)
}
