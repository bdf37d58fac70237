scoped_for <- function(call, values, frame) FALSE
