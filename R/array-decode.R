# Classes whose storage is not their value, such as bit64's integer64 and bit's vectors. Whatever
# takes numbers for the device passes them through decoded() first.

# fread() and readRDS() give vectors of these classes without loading their methods.
decoding_packages <- c(integer64 = "bit64", booltype = "bit")

# The numbers that x stands for, with its shape and names, if its class has a way of its own to give
# them. Anything else is returned as it is: a date, a factor or a time series is what it stores.
decoded <- function(x) {
  if (!is_foreign(x) || !(is.numeric(x) || is.logical(x))) {
    return(x)
  }
  for (package in decoding_packages[inherits(x, names(decoding_packages), which = TRUE) > 0]) {
    as_users_call(loadNamespace(package))
  }
  has_method <- function(class) !is.null(utils::getS3method("as.double", class, optional = TRUE))
  if (!isS4(x) && !any(vapply(.class2(x), has_method, NA))) {
    return(x)
  }
  shaped_as(if (inherits(x, "booltype")) as.logical(x) else as.double(x), x)
}

# Also in the elements of a list and the columns of a data frame.
decoded_within <- function(x) {
  if (typeof(x) != "list" || (is.object(x) && !is.data.frame(x))) {
    return(decoded(x))
  }
  if (!any(vapply(x, function(part) is_foreign(part) || is.list(part), NA))) {
    return(x)
  }
  # `[<-` would dispatch, and attributes() would turn automatic row names into given ones.
  parts <- unclass(x)
  parts[] <- lapply(parts, decoded_within)
  `oldClass<-`(parts, oldClass(x))
}

shaped_as <- function(values, x) {
  structure(values, dim = dim(x), dimnames = dimnames(x), names = if (!is.array(x)) names(x))
}
