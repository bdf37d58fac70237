#include "linalg/product.h"

#include <algorithm>

#include "backend/blas.h"
#include "graph/evaluate.h"

namespace gpufuse {
namespace {

// A stored matrix that BLAS can read as `node`, and the buffer that it lives in.
struct Operand {
  BufferPtr buffer;
  MatrixRef matrix;
};

Operand operand(const NodePtr& node, Type type, Index rows, Index cols) {
  const std::vector<Axis>& axes = node->view.axes;
  const bool transposed = node->kind == Kind::view && node->length == node->inputs[0]->length &&
                          axes.size() == 2 && axes[0].extent == rows && axes[0].stride == cols &&
                          axes[1].stride == 1;
  const BufferPtr buffer = evaluate(convert(transposed ? node->inputs[0] : node, type));
  return {buffer, {buffer->memory(), 0, transposed ? cols : rows, transposed}};
}

}  // namespace

NodePtr matrix_product(const NodePtr& a, const NodePtr& b, Index m, Index k, Index n) {
  const Type type = std::max(a->type, b->type) == Type::float32 ? Type::float32 : Type::float64;
  NodePtr zeros = constant(0, type, m * n);
  if (m == 0 || k == 0 || n == 0) return zeros;

  Blas& blas = context().device().blas();
  const BufferPtr out = allocate(type, m * n);
  const Operand left = operand(a, type, m, k);
  const Operand right = operand(b, type, k, n);
  blas.gemm(type == Type::float32 ? Precision::float32 : Precision::float64, m, n, k, left.matrix,
            right.matrix, {out->memory(), 0, m});
  ++stats().launches;
  return stored(out, type, m * n);
}

}  // namespace gpufuse
