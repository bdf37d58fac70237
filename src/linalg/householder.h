// QR factorisation by Householder reflectors, without pivoting.
#pragma once

#include "linalg/matrix.h"

namespace gpufuse::linalg {

// Reflector j is I - v v' / divisors[j], where v has j zeros, then heads[j], then what lies below
// the diagonal in column j of `tails`. A head of 0 stands for no reflection.
struct Reflectors {
  Matrix tails;
  std::vector<double> heads;
  std::vector<double> divisors;

  // The next one, from LAPACK's tau.
  void add(double tau) {
    heads.push_back(tau != 0 ? 1 : 0);
    divisors.push_back(tau != 0 ? 1 / tau : 1);
  }
};

// c = Q c or c = t(Q) c, where Q is the product of the reflectors. If c is upper triangular, Q c
// takes less work.
enum class Reflect { q, q_of_triangle, q_transposed };
void reflect(const Reflectors& q, Reflect how, const Matrix& c);

// reflect() and factor_householder() hold about this many copies of their matrices at a time.
constexpr std::size_t kReflectionCopies = 4;
// Whether the device has room for those, of matrices with so many elements in all.
bool has_room_to_reflect(Index elements);

// Q c or t(Q) c by products alone, so that the tails and c, which have `rows` rows, may be larger
// than the device. `q.tails` is not used.
NodePtr reflect_in_chunks(const NodePtr& tails, const Reflectors& q, bool transposed,
                          const NodePtr& c, Index rows);

// LAPACK's geqrf. Returns tau.
std::vector<double> factor_householder(const Matrix& a);

}  // namespace gpufuse::linalg
