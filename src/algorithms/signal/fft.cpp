#include "algorithms/signal/fft.h"

#include <algorithm>
#include <functional>
#include <list>
#include <numeric>
#include <set>

#include "backend/fft.h"
#include "memory/trace.h"
#include "schedule/evaluate.h"

namespace gpufuse {
namespace {

constexpr std::size_t kMaxPlans = 32;
constexpr std::ptrdiff_t kMaxAxes = 3;

// Making a plan takes from a millisecond to seconds, so the most recently used are kept.
class Plans {
 public:
  std::shared_ptr<FftPlan> find(const FftShape& shape) {
    if (served_.insert(&context()).second) context().pool().on_shortage([this] { keep(0); });
    if (owner_ != &context()) keep(0);
    owner_ = &context();
    const auto known = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const Entry& entry) { return entry.shape == shape; });
    if (known != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, known);
    } else {
      entries_.push_front({shape, make(shape)});
      keep(affordable());
    }
    return entries_.front().plan;
  }

 private:
  struct Entry {
    FftShape shape;
    std::shared_ptr<FftPlan> plan;
  };

  std::unique_ptr<FftPlan> make(const FftShape& shape) {
    try {
      return owner_->device().plan_fft(shape);
    } catch (const OutOfMemory&) {
      owner_->pool().release_all();
      return owner_->device().plan_fft(shape);
    }
  }

  std::size_t affordable() const {
    std::size_t count = 0;
    std::size_t bytes = 0;
    for (const Entry& entry : entries_) {
      bytes += entry.plan->held_bytes();
      // A convolution alternates between two plans.
      if (count == kMaxPlans || (count >= 2 && bytes > owner_->pool().limit() / 16)) break;
      ++count;
    }
    return count;
  }

  void keep(std::size_t count) {
    if (entries_.size() <= count) return;
    owner_->queue().wait();
    while (entries_.size() > count) entries_.pop_back();
  }

  Context* owner_ = nullptr;
  std::set<const Context*> served_;
  std::list<Entry> entries_;
};

Plans& plans() {
  // Never destroyed: at exit the libraries may have gone first.
  static Plans& kept = *std::make_unique<Plans>().release();
  return kept;
}

// x is complex, or real and read as pairs.
BufferPtr transform(const NodePtr& x, const FftShape& shape) {
  // A lazy input is computed into a buffer that nothing else knows, and transformed there.
  const bool in_place = !x->is_stored();
  const BufferPtr from = evaluate(in_place ? map("+", {x}) : x);
  BufferPtr to = in_place ? from : allocate(x->type, x->length);
  const std::shared_ptr<FftPlan> plan = plans().find(shape);
  const auto work_bytes = static_cast<Index>(plan->work_bytes());
  const BufferPtr work = allocate(Type::index, divide_up(work_bytes, sizeof(Index)));
  const Span span(Activity::kernel, "Fourier transform");
  plan->run(from->memory(), to->memory(), work->memory());
  // Making room may have dropped the plan from the cache, and it must outlive its kernels.
  if (plan.use_count() == 1) context().queue().wait();
  ++stats().launches;
  return to;
}

// Half the work of a complex transform. The first extent is even and at least 4.
NodePtr real_transform(const NodePtr& x, FftShape shape) {
  const Index columns = x->length / shape.extents[0];
  const Index height = shape.extents[0] /= 2;
  const Type type = complex_type(x->type);
  const BufferPtr out = allocate(type, x->length);
  const BufferPtr packed = transform(x, shape);
  shape.extents.resize(kMaxAxes, 1);
  launch(program(define("GF_ELEMENT", about(type).c_name) + include("signal/real-fft.cl")),
         "unpack", grid_over(columns * (height / 2 + 1)), packed, height, shape.extents[1],
         shape.extents[2], columns, shape.inverse ? 1 : -1, out);
  return stored(out, type, x->length);
}

}  // namespace

NodePtr fourier_transform(const NodePtr& x, std::vector<Index> extents, bool inverse) {
  const Type type = complex_type(x->type);
  NodePtr z = x;
  extents.erase(std::remove(extents.begin(), extents.end(), 1), extents.end());
  const auto product = [](const std::vector<Index>& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), Index{1}, std::multiplies<>());
  };
  const Index size = product(extents);

  // Libraries take three axes at most. Moving each group to the back brings on the next, and in the
  // end restores the order.
  for (auto first = extents.begin(); first != extents.end();) {
    const auto last = first + std::min(kMaxAxes, extents.end() - first);
    const std::vector<Index> group(first, last);
    const Index done = product(group);
    const FftShape shape{group, z->length / done, type == Type::complex128, inverse};
    z = !is_complex(z->type) && group[0] % 2 == 0 && group[0] >= 4
            ? real_transform(convert(z, part_type(type)), shape)
            : stored(transform(convert(z, type), shape), type, z->length);
    z = view(z, {0, {{size / done, done}, {done, 1}, {z->length / size, size}}});
    first = last;
  }
  return convert(z, type);
}

}  // namespace gpufuse
