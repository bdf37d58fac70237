#include "algorithms/rank.h"

#include "algorithms/sample_sort.h"
#include "algorithms/tile.h"

namespace gpufuse {

Ties ties_named(const std::string& name) {
  int ties = 0;
  for (const char* known : {"average", "first", "last", "min", "max"}) {
    if (name == known) return static_cast<Ties>(ties);
    ++ties;
  }
  throw Declined(text("the device has no ties method \"", name, "\""));
}

NodePtr rank(const NodePtr& x, Index rows, Ties ties, bool keep_na, bool na_last) {
  const Type type = ties == Ties::average ? Type::float64 : Type::integer;
  // A device without doubles declines here, before any work.
  NodePtr none = constant(0, type, 0);
  if (x->length == 0) return none;

  const Sorted sorted =
      sample_sort(x, {SortOutput::positions_and_keys, rows, false, na_last || keep_na, {}});
  const BufferPtr out = allocate(type, x->length);
  Program& compiled = program(define("GF_RANK", about(type).c_name) +
                              define("GF_NO_RANK", about(type).na) + include("rank.cl"));
  launch(compiled, "rank", grid_of(divide_up(x->length, context().group_size())),
         static_cast<std::uint32_t>(x->length), static_cast<std::uint32_t>(column_length(x, rows)),
         static_cast<int>(ties), static_cast<int>(keep_na), sorted.missing_key, sorted.keys,
         sorted.result->buffer, out);
  return stored(out, type, x->length);
}

}  // namespace gpufuse
