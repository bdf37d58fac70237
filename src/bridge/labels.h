// Long vectors of names that are written out only if something asks for them all. A model names
// every row of its vectors, and making ten million names would take longer than the fit.
#pragma once

#include <optional>

#include "bridge/edge.h"
#include "graph/node.h"

namespace gpufuse {

void register_labels_class(DllInfo* dll);

// c(first, rep("", blanks)).
SEXP padded_labels(SEXP first, R_xlen_t blanks);
// c(first, later).
SEXP joined_labels(SEXP first, SEXP later);
// c() of a pairlist, if that holds some strings and then such blanks alone. Otherwise null.
SEXP join_padding(SEXP values);

// labels[subscript], for a list of one subscript and fewer than 2^31 labels. The positions wait on
// the device.
SEXP chosen_labels(SEXP labels, SEXP subscripts);

// What such labels were chosen from, and where, counting from 1. Nothing for any other vector.
struct LabelParts {
  SEXP strings;
  NodePtr codes;
};
std::optional<LabelParts> parts_of_labels(SEXP x);

// R keeps one copy of each string in an encoding, so equal addresses mean equal strings.
NodePtr string_addresses(SEXP x);

}  // namespace gpufuse
