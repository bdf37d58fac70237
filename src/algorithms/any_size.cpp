#include "algorithms/any_size.h"

#include <algorithm>

#include "algorithms/groups/group_sums.h"
#include "algorithms/groups/match.h"
#include "algorithms/scan/select.h"
#include "algorithms/subscript/assign.h"
#include "algorithms/tile.h"
#include "schedule/chunks.h"
#include "schedule/evaluate.h"

namespace gpufuse {
namespace {

// A scan holds three arrays: the chunk with the carry in front, its results, and those without the
// carry.
constexpr std::size_t kCopies = 3;
// Room for the work of group_sums().
constexpr std::size_t kBytesPerGroupedRow = 48;
// A value takes up to four slots of the hash table, a mark and a position.
constexpr std::size_t kBytesPerHashedValue = 32;

NodePtr scan_in_chunks(Scan kind, const NodePtr& x, Index height, Type type) {
  const BufferPtr out = allocate_result(type, x->length);
  const Type carried = is_floating(type) ? context().real_type() : type;
  const Index width = x->length / height;
  const Index most = chunk_length({x}, kCopies * size_of(carried), x->length);
  const Index rows = even_share(height, most);
  const Index cols = even_share(width, most / rows);
  for (Index col = 0; col < width; col += cols) {
    NodePtr carry;
    for (Index row = 0; row < height; row += rows) {
      const Block block{row, col, std::min(rows, height - row), std::min(cols, width - col)};
      Window window;
      const NodePtr part = convert(window.of(x, height, block), carried);
      const NodePtr results = carry ? slice(scan(kind, concatenate({carry, part})), 1, block.rows)
                                    : scan(kind, part, block.rows);
      carry = slice(results, block.rows - 1, 1);
      evaluate(carry);
      write_block(convert(results, type), *out, height, block);
    }
  }
  return stored(out, type, x->length);
}

NodePtr group_sums_in_chunks(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm) {
  const Index height = group_of->length;
  const Index width = x->length / height;
  const Type real = context().real_type();
  const BufferPtr out = allocate_result(real, groups * width);
  NodePtr sums;
  const auto step = [&](const std::vector<NodePtr>& part, const Block& block) {
    const NodePtr band = Window().of(group_of, height, {block.row, 0, block.rows, 1});
    const NodePtr more = group_sums(part[0], band, groups, na_rm);
    sums = block.row == 0 ? more : map("+", {sums, more});
    evaluate(sums);
    if (block.row + block.rows < height) return;
    write_block(sums, *out, groups, {0, block.col, groups, block.cols});
  };
  for_each_block({x}, height, false, sizeof(double) + kBytesPerGroupedRow / width, step);
  return stored(out, real, groups * width);
}

NodePtr duplicated_in_chunks(const NodePtr& x, bool from_last) {
  const auto distinct = [&](const NodePtr& values) {
    return select(map("!", {duplicated(values, 1, from_last)}));
  };
  const NodePtr candidates =
      join_chunks(x, kBytesPerHashedValue, [&](const NodePtr& part, Index first) {
        return map("+", {distinct(part), index_constant(first)});
      });
  const NodePtr kept = gather(candidates, distinct(gather(x, candidates)));
  const BufferPtr marks = allocate_zeros_anywhere(Type::logical, x->length);
  scatter(constant(1, Type::logical), kept, marks);
  return map("!", {stored(marks, Type::logical, x->length)});
}

}  // namespace

NodePtr join_chunks(const NodePtr& x, std::size_t extra,
                    const std::function<NodePtr(const NodePtr& part, Index first)>& f) {
  std::vector<NodePtr> pieces;
  for_each_chunk({x}, extra, [&](const std::vector<NodePtr>& part, Index first) {
    pieces.push_back(f(part[0], first));
    evaluate(pieces.back());
  });
  return concatenate(pieces);
}

NodePtr look_up_any_size(const NodePtr& x, const std::function<NodePtr(const NodePtr&)>& f) {
  if (x->length == 0) return f(x);
  const auto of_part = [&](const NodePtr& part, Index /*first*/) { return f(part); };
  return whole_or_chunked(
      {x}, x->length * sizeof(int), [&] { return f(x); },
      [&] { return join_chunks(x, size_of(x->type) + 2 * sizeof(Index), of_part); });
}

NodePtr duplicated_any_size(const NodePtr& x, Index width, bool from_last) {
  const auto at_once = [&] { return duplicated(x, width, from_last); };
  if (width != 1 || x->length == 0) return at_once();
  return whole_or_chunked({x}, x->length * sizeof(int), at_once,
                          [&] { return duplicated_in_chunks(x, from_last); });
}

NodePtr group_sums_any_size(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm) {
  return whole_or_chunked(
      {x, group_of}, 0, [&] { return group_sums(x, group_of, groups, na_rm); },
      [&] { return group_sums_in_chunks(x, group_of, groups, na_rm); });
}

NodePtr scan_any_size(Scan kind, const NodePtr& x, Index rows) {
  if (x->length == 0) return scan(kind, x);
  const Type type = scan(kind, constant(0, x->type, 0))->type;
  return whole_or_chunked(
      {x}, x->length * size_of(type), [&] { return scan(kind, x, rows); },
      [&] { return scan_in_chunks(kind, x, column_length(x, rows), type); });
}

}  // namespace gpufuse
