# Gives every export a classed error for a missing argument, while the package is built.

# An argument is required if it has no default and `f` does not ask whether it is missing.
with_required_checked <- function(f) {
  used <- all.names(body(f))
  tested <- used[base::which(used == "missing") + 1]
  required <- setdiff(names(formals(f))[!nzchar(as.character(formals(f)))], c("...", tested))
  if (length(required) == 0) {
    return(f)
  }
  tests <- lapply(required, function(name) call("missing", as.name(name)))
  body(f) <- call("{", bquote(if (.(any_of(tests))) check_given(.(required))), body(f))
  f
}

# roxygen2 reads the sources outside any namespace.
if (isNamespace(environment())) {
  local({
    path <- getNamespaceInfo(topenv(), "path")
    exports <- parseNamespaceFile(basename(path), dirname(path))$exports
    for (name in setdiff(exports, masked_names)) {
      assign(name, with_required_checked(get(name, topenv())), topenv())
    }
  })
}
