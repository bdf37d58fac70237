# Device forms of the C routines in which R's models end. lm(), glm() and their methods stay R's own
# code, so their checks, iterations and results are those of the running version of R.

routines <- new.env()

# `form` takes the routine's arguments as plain values. After stay(), decline() or any other error,
# the routine itself runs, and so raises its own conditions.
define_routine <- function(name, form) assign(name, form, routines)

routine_of <- function(name) asNamespace("stats")[[paste0("C_", name)]]

# For with_gpu(), which has met .Call() with these values: the call to attempt, or NULL.
routine_form <- function(values) {
  name <- values[[1]]$name
  form <- if (is.character(name)) routines[[name]]
  if (!is.null(form) && identical(values[[1]]$address, routine_of(name)$address)) {
    bquote(.(do.call)(.(form), .(unname(values[-1])), quote = TRUE))
  }
}

# route() for a form. On a CPU device, R's own libraries fit a model faster.
route_routine <- function(operands, device, weight, work = 0, dense = TRUE) {
  route(operands, device, stay(), work, weight = weight, dense = dense)
}

# The numbers that x stores, whatever its class, as a device vector.
lift_values <- function(x, type = "double") {
  cpp_convert(if (is_foreign(x)) `attributes<-`(x, NULL) else x, type)
}

with_attributes_of <- function(values, x) cpp_with_attributes(values, attributes(x))

# ifelse() without attributes, and with `no` where the test is NA.
either <- function(test, yes, no) map_operation("ifelse", test & !is.na(test), yes, no)
