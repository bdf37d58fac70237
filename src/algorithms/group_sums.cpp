#include "algorithms/group_sums.h"

#include <algorithm>

#include "algorithms/sort.h"
#include "algorithms/summary.h"
#include "graph/evaluate.h"

namespace gpufuse {
namespace {

// 32 KiB of doubles, the local memory that OpenCL guarantees.
constexpr int kSlots = 4096;
// With fewer work-items than this, a work-group cannot keep memory busy.
constexpr int kMinItems = 64;
constexpr Index kMaxGroups = 4096;
// A shorter column is not worth a work-group.
constexpr Index kMinRows = 2048;
// Each level of sum_runs leaves two terms for every kChunk.
constexpr Index kChunk = 32;
constexpr int kRunUnroll = 4;

std::string term_definitions(Type type, bool na_rm) {
  return real_definitions(type) +
         define("GF_TERM(v)", na_rm ? "(GF_REAL(v) == GF_REAL(v) ? GF_REAL(v) : 0)" : "GF_REAL(v)");
}

NodePtr sum_few(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm) {
  const Index rows = group_of->length;
  const Index cols = x->length / rows;
  const BufferPtr group_buffer = evaluate(group_of);
  Fusion fusion({x}, rows);
  const int items = std::min(context().group_size(), kSlots >> bits_to_cover(groups));
  // Local memory limits the work-items on a GPU, so each keeps more reads in flight.
  const int unroll = unroll_for(fusion.expression()) * (context().is_cpu() ? 1 : 2);
  const Index tile = Index{items} * unroll;
  const Index most_splits = std::max<Index>(kMaxGroups / cols, 1);
  const Index span = std::max<Index>(divide_up(divide_up(rows, most_splits), tile), 4) * tile;
  const Index splits = divide_up(rows, span);

  const Type real = context().real_type();
  const BufferPtr partials = allocate(real, groups * cols * splits);
  Program& compiled = fusion.compile(term_definitions(x->type, na_rm) + define("GF_ITEMS", items) +
                                     define("GF_SLOTS", kSlots) + define("GF_UNROLL", unroll) +
                                     include("group-sums.cl"));
  fusion.launch(compiled, "sum_few", grid_of(cols * splits, items), group_buffer, groups, rows,
                static_cast<std::uint32_t>(cols), span, partials);
  const NodePtr sums = stored(partials, real, groups * cols * splits);
  return splits == 1 ? sums : sum(sums, false, {Margin::each_row, groups * cols});
}

std::string runs_source(bool first, int unroll) {
  return define("GF_ITEMS", 0) + define("GF_FIRST", first) + define("GF_CHUNK", kChunk) +
         define("GF_UNROLL", unroll) + include("group-sums.cl");
}

NodePtr sum_runs(const NodePtr& x, const NodePtr& group_of, Index groups, bool na_rm) {
  const Index rows = group_of->length;
  const Index cols = x->length / rows;
  const Type real = context().real_type();
  const BufferPtr out = allocate(real, groups * cols);
  evaluate(group_of);
  const NodePtr sorted = order({SortKey{group_of, false, true}});
  BufferPtr terms = evaluate(convert(sorted, Type::integer));
  BufferPtr term_groups = evaluate(gather(group_of, sorted));

  for (Index length = rows, level = 0;; ++level) {
    const Index chunks = divide_up(length, kChunk);
    const BufferPtr next_groups = allocate(Type::integer, 2 * chunks);
    const BufferPtr next_terms = allocate(real, 2 * chunks * cols);
    const Grid grid = grid_of(divide_up(chunks * cols, context().group_size()));
    if (level == 0) {
      Fusion fusion({x}, rows);
      Program& compiled = fusion.compile(term_definitions(x->type, na_rm) +
                                         runs_source(true, unroll_for(fusion.expression())));
      fusion.launch(compiled, "sum_runs", grid, terms, term_groups, length, chunks, cols, groups,
                    next_groups, next_terms, out);
    } else {
      launch(program(runs_source(false, kRunUnroll)), "sum_runs", grid, terms, term_groups, length,
             chunks, cols, groups, next_groups, next_terms, out);
    }
    if (chunks == 1) return stored(out, real, groups * cols);
    terms = next_terms;
    term_groups = next_groups;
    length = 2 * chunks;
  }
}

}  // namespace

NodePtr group_sums(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm) {
  const bool many_short = group_of->length < kMinRows && x->length / group_of->length > kMaxGroups;
  const bool few = !many_short && groups <= std::min(kSlots / kMinItems, context().group_size());
  return few ? sum_few(x, group_of, groups, na_rm) : sum_runs(x, group_of, groups, na_rm);
}

}  // namespace gpufuse
