// R's numbers as the C types of a kernel's parameters, and back.
#pragma once

#include "graph/node.h"
#include "user_kernels/signature.h"

namespace gpufuse::kernels {

// "`n` (`int n`)", for messages.
std::string describe(const Parameter& parameter);

// These throw where a value would change, other than by rounding to a float.
void add_scalar(Arguments& arguments, const Parameter& parameter, double value);
// With `writable`, no other array shares the buffer. It is `node`'s own if the caller held the only
// reference to that.
BufferPtr to_elements(NodePtr node, const Parameter& parameter, bool writable);
NodePtr from_elements(const BufferPtr& buffer, Index length, const Parameter& parameter);

}  // namespace gpufuse::kernels
