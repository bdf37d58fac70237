# The table of masks, for functions that base R does not dispatch. Other files add their rows while
# the package is built, so this one sorts first.
masks <- new.env()

# UseMethod() looks among the caller's functions first, so these must be unlikely suffixes.
device_side <- structure(list(), class = "on_gpufuse")
host_side <- structure(list(), class = "unmasked")

# Adds a row and returns the mask, which has the arguments of `name` in package `home`.
#
# `device` is called when an argument named in `on` (which may hold "...") is a device array, or
# when the expression `when` is true. Only those arguments are forced. Otherwise the call goes to
# the function that R would have found without this package.
#
# The mask hands over with UseMethod(), so either side sees the caller's own arguments and frame.
# `by_name` passes every argument by name instead. Densities need that, because fitting functions
# such as MASS::fitdistr() reorder their formals. Arguments in `if_given`, which the original tests
# with missing(), are then passed only when the caller gave them.
#
# `records_call` is for a function that keeps its call in the attribute `call` of its result, where
# UseMethod() would leave a method's name.
#
# From R version `generic_from` on, base R dispatches `name` itself and `device` becomes a method.
mask <- function(name, on, device, home = "base", when = any_on_device(on), by_name = FALSE,
                 if_given = character(), generic_from = NULL, records_call = FALSE) {
  original <- getExportedValue(home, name)
  generic <- !is.null(generic_from) && getRversion() >= generic_from
  parameters <- as.list(formals(args(original)))
  if (by_name) {
    body <- bquote({
      f <- if (.(when)) masks[[.(name)]]$device else masked_function(.(name))
      .(forwarding_call(names(parameters), if_given))
    })
    # So that errors and warnings name the function.
    body <- do.call(substitute, list(body, list(f = as.name(name))))
  } else {
    # The function behind the mask may take more arguments than base R's.
    # A replacement function must end with `value`.
    if (is.null(parameters[["..."]]) && !endsWith(name, "<-")) {
      parameters <- c(parameters, formals(function(...) NULL))
    }
    body <- bquote(UseMethod(.(name), if (.(when)) device_side else host_side))
    if (records_call) {
      body <- bquote({
        on.exit(.Call(`_gpufuse_cpp_rename_call`, returnValue(), sys.call()))
        .(body)
      })
    }
  }
  # R keeps a generic's methods in the namespace that encloses it, so the mask of an S3 generic must
  # stand inside the original's. See bind_mask_env().
  dispatches <- !is.primitive(original) && any(all.names(base::body(original)) == "UseMethod")
  enclosure <- if (dispatches) new.env(parent = asNamespace(home)) else environment(mask)
  masking <- if (generic) original else as.function(c(parameters, body), enclosure)
  masks[[name]] <- list(
    mask = masking, device = device, home = home, generic = generic, generic_from = generic_from
  )
  masking
}

utils::globalVariables("_gpufuse_cpp_rename_call")

forwarding_call <- function(arguments, if_given) {
  if (length(if_given) == 0) {
    return(as.call(c(quote(f), sapply(arguments, as.name, simplify = FALSE))))
  }
  without <- forwarding_call(setdiff(arguments, if_given[1]), if_given[-1])
  call(
    "if", call("missing", as.name(if_given[1])), without, forwarding_call(arguments, if_given[-1])
  )
}

any_on_device <- function(arguments) {
  tests <- lapply(arguments, function(name) {
    x <- as.name(name)
    if (name == "...") {
      quote(any_gpu(...))
    } else {
      bquote((!missing(.(x)) && is.object(.(x)) && is_gpu(.(x))))
    }
  })
  Reduce(function(a, b) call("||", a, b), tests)
}

any_gpu <- function(...) {
  for (x in list(...)) {
    if (is.object(x) && is_gpu(x)) {
      return(TRUE)
    }
  }
  FALSE
}

mask_exports <- function() {
  vapply(sort(names(masks), method = "radix"), function(name) {
    since <- masks[[name]]$generic_from
    condition <- if (!is.null(since)) sprintf('if (getRversion() < "%s") ', since)
    paste0(condition, sprintf('export("%s")', name))
  }, "")
}

mask_aliases <- function() {
  sprintf("\\alias{%s}", gsub("%", "\\%", sort(names(masks), method = "radix"), fixed = TRUE))
}
