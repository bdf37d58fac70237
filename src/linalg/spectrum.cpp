#include "linalg/spectrum.h"

#include <algorithm>
#include <cmath>

#include "linalg/norm.h"

namespace gpufuse::linalg {
namespace {

Solver& solver() {
  Solver* found = context().device().solver();
  if (found == nullptr) throw Declined("OpenCL has no library for eigenvalues and singular values");
  return *found;
}

// x times the power of two that brings its largest element near 1, where no square overflows.
struct Scaled {
  NodePtr node;
  double undo = 1;

  explicit Scaled(const NodePtr& x) : node(convert(x, working_type(x->type))) {
    const double largest = largest_magnitude(node);
    const int most = node->type == Type::float32 ? 126 : 1022;
    if (largest > 0) undo = std::ldexp(1.0, std::clamp(std::ilogb(largest), -most, most));
    node = map("*", {node, constant(1 / undo, node->type)});
  }
  std::vector<double> restored(const Matrix& values) const {
    std::vector<double> result = to_host(values).values;
    for (double& value : result) value *= undo;
    return result;
  }
};

}  // namespace

Spectrum symmetric_eigen(const NodePtr& x, Index n, bool vectors) {
  Solver& library = solver();
  const Scaled scaled(x);
  const Matrix a = copy_of(scaled.node, n, n);
  const Matrix values = new_matrix(a.type, n, 1);
  if (!library.syevd(job_for(a), vectors, values.buffer->memory())) {
    throw Declined("the eigenvalues did not converge on the device");
  }
  Spectrum result{scaled.restored(values), nullptr, nullptr};
  std::reverse(result.values.begin(), result.values.end());
  if (vectors) result.left = view(a.node(), {(n - 1) * n, {{n, 1}, {n, -n}}});
  return result;
}

Spectrum singular_values(const NodePtr& x, Index n, bool vectors) {
  Solver& library = solver();
  const Scaled scaled(x);
  const Type type = scaled.node->type;
  const Matrix values = new_matrix(type, n, 1);
  const Matrix u = new_matrix(type, n, n);
  Matrix v = new_matrix(type, n, n);
  const auto attempt = [&](auto routine) {
    const Matrix a = copy_of(scaled.node, n, n);
    return (library.*routine)(job_for(a), vectors, values.buffer->memory(), u.buffer->memory(),
                              v.buffer->memory());
  };
  // The polar method is several times faster, but perturbs a nearly singular matrix.
  const double error = attempt(&Solver::gesvdp);
  const double largest = largest_magnitude(values.node());
  if (!(error <= 16 * epsilon(type) * largest) || !std::isfinite(largest) || largest == 0) {
    if (!attempt(&Solver::gesvd))
      throw Declined("the singular values did not converge on the device");
    v = v.t();
  }
  return {scaled.restored(values), vectors ? u.node() : nullptr, vectors ? v.node() : nullptr};
}

}  // namespace gpufuse::linalg
