#include "algorithms/groups/group_sums.h"

#include <algorithm>

#include "algorithms/reduce/summary.h"
#include "schedule/evaluate.h"

namespace gpufuse {
namespace {

// 32 KiB of doubles, the local memory that OpenCL guarantees.
constexpr int kSlots = 4096;
// With fewer work-items than this, a work-group cannot keep memory busy.
constexpr int kMinItems = 64;
constexpr Index kMaxGroups = 4096;
// A shorter column is not worth a work-group.
constexpr Index kMinRows = 2048;
// Sums that a work-group of sum_many keeps in local memory, at 20 bytes each.
constexpr int kManySlots = 1024;
constexpr Index kWordsInSum = 4;
constexpr Index kGroupsPerUnit = 8;

std::string term_definitions(Type type, bool na_rm) {
  return real_definitions(type) +
         define("GF_TERM(v)", na_rm ? "(GF_REAL(v) == GF_REAL(v) ? GF_REAL(v) : 0)" : "GF_REAL(v)");
}

NodePtr sum_few(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm) {
  const Index rows = group_of->length;
  const Index cols = x->length / rows;
  const BufferPtr group_buffer = evaluate(group_of);
  Fusion fusion = fuse({x}, rows);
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
                                     include("groups/group-sums.cl"));
  fusion.launch(compiled, "sum_few", grid_of(cols * splits, items), group_buffer, groups, rows,
                static_cast<std::uint32_t>(cols), span, partials);
  const NodePtr sums = stored(partials, real, groups * cols * splits);
  return splits == 1 ? sums : sum(sums, false, {Margin::each_row, groups * cols});
}

NodePtr sum_many(const NodePtr& x, const NodePtr& group_of, Index groups, bool na_rm) {
  const Index rows = group_of->length;
  if (rows > UINT32_MAX) throw Declined("the device sums at most 2^32 - 1 rows by group");
  const Index count = groups * (x->length / rows);
  const BufferPtr group_buffer = evaluate(group_of);
  const BufferPtr scales = allocate_zeros(Type::integer, count);
  const BufferPtr sums = allocate_zeros(Type::integer, count * kWordsInSum);
  const BufferPtr out = allocate(context().real_type(), count);

  Fusion fusion = fuse({x}, rows);
  const int unroll = unroll_for(fusion.expression());
  const Index tile = Index{context().group_size()} * unroll;
  // A span of many columns would outgrow the slots.
  const Index longest = std::max(rows * (kManySlots / groups), rows);
  const Index even = divide_up(x->length, kGroupsPerUnit * context().info().compute_units);
  const Index span = divide_up(std::min(even, longest), tile) * tile;
  const Grid grid = grid_of(divide_up(x->length, span));

  const std::string kernels = define("GF_SLOTS", kManySlots) + include("groups/group-sums-many.cl");
  Program& compiled =
      fusion.compile(term_definitions(x->type, na_rm) + define("GF_UNROLL", unroll) + kernels);
  fusion.launch(compiled, "find_scales", grid, group_buffer, groups, rows, x->length, span, scales);
  fusion.launch(compiled, "add_terms", grid, group_buffer, groups, rows, x->length, span, scales,
                sums);
  launch(program(kernels), "round_sums", grid_over(count), count, scales, sums, out);
  return stored(out, context().real_type(), count);
}

}  // namespace

NodePtr group_sums(const NodePtr& x, const NodePtr& group_of, int groups, bool na_rm) {
  const bool many_short = group_of->length < kMinRows && x->length / group_of->length > kMaxGroups;
  const bool few = !many_short && groups <= std::min(kSlots / kMinItems, context().group_size());
  return few ? sum_few(x, group_of, groups, na_rm) : sum_many(x, group_of, groups, na_rm);
}

}  // namespace gpufuse
