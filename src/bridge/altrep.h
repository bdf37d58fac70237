// R vectors whose values are a node's.
#pragma once

#include "bridge/edge.h"
#include "graph/node.h"
#include "memory/transfer.h"

namespace gpufuse {

void register_altrep_classes(DllInfo* dll);

// A vector with no attributes.
SEXP make_altrep(NodePtr node);

// The vector made by make_altrep() that holds x's values, which R may have wrapped; else null.
SEXP find_altrep(SEXP x);

// Empty once R has asked to write to the vector: from then on its host copy is the truth.
NodePtr& node_slot(SEXP altrep);
// R_NilValue until something has read the values.
SEXP host_copy(SEXP altrep);
SEXP ensure_host_copy(SEXP altrep);

// A new R vector to hold values of `type`, a new one with the node's values, and a view of one.
SEXP allocate_vector(Type type, Index length);
SEXP download_vector(const NodePtr& node);
HostArray host_array(SEXP vector);

}  // namespace gpufuse
