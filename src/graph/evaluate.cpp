#include "graph/evaluate.h"

#include <algorithm>

namespace gpufuse {
namespace {

// A tile 16 rows high reads whole cache lines whichever way its input runs.
constexpr int kTransposeLaneBits = 4;

void store(Fusion& fusion, bool scatters, const BufferPtr& out) {
  const StoreKernel kernel(fusion.expression(), scatters);
  Program& compiled = fusion.compile(kernel.source());
  Arguments arguments = fusion.arguments();
  const Grid grid = kernel.prepare(arguments, fusion.rows(), out->memory());
  if (fusion.expression().may_warn()) context().expect_warnings();
  launch(context().queue(), compiled.kernel("store"), grid, arguments);
}

}  // namespace

StoreKernel::StoreKernel(const Emitter& expression, bool scatters) : cols_(expression.cols()) {
  const int group = context().group_size();
  const int unroll = unroll_for(expression);
  const bool flat = cols_ == 1;
  lane_bits_ = bits_to_cover(flat ? group : std::min<Index>(expression.rows(), group));
  if (!flat && expression.transposes()) {
    lane_bits_ = std::min(lane_bits_, std::max(kTransposeLaneBits, bits_to_cover(group / cols_)));
  }
  tile_rows_ = Index{1} << lane_bits_;
  tile_cols_ = group >> lane_bits_;

  // Unroll down the rows, unless the last tile of each column would be mostly idle.
  const bool down = cols_ < tile_cols_ * unroll ||
                    (!expression.transposes() && expression.rows() >= 2 * tile_rows_ * unroll);
  (down || flat ? tile_rows_ : tile_cols_) *= unroll;
  source_ = define("GF_UNROLL", unroll) + define("GF_FLAT", flat) +
            define("GF_DOWN", down || flat) + define("GF_SCATTER", scatters) + include("store.cl");
}

Grid StoreKernel::prepare(Arguments& arguments, Index rows, Memory out) const {
  const Index row_tiles = divide_up(rows, tile_rows_);
  arguments.add(rows);
  arguments.add(cols_);
  arguments.add(lane_bits_);
  arguments.add(static_cast<std::uint32_t>(row_tiles));
  arguments.add(out);
  return grid_of(row_tiles * divide_up(cols_, tile_cols_));
}

const BufferPtr& evaluate(const NodePtr& node) {
  if (node->kind == Kind::stored) return node->buffer;
  // Allocate first: a result that cannot fit is refused before any work.
  BufferPtr out = allocate(node->type, node->length);
  if (node->length > 0) {
    Fusion fusion({node}, 0, true);
    store(fusion, false, out);
  }
  node->kind = Kind::stored;
  node->buffer = std::move(out);
  node->inputs.clear();
  node->nodes_held = 1;
  node->bytes_held = node->bytes();
  return node->buffer;
}

void fetch(const NodePtr& node, const HostArray& to) {
  if (node->length == 0) return;
  const bool contiguous =
      node->kind == Kind::view && node->inputs[0]->kind == Kind::stored &&
      (node->length == 1 || (node->view.axes.size() == 1 && node->view.axes[0].stride == 1));
  if (contiguous) {
    download(*node->inputs[0]->buffer, node->type, node->view.offset, to);
  } else {
    download(*evaluate(node), node->type, 0, to);
  }
}

void scatter(const NodePtr& values, const NodePtr& where, const BufferPtr& out) {
  if (where->length == 0) return;
  Fusion fusion({recycle(values, where->length), where});
  store(fusion, true, out);
}

}  // namespace gpufuse
