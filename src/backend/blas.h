// Dense linear algebra from each backend's libraries. Calls run on the device's main queue, and
// all sizes are positive.
#pragma once

#include "backend/backend.h"

namespace gpufuse {

enum class Precision { float32, float64 };

// A column-major matrix in device memory. `offset` and `stride` count elements.
struct MatrixRef {
  Memory memory;
  Index offset;
  Index stride;
  bool transposed = false;
};

// c = a b, for a c without gaps, or c = c - a b.
enum class Update { assign, subtract };

// The part of a square matrix that is read. The diagonal of a unit one counts as ones.
enum class Triangle { upper, lower, unit_upper, unit_lower };

inline bool is_upper(Triangle t) { return t == Triangle::upper || t == Triangle::unit_upper; }
inline bool is_unit(Triangle t) { return t == Triangle::unit_upper || t == Triangle::unit_lower; }

class Blas : public Resource {
 public:
  // c is m x n and not transposed; the shared extent is k.
  virtual void gemm(Precision precision, Index m, Index n, Index k, const MatrixRef& a,
                    const MatrixRef& b, const MatrixRef& c, Update update) = 0;

  // These two return false, and do nothing, where the library has no routine worth calling.

  // The lower triangle of c = a b, which is symmetric. Just one of a and b is transposed.
  virtual bool syrk(Precision /*precision*/, Index /*n*/, Index /*k*/, const MatrixRef& /*a*/,
                    const MatrixRef& /*b*/, const MatrixRef& /*c*/) {
    return false;
  }
  // Solves t x = b in place of b, which is n x cols.
  virtual bool trsm(Precision /*precision*/, Triangle /*triangle*/, Index /*n*/, Index /*cols*/,
                    const MatrixRef& /*t*/, const MatrixRef& /*b*/) {
    return false;
  }
};

// LAPACK's routines of the same names, in place of `a`, which is not transposed. They wait for the
// device.
class Solver : public Resource {
 public:
  struct Job {
    Precision precision;
    Index rows;
    Index cols;
    MatrixRef a;
    // Gives that many bytes, which last until the routine returns.
    std::function<Memory(std::size_t)> scratch;
  };

  // Of the lower triangle. Returns 0, or the order of the first minor that is not positive.
  virtual Index potrf(const Job& job) = 0;
  virtual void geqrf(const Job& job, Memory tau) = 0;
  // Of a square matrix, by polar decomposition. `u` and `v` are needed even without `vectors`.
  // Returns a bound on the error that a nearly singular matrix adds to the values, or infinity.
  virtual double gesvdp(const Job& job, bool vectors, Memory values, Memory u, Memory v) = 0;
};

}  // namespace gpufuse
