# The genomes of a search: their kind, bounds and names, and which of their genes are whole numbers.

# A gene is a 32-bit integer, and the crossovers use its upper 16 bits as a lookup table.
longest_permutation <- 32767

check_genome_type <- function(type) {
  matched <- if (is.character(type) && length(type) == 1) pmatch(type, names(genomes), 0) else 0
  if (matched > 0) names(genomes)[matched] else check_choice(type, names(genomes), "type")
}

search_space <- function(type, lower, upper, nBits = NULL) {
  space <- list(type = type, genome = genomes[[type]]$file)
  if (type == "binary") {
    if (is.null(nBits)) abort("argument", "a binary genome needs `nBits`.")
    return(c(space, genes = check_at_least(nBits, 1, "nBits"), bounds = 0))
  }
  labels <- names(lower) %else% names(upper)
  lower <- check_bound(lower, "lower")
  upper <- check_bound(upper, "upper")
  if (length(lower) != length(upper)) {
    abort("shape", "`lower` has ", length(lower), " values and `upper` has ", length(upper), ".")
  }
  if (any(lower > upper)) {
    i <- base::which(lower > upper)[1]
    abort("argument", "`lower` exceeds `upper` at gene ", i, ": ", lower[i], " > ", upper[i], ".")
  }
  if (!all(is.finite(upper - lower))) abort("argument", "`upper - lower` must be finite.")
  space <- c(space, list(lower = lower, upper = upper))
  if (type == "real-valued") {
    return(c(space, list(genes = length(lower), bounds = c(rbind(lower, upper)), labels = labels)))
  }
  # Scripts for GA often repeat the bounds for each gene.
  lower <- unique(lower)
  upper <- unique(upper)
  space[c("lower", "upper")] <- list(lower, upper)
  if (length(c(lower, upper)) != 2 || lower != round(lower) || upper != round(upper)) {
    abort("argument", "for a permutation, `lower` and `upper` must be one whole number each.")
  }
  if (upper - lower >= longest_permutation) {
    abort(
      "size", "a permutation may have ", longest_permutation, " values, not ", upper - lower + 1,
      "."
    )
  }
  c(space, genes = upper - lower + 1, bounds = lower)
}

check_bound <- function(bound, name) {
  if (is.data.frame(bound)) bound <- unlist(decoded_within(bound))
  if (!is.numeric(bound) || length(bound) == 0) {
    abort("argument", "`", name, "` must be numbers, not ", describe_value(bound), ".")
  }
  bound <- as.double(bound)
  if (!all(is.finite(bound))) {
    i <- base::which(!is.finite(bound))[1]
    abort("argument", "`", name, "` must be finite, and is ", bound[i], " at gene ", i, ".")
  }
  bound
}

set_labels <- function(settings, labels) {
  labels <- as.character(labels %else% settings$labels %else% paste0("x", seq_len(settings$genes)))
  if (length(labels) != settings$genes) {
    abort("shape", "`names` has ", length(labels), " values for ", settings$genes, " genes.")
  }
  settings$names <- labels
}

# Sets `is_whole`, and widens the kernels' bounds so that rounding favours no whole number.
set_whole_genes <- function(settings, chosen) {
  settings$is_whole <- is_whole <- logical(settings$genes)
  if (length(chosen) == 0) {
    return()
  }
  if (settings$genome != "real") abort("argument", "`integer` needs a real-valued genome.")
  chosen <- fetch(chosen)
  genes <- seq_len(settings$genes)
  if (is.logical(chosen) && length(chosen) %in% c(1, settings$genes)) chosen <- genes[chosen]
  if (is.character(chosen)) chosen <- base::match(chosen, settings$names)
  if (!is.numeric(chosen) || !all(is.element(chosen, genes))) {
    abort(
      "argument", "`integer` must hold positions from 1 to ", settings$genes,
      ", names of genes, or TRUE or FALSE for each gene."
    )
  }
  is_whole[chosen] <- TRUE
  whole <- rbind(ceiling(settings$lower), floor(settings$upper))
  empty <- base::which(is_whole & whole[1, ] > whole[2, ])[1]
  if (!is.na(empty)) {
    abort(
      "argument", "gene ", empty, " has no whole number from ", settings$lower[empty], " to ",
      settings$upper[empty], "."
    )
  }
  # Far from zero the margin could itself round to a half.
  whole <- whole + c(-0.499, 0.499) * (abs(whole) < 2^40)
  settings$bounds <- base::ifelse(rep(is_whole, each = 2), c(whole), settings$bounds)
  settings$is_whole <- is_whole
}

genome_kinds <- c(
  binary = "zeros and ones", real = "within the bounds", permutation = "a permutation"
)

# Whether each row is a genome of the search.
are_genomes <- function(genomes, space, bounded = TRUE) {
  genes <- t(genomes)
  if (space$genome == "permutation") genes[] <- genes[base::order(col(genes), genes)]
  valid <- switch(space$genome,
    binary = genes == 0 | genes == 1,
    real = !bounded | (genes >= space$lower & genes <= space$upper),
    permutation = genes == space$lower:space$upper
  )
  base::colSums(!(valid & is.finite(genes))) == 0
}

# Genomes as the kernels hold them: one after another, with a permutation's values from 0.
for_storage <- function(genomes, space) {
  if (is.null(genomes)) {
    return(numeric())
  }
  as.double(t(genomes)) - if (space$genome == "permutation") space$lower else 0
}

check_suggestions <- function(suggestions, space, size) {
  if (is.null(suggestions)) {
    return(NULL)
  }
  genomes <- fetch(check_data(suggestions, "suggestions"))
  if (!is.matrix(genomes)) {
    genomes <- base::matrix(genomes, if (space$genes == 1) length(genomes) else 1)
  }
  if (ncol(genomes) != space$genes || nrow(genomes) > size) {
    abort(
      "shape", "`suggestions` must have ", space$genes, " columns and at most ", size,
      " rows, not ",
      format_shape(genomes), "."
    )
  }
  valid <- are_genomes(genomes, space)
  if (!all(valid)) {
    abort(
      "argument", "row ", base::which(!valid)[1], " of `suggestions` is not ",
      genome_kinds[[space$genome]], "."
    )
  }
  if (any(space$is_whole)) {
    bounds <- base::matrix(space$bounds, 2)
    genomes[] <- t(base::pmin(base::pmax(t(genomes), bounds[1, ]), bounds[2, ]))
  }
  if (nrow(genomes) > 0) with_whole_genes(genomes + 0, space)
}
