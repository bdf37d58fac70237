# The masks on the search path. They stand in an entry of their own, because they change no result:
# library() and the conflicted package then report only the package's real conflicts.

masks_entry <- "gpufuse:masks"

# `generics` holds other packages' generics that stand behind a mask.
attached <- new.env()

# Takes the masks out of the package's entry, except for those that library() was told about.
move_masks <- function(package) {
  attaches <- function(i) identical(sys.function(i), attachNamespace)
  frame <- sys.frame(Position(attaches, seq_len(sys.nframe()), right = TRUE))
  given <- function(name) if (!eval(call("missing", as.name(name)), frame)) frame[[name]]
  moved <- setdiff(masked_names, c(given("exclude"), given("include.only")))
  rm(list = moved, envir = as.environment(package))
  attached$names <- if (is.null(given("include.only"))) moved
  if (is.element(masks_entry, search())) detach(masks_entry, character.only = TRUE)
  attach_masks(base::match(package, search()) + 1)
}

attach_masks <- function(position) {
  # R CMD check objects to a call of attach() by name.
  get("attach")(NULL, position, masks_entry)
  behind <- setdiff(search()[-seq_len(position)], paste0("package:", masked_homes))
  hidden <- unlist(lapply(behind, function(name) names(as.environment(name))))
  attached$generics <- list()
  lapply(attached$names, function(name, entry = as.environment(masks_entry)) {
    theirs <- if (is.element(name, hidden)) get0(name, parent.env(entry), mode = "function")
    if (is.null(theirs) || identical(theirs, original_of(registry[[name]]))) {
      delayedAssign(name, get(name, environment(attach_masks)), assign.env = entry)
    } else if (extends_original(theirs, registry[[name]])) {
      attached$generics[[name]] <- theirs
      record <- registry[[name]]
      entry[[name]] <- mask_of(record, theirs, mask_test(record, record$on, NULL))
    }
  })
}

# Another package's generic, such as Matrix's rowSums(), adds classes to the original, and gets a
# mask. Any other function of that name means something else, and gets none.
extends_original <- function(f, record) {
  is_generic(f) && all(is.element(c(record$on, all.vars(record$when)), names(formals(f))))
}

# Matrix's generics would send device arrays to the host without a word.
put_masks_in_front <- function(...) {
  if (is.element(masks_entry, search())) {
    detach(masks_entry, character.only = TRUE)
    attach_masks(base::match("package:Matrix", search()))
  }
}

# Detaching an entry in front of the package would shift the position that detach() then removes.
remove_masks <- function(package) {
  attached$names <- attached$generics <- NULL
  position <- base::match(masks_entry, search(), 0)
  if (position > base::match(package, search())) {
    detach(masks_entry, character.only = TRUE)
  } else if (position > 0) {
    rm(list = ls(position, all.names = TRUE), pos = position)
  }
}
