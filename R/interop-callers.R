# Whose code is reading a device array on the host. src/bridge/callers.cpp calls these.

# "ours", the "user"'s, R's general "base", or a "package"'s that knows nothing of gpufuse.
owner_of <- function(frame) {
  home <- topenv(frame, NULL)
  if (identical(home, environment(owner_of))) {
    "ours"
  } else if (!isNamespace(home) || knows_gpufuse(home)) {
    "user"
  } else if (any(environmentName(home) == c("base", "utils", "methods"))) {
    "base"
  } else {
    "package"
  }
}

knows_gpufuse <- function(namespace) {
  any(c(environmentName(namespace), names(getNamespaceImports(namespace))) == "gpufuse")
}

# The numbers of the frames from `innermost` out to the user's code, named by their owners. With
# `in_method`, it starts at the caller of our S3 method. NULL if our own code is among the callers.
foreign_frames <- function(innermost, in_method) {
  parents <- sys.parents()
  frames <- integer()
  frame <- innermost
  while (frame > 0) {
    owner <- owner_of(sys.frame(frame))
    if (in_method != (owner == "ours")) {
      return(NULL)
    }
    if (owner == "user") break
    if (in_method) {
      in_method <- is.null(sys.frame(frame)$.Generic)
    } else {
      frames <- c(frames, `names<-`(frame, owner))
    }
    frame <- if (parents[frame] < frame) parents[frame] else 0
  }
  if (!in_method) frames
}

# The environment of the call by which the user's code entered another package, or NULL.
package_frame <- function(frames) {
  frames <- frames[names(frames) == "package"]
  if (length(frames) > 0) sys.frame(frames[length(frames)])
}

# Counts a large download as the host route, unless the user asked for the values. Returns the
# package_frame() that wants them.
note_download <- function(asked, elements) {
  frames <- foreign_frames(sys.nframe() - 1, asked)
  if (is.null(frames) || (asked && length(frames) == 0)) {
    return(NULL)
  }
  calls <- as.list(sys.calls())[frames]
  if (!asks_for_values(vapply(calls, called_name, ""), asked)) {
    call <- if (length(calls) > 0) tidy_call(calls[[length(calls)]], NULL)
    count_fallback("code that has no device form reads a device array", call)
    suggest_scope(elements, frames, call)
  }
  package_frame(frames)
}

called_name <- function(call) {
  f <- call[[1]]
  if (is.call(f) && length(f) == 3) f <- f[[3]]
  if (is.symbol(f)) as.character(f) else ""
}

# `names` are those of the calling functions, the innermost first.
asks_for_values <- function(names, asked) {
  shows <- "^(print|format|(cat|str|dput|dump)$)|save|write|serialize|^lazyLoadDBinsert"
  converts <- "^(as[._]|(data[.]frame|paste0?|sprintf|toString)$)"
  # As in lapply(arrays, as.vector), where the conversion has lost its name.
  passed <- asked && is.element(names[1], c("", "FUN", "f", ".f", "lapply", "vapply"))
  passed || any(grepl(shows, names), grepl(converts, names[length(names)]))
}

# The package_frame() from within which our running method was called.
calling_package_frame <- function(innermost = sys.nframe() - 1) {
  package_frame(foreign_frames(innermost, TRUE))
}

# Whether our running method was called from within the package's call whose environment is
# `frame`. NA once that call has returned.
is_called_from <- function(frame) {
  if (identical(calling_package_frame(sys.nframe() - 1), frame %else% FALSE)) {
    return(TRUE)
  }
  if (is.na(frame_number(frame))) NA else FALSE
}

is_frame_of_rank <- function(frame) {
  number <- frame_number(frame)
  !is.na(number) && identical(body(sys.function(number)), body(base::rank))
}

frame_number <- function(frame) {
  Position(function(other) identical(other, frame), sys.frames())
}
