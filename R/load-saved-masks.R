# An evaluator or a search result that version 0.2.0 saved may hold one of that version's masks.
# Their bodies look these names up in the namespace, and so reach today's masks.

masked_function <- function(name) get(name, topenv())

masks <- sapply(masked_names, simplify = FALSE, function(name) {
  list(device = function(...) masked_function(name)(...))
})

# Either side dispatches to the method that bind_masks() registers.
device_side <- host_side <- structure(list(), class = "saved_mask")
any_gpu <- any_resident <- is_device_qr <- function(...) FALSE
