// Products whose factors or result go through the device in blocks.
#include <algorithm>

#include "graph/queries.h"
#include "linalg/product.h"
#include "schedule/chunks.h"
#include "schedule/evaluate.h"

namespace gpufuse {
namespace {

// A block of the result is held as the sum so far, the next term, and their sum.
constexpr Index kResultCopies = 3;

struct Extents {
  Index m;
  Index k;
  Index n;
};

// Shortens the longest extent until the blocks have at most `most` elements in all. So a tall
// factor is cut into bands of rows, and crosses the bus once.
Extents block_extents(const Extents& whole, Index most) {
  Extents block = whole;
  const auto elements = [&] {
    return static_cast<double>(block.k) * static_cast<double>(block.m + block.n) +
           kResultCopies * static_cast<double>(block.m) * static_cast<double>(block.n);
  };
  const auto shorten = [](Index& extent) { extent -= divide_up(extent, 8); };
  while (elements() > static_cast<double>(most)) {
    const Index longest = std::max({block.m, block.k, block.n});
    // A square result keeps square blocks, which on the diagonal may be symmetric.
    for (Index* extent : {&block.m, &block.k, &block.n}) {
      if (*extent == longest) shorten(*extent);
    }
  }
  return {even_share(whole.m, block.m), even_share(whole.k, block.k), even_share(whole.n, block.n)};
}

// A lazy factor's block may be stored beside what it is computed from.
std::size_t copy_size(const NodePtr& factor, Type type) {
  const Node& source = behind_views(*factor);
  return source.is_stored() && source.type == type && source.length > 1 ? 0 : size_of(type);
}

NodePtr product_in_blocks(const NodePtr& a, const NodePtr& b, const Extents& whole, Type type) {
  const auto [m, k, n] = whole;
  const BufferPtr out = allocate_result(type, m * n);
  const Index wanted = a->length + b->length + kResultCopies * m * n;
  const Extents block =
      block_extents(whole, std::min(chunk_length({a}, copy_size(a, type), wanted),
                                    chunk_length({b}, copy_size(b, type), wanted)));
  for (Index col = 0; col < n; col += block.n) {
    for (Index row = 0; row < m; row += block.m) {
      const Block target{row, col, std::min(block.m, m - row), std::min(block.n, n - col)};
      NodePtr sum;
      for (Index first = 0; first < k; first += block.k) {
        const Index terms = std::min(block.k, k - first);
        Window window;
        const NodePtr term = product_at_once(window.of(a, m, {row, first, target.rows, terms}),
                                             window.of(b, k, {first, col, terms, target.cols}),
                                             target.rows, terms, target.cols);
        sum = sum ? map("+", {sum, term}) : term;
        evaluate(sum);
      }
      write_block(sum, *out, m, target);
    }
  }
  return stored(out, type, m * n);
}

}  // namespace

NodePtr matrix_product(const NodePtr& a, const NodePtr& b, Index m, Index k, Index n) {
  const auto at_once = [&] { return product_at_once(a, b, m, k, n); };
  // These are lazy.
  if (m == 0 || n == 0 || k <= 1) return at_once();
  if (static_cast<double>(m) * static_cast<double>(n) > 0x1p52) {
    throw Error("size", "the result would be too long.");
  }
  const Type type = linalg::working_type(std::max(a->type, b->type));
  return whole_or_chunked({a, b}, m * n * size_of(type), at_once, [&] {
    return product_in_blocks(a, b, {m, k, n}, type);
  });
}

}  // namespace gpufuse
