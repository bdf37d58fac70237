#include "algorithms/select.h"

#include "algorithms/assign.h"
#include "algorithms/scan.h"
#include "algorithms/tile.h"
#include "graph/chunks.h"
#include "graph/evaluate.h"

namespace gpufuse {
namespace {

NodePtr select_at_once(const NodePtr& condition, bool keep_na) {
  constexpr int kBits = 32;
  const Index length = condition->length;
  if (length == 0) return constant(0, Type::index, 0);
  const Index group = context().group_size();
  const Index tiles = divide_up(length, group * kBits);
  const BufferPtr bits = allocate(Type::integer, tiles * group * (keep_na ? 2 : 1));
  const BufferPtr counts = allocate(Type::index, tiles);

  Fusion fusion = flat_fusion(convert(condition, Type::logical), 0);
  Program& marking = fusion.compile(tile_source(fusion, kBits) + include("select.cl"));
  fusion.launch(marking, "mark", grid_of(tiles), length, static_cast<int>(keep_na), bits, counts);
  const NodePtr ends = scan(Scan::sum, stored(counts, Type::index, tiles));
  const Index count = fetch_index(slice(ends, tiles - 1, 1));
  if (count == 0) return constant(0, Type::index, 0);

  const Type type = length <= INT_MAX ? Type::integer : Type::index;
  const BufferPtr out = allocate(type, count);
  launch(program(define("GF_POSITION", about(type).c_name) + include("select.cl")), "expand",
         grid_of(tiles), static_cast<int>(keep_na), bits, ends->buffer, out);
  return convert(stored(out, type, count), Type::index);
}

NodePtr select_in_chunks(const NodePtr& condition, bool keep_na) {
  std::vector<NodePtr> found;
  for_each_chunk(
      {condition}, 2 * sizeof(Index), [&](const std::vector<NodePtr>& part, Index first) {
        const NodePtr local = select_at_once(part[0], keep_na);
        found.push_back(map("advance", {local, index_constant(first), index_constant(1)}));
        evaluate(found.back());
      });
  return concatenate(found);
}

}  // namespace

NodePtr select(const NodePtr& condition, bool keep_na) {
  return whole_or_chunked(
      {condition}, condition->length / 4, [&] { return select_at_once(condition, keep_na); },
      [&] { return select_in_chunks(condition, keep_na); });
}

}  // namespace gpufuse
