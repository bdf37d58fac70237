// Divide and conquer, from blocks of one upwards. The host sorts and deflates, and the device does
// all the work that grows faster than the order.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "codegen/pacing.h"
#include "codegen/program.h"
#include "linalg/product.h"
#include "linalg/tridiagonal.h"
#include "memory/transfer.h"

namespace gpufuse::linalg {
namespace {

// Larger blocks are few enough to be multiplied one by one.
constexpr Index kLargestJoined = 256;
constexpr Index kLanes = 16;
// Finding a root takes 64 steps of bisection, each with a division for every pole.
constexpr double kWorkPerPole = 1024;

// The arguments of inst/kernels/linalg/secular.cl that describe a level.
class Level {
 public:
  // `found` holds the eigenvalues of the blocks of half the size, and then their edges.
  Level(const std::vector<double>& found, const std::vector<double>& beside, Index size,
        double tolerance)
      : n_(static_cast<Index>(found.size()) / 2),
        size_(size),
        tolerance_(tolerance),
        values_(found.begin(), found.begin() + n_),
        z_(found.begin() + n_, found.end()),
        numbers_(4 * n_),
        integers_(5 * n_) {
    for (Index first = 0; first < n_; first += size) {
      const Index middle = first + size / 2;
      const double coupling = middle < n_ ? beside[middle - 1] : 0;
      std::vector<int> rows(std::min(size, n_ - first));
      std::iota(rows.begin(), rows.end(), first);
      const double root = std::sqrt(std::abs(coupling));
      for (const int row : rows) z_[row] *= row >= middle && coupling < 0 ? -root : root;
      std::sort(rows.begin(), rows.end(), [&](int a, int b) { return values_[a] < values_[b]; });
      deflate(first, rows, std::sqrt(2.0) * root);
    }
  }

  bool rotates() const { return rotates_; }
  BufferPtr numbers(Type type) const { return to_device(numbers_, type)->buffer; }
  BufferPtr integers() const { return to_device(integers_, Type::integer)->buffer; }

 private:
  // A value is an eigenvalue already if its z is negligible, or can be rotated into that of a value
  // nearby. `length` is that of z.
  void deflate(Index first, const std::vector<int>& rows, double length) {
    Index poles = first;
    Index deflated = first + static_cast<Index>(rows.size());
    Index rotations = first;
    const auto place = [&](Index at, int row) {
      numbers_[at] = values_[row];
      numbers_[n_ + at] = z_[row];
      integers_[at] = row;
    };
    for (const int row : rows) {
      if (std::abs(z_[row]) * length <= tolerance_) {
        place(--deflated, row);
        continue;
      }
      if (poles > first && merge(integers_[poles - 1], row, rotations)) {
        place(--deflated, integers_[--poles]);
        ++rotations;
      }
      place(poles++, row);
    }
    integers_[3 * n_ + first / size_] = static_cast<int>(poles - first);
    integers_[4 * n_ + first / size_] = static_cast<int>(rotations - first);
  }

  // Moves all of row a's z to row b, if that leaves next to nothing off the diagonal.
  bool merge(int a, int b, Index rotation) {
    const double gap = values_[b] - values_[a];
    const double squares = z_[a] * z_[a] + z_[b] * z_[b];
    if (std::abs(gap * z_[a] * z_[b]) > tolerance_ * squares) return false;
    const double length = std::sqrt(squares);
    const double sine = z_[a] / length;
    numbers_[2 * n_ + rotation] = z_[b] / length;
    numbers_[3 * n_ + rotation] = sine;
    integers_[n_ + rotation] = a;
    integers_[2 * n_ + rotation] = b;
    values_[a] += gap * sine * sine;
    values_[b] -= gap * sine * sine;
    z_[b] = length;
    rotates_ = true;
    return true;
  }

  Index n_;
  Index size_;
  double tolerance_;
  std::vector<double> values_;
  std::vector<double> z_;
  std::vector<double> numbers_;
  std::vector<int> integers_;
  bool rotates_ = false;
};

// The product q u, stored as u is. Its sign may be reversed, which eigenvectors allow.
Matrix join(Program& kernels, const Matrix& q, const Matrix& u, Index size) {
  const Index n = u.rows;
  Matrix out = zero_matrix(u.type, n, u.cols);
  if (size <= kLargestJoined) {
    launch(kernels, "join", grid_over(n * u.cols), static_cast<int>(n), static_cast<int>(size),
           q.buffer, u.buffer, out.buffer);
    return out;
  }
  for (Index first = 0; first < n; first += size / 2) {
    const Index rows = std::min(size / 2, n - first);
    const Index cols = std::min(size, n - first / size * size);
    subtract_product(out.block(first, 0, rows, cols), q.block(first, 0, rows, rows),
                     u.block(first, 0, rows, cols));
  }
  return out;
}

}  // namespace

Eigenpairs divide_and_conquer(Tridiagonal t, Type type) {
  const auto n = static_cast<Index>(t.diagonal.size());
  // Each element beside the diagonal is split off as a matrix of rank one (Cuppen 1981).
  std::vector<double> found = std::move(t.diagonal);
  double norm = 0;
  for (const double value : found) norm = std::max(norm, std::abs(value));
  for (Index i = 0; i + 1 < n; ++i) {
    norm = std::max(norm, std::abs(t.beside[i]));
    found[i] -= std::abs(t.beside[i]);
    found[i + 1] -= std::abs(t.beside[i]);
  }
  found.resize(2 * n, 1);

  Program& kernels = program(number_source(type) + include("linalg/secular.cl"));
  const Grid singly = grid_over(n);
  const Grid in_lanes = grid_over(n * kLanes);
  const BufferPtr roots = allocate(type, 4 * n);
  Matrix q = copy_of(constant(1, type, n), n, 1);
  for (Index size = 2; size < 2 * n; size *= 2) {
    const Level level(found, t.beside, size, 4 * epsilon(type) * norm);
    const BufferPtr numbers = level.numbers(type);
    const BufferPtr integers = level.integers();
    const auto run = [&](const char* name, const Grid& grid, const auto&... buffers) {
      launch(kernels, name, grid, static_cast<int>(n), static_cast<int>(size), buffers...);
    };
    const Matrix u = zero_matrix(type, n, std::min(size, n));
    const double work = kWorkPerPole * static_cast<double>(n * u.cols);
    run("find_roots", with_work(in_lanes, work), numbers, integers, roots);
    run("refit", in_lanes, numbers, integers, roots);
    run("find_vectors", in_lanes, numbers, integers, roots, u.buffer);
    if (level.rotates()) run("rotate_back", singly, numbers, integers, u.buffer);
    q = join(kernels, q, u, size);
    if (size < n) {
      launch(kernels, "find_edges", singly, static_cast<int>(n), static_cast<int>(2 * size),
             q.buffer, roots);
    }
    download(*roots, type, 0, {found.data(), Type::float64, 2 * n});
  }
  found.resize(n);
  return {found, q};
}

}  // namespace gpufuse::linalg
