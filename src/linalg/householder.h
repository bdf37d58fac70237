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

// LAPACK's geqrf. Returns tau.
std::vector<double> factor_householder(const Matrix& a);

}  // namespace gpufuse::linalg
