#include "linalg/tridiagonal.h"

#include "codegen/pacing.h"
#include "codegen/program.h"
#include "linalg/tiled.h"

namespace gpufuse::linalg {
namespace {

// These are fixed in inst/kernels/linalg/tridiagonal.cl.
constexpr int kPanel = 32;
constexpr Index kTile = 64;
constexpr Index kRowsPerGroup = 32;

Index tiles_of(Index order) { return divide_up(order, kTile) * (divide_up(order, kTile) + 1) / 2; }

}  // namespace

Reduction reduce_to_tridiagonal(const NodePtr& x, Index n) {
  const Matrix a = copy_of(view(x, {n * n - 1, {{n * n, -1}}}), n, n);
  const Matrix found = zero_matrix(a.type, n, 3);
  const Matrix column = new_matrix(a.type, n, 1);
  const Matrix panel = zero_matrix(a.type, n, Index{3} * kPanel);
  const BufferPtr dots = allocate_zeros(a.type, 1 + 2 * kPanel);
  const BufferPtr parts = allocate(a.type, n * divide_up(n, kTile));
  const BufferPtr forms = allocate(a.type, tiles_of(n));
  copy(a.corner(0, n - 1), column);
  copy(a.corner(n - 1, n - 1), found.block(0, 0, 1, 1));

  Program& kernels = program(number_source(a.type) + include("linalg/tridiagonal.cl"));
  for (int m = static_cast<int>(n) - 1, held = 0; m > 0; --m) {
    // Reading an element takes as long as several operations.
    const Grid grid = with_work(grid_of(1 + 2 * held + tiles_of(m)), 8.0 * m * m);
    launch(kernels, "multiply", grid, a.buffer, n, m, held, column.buffer, panel.buffer, dots,
           parts, forms);
    launch(kernels, "advance", grid_of(divide_up(m, kRowsPerGroup)), a.buffer, n, m, held,
           column.buffer, panel.buffer, dots, parts, forms, found.buffer);
    if (++held < kPanel || m == 1) continue;
    // The library would overwrite the reflectors in the other triangle.
    const Index both = Index{2} * kPanel;
    subtract_tiled_product(a.block(0, 0, m - 1, m - 1), panel.block(0, 0, m - 1, both),
                           panel.block(0, kPanel, m - 1, both).t(), true);
    held = 0;
  }

  const std::vector<double> values = found.values();
  const auto part = [&](Index col, Index count) {
    return std::vector<double>(values.begin() + col * n, values.begin() + col * n + count);
  };
  Reduction result{{part(0, n), part(1, n - 1)}, {a.block(1, 0, n - 1, n - 1), {}, {}}};
  for (const double tau : part(2, n - 1)) result.q.add(tau);
  return result;
}

}  // namespace gpufuse::linalg
