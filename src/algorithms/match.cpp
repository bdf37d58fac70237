#include "algorithms/match.h"

#include <algorithm>

#include "algorithms/select.h"
#include "graph/evaluate.h"

namespace gpufuse {
namespace {

using Word = std::uint32_t;

// Both nodes have one type and `width` columns.
NodePtr find_rows(const NodePtr& x, const NodePtr& table, Index width, bool from_last) {
  if (x->length == 0) return constant(0, Type::index, 0);
  const Index length = x->length / width;
  const Index count = table->length / width;
  if (count == 0) return constant(-1, Type::index, length);
  if (count > INT_MAX || width > INT_MAX) {
    throw Declined("the device hashes at most 2^31 - 1 values");
  }

  // At most half full, and a small table is emptier, so that most misses end at the first slot.
  const Index size = Index{1} << std::max(bits_to_cover(2 * count), 10);
  const BufferPtr values = evaluate(table);
  const BufferPtr slots = allocate(Type::integer, size);
  const BufferPtr out = allocate(Type::integer, length);
  context().queue().fill(slots->memory(), 0, slots->bytes(), UINT32_MAX);

  Program& compiled = program(define("GF_VALUE", about(x->type).c_name) +
                              define("GF_FLOATING", is_floating(x->type)) + include("match.cl"));
  const auto run = [&](const char* name, Index items, const auto&... more) {
    launch(compiled, name, grid_of(divide_up(items, context().group_size())), values,
           static_cast<Word>(count), static_cast<Word>(width), static_cast<Word>(size - 1),
           Word{from_last ? INT_MAX : 0U}, slots, more...);
  };
  run("insert", count);
  run("find", length, evaluate(x), length, out);
  return convert(stored(out, Type::integer, length), Type::index);
}

}  // namespace

NodePtr match(const NodePtr& x, const NodePtr& table) {
  const Type type = std::max(x->type, table->type);
  return find_rows(convert(x, type), convert(table, type), 1, false);
}

NodePtr first_occurrences(const NodePtr& x, Index width, bool from_last) {
  if (width < 1 || x->length % width != 0) throw Error("shape", "the rows differ in length.");
  return find_rows(x, x, width, from_last);
}

NodePtr unique(const NodePtr& x) {
  return gather(x, select(map("==", {first_occurrences(x), positions(x->length)})));
}

}  // namespace gpufuse
