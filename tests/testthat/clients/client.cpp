// [[Rcpp::depends(gpufuse)]]
#include <gpufuse.h>

using gpufuse::Array;
using gpufuse::Kernel;

namespace {

const char* const kAdd = R"(
  __global__ void add(double* total, const double* x, double factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    total[i] += factor * x[i];
  })";

int unwound = 0;

struct Witness {
  ~Witness() { ++unwound; }
};

}  // namespace

// [[Rcpp::export]]
gpufuse::Array add_repeatedly(gpufuse::Array x, int times) {
  Array total = Array::zeros(x.type(), x.dim());
  for (int i = 1; i <= times; ++i) Kernel(kAdd).launch(x.size(), {}, total, x, i);
  gpufuse::synchronize();
  return total;
}

// [[Rcpp::export]]
Rcpp::List add_in_steps(gpufuse::Array x) {
  const Kernel add(kAdd, "add");
  add.launch({}, {}, x, x, 1);
  const Array copy = x;
  add.launch({}, {}, x, copy, 1);
  const Rcpp::RObject seen = Rcpp::wrap(x);
  add.launch({}, {}, x, x, 1);
  return Rcpp::List::create(copy, seen, x);
}

// [[Rcpp::export]]
void misuse(int how) {
  const Witness witness;
  const Array fixed = Array::zeros("double", {2, 3});
  Array open = Array::zeros("double", 6);
  if (how == 1) Kernel("__kernel void k() { oops; }");
  if (how == 2) Kernel(kAdd).launch({}, {}, fixed, fixed, 1);
  if (how == 3) Kernel(kAdd).launch({}, {}, open, fixed);
  if (how == 4) Kernel(kAdd).launch({2, 3}, {2, 2}, open, fixed, 1);
  if (how == 5) Array::zeros("double", -1);
  if (how == 6) Array::zeros("text", 1);
}

// [[Rcpp::export]]
int times_unwound() { return unwound; }
