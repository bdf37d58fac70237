#include "algorithms/groups/match.h"

#include <algorithm>
#include <optional>

#include "algorithms/host_values.h"
#include "algorithms/reduce/summary.h"

namespace gpufuse {
namespace {

using Word = std::uint32_t;

// Fewer look-ups than this do not repay a pass and a wait for the range.
constexpr Index kWorthMeasuring = Index{1} << 20;

// The integers from `least` on, in a table of `size` slots.
struct Range {
  int least;
  Index size;
};

// Codes and counts seldom span more values than a hash table has slots. They then need no probing.
std::optional<Range> compact_range(const NodePtr& x, Index hashed_size) {
  const std::vector<int> found = to_host<int>(extremes(convert(x, Type::integer)));
  const Index size = std::max<Index>(Index{found[1]} - found[0] + 1, 0) + 2;
  if (size > std::max(hashed_size, kWorthMeasuring)) return std::nullopt;
  return Range{found[0], size};
}

// The distinct rows of a matrix with `width` columns, which is not empty.
class HashTable {
 public:
  // Rows that repeat an earlier one, or with `from_last` a later one, are set in `repeated`, if
  // given.
  HashTable(const NodePtr& x, Index width, Index look_ups, bool from_last,
            const BufferPtr& repeated)
      : count_(checked(x->length / width)),
        width_(checked(width)),
        // At most half full, and a small table is emptier, so that most misses end at once.
        size_(Index{1} << std::max(bits_to_cover(2 * Index{count_}), 10)),
        values_(evaluate(x)) {
    const bool measures = width == 1 && x->type <= Type::integer && look_ups >= kWorthMeasuring;
    const std::optional<Range> range = measures ? compact_range(x, size_) : std::nullopt;
    if (range) {
      least_ = range->least;
      size_ = range->size;
    }
    slots_ = allocate(Type::integer, size_);
    kernels_ = &program(define("GF_VALUE", about(x->type).c_name) +
                        define("GF_FLOATING", is_floating(x->type)) +
                        define("GF_DIRECT", range.has_value()) + include("groups/match.cl"));
    context().queue().fill(slots_->memory(), 0, slots_->bytes(), UINT32_MAX);
    run("insert", count_, Word{from_last ? INT_MAX : 0U}, repeated ? 1 : 0, repeated);
  }

  template <typename... Values>
  void run(const char* name, Index items, const Values&... more) const {
    launch(*kernels_, name, grid_over(items), values_, count_, width_, static_cast<Word>(size_ - 1),
           least_, slots_, more...);
  }

 private:
  static Word checked(Index size) {
    if (size > INT_MAX) throw Declined("the device hashes at most 2^31 - 1 values");
    return static_cast<Word>(size);
  }

  Word count_;
  Word width_;
  Index size_;
  BufferPtr values_;
  BufferPtr slots_;
  int least_ = 0;
  Program* kernels_ = nullptr;
};

}  // namespace

NodePtr match(const NodePtr& x, const NodePtr& table) {
  if (x->length == 0 || table->length == 0) return constant(-1, Type::index, x->length);
  const Type type = std::max(x->type, table->type);
  const HashTable hashed(convert(table, type), 1, x->length + table->length, false, nullptr);
  const NodePtr values = convert(x, type);
  const BufferPtr out = allocate(Type::integer, x->length);
  hashed.run("find", x->length, evaluate(values), x->length, out);
  return convert(stored(out, Type::integer, x->length), Type::index);
}

NodePtr duplicated(const NodePtr& x, Index width, bool from_last) {
  if (width < 1 || x->length % width != 0) throw Error("shape", "the rows differ in length.");
  if (x->length == 0) return constant(0, Type::logical, 0);
  const BufferPtr repeated = allocate_zeros(Type::logical, x->length / width);
  const HashTable hashed(x, width, x->length, from_last, repeated);
  return stored(repeated, Type::logical, x->length / width);
}

}  // namespace gpufuse
