#include "memory/trace.h"

#include <chrono>
#include <map>
#include <memory>
#include <utility>

#include "memory/context.h"

namespace gpufuse {
namespace {

using Clock = std::chrono::steady_clock;

// Each kernel holds two of the driver's events until the end.
constexpr std::size_t kMostSpans = 100000;

// One moment on both clocks.
struct Origin {
  std::unique_ptr<Event> event;
  double seconds = 0;
};

struct Marks {
  Context* context = nullptr;
  std::unique_ptr<Event> before;
  std::unique_ptr<Event> after;
};

struct Recording {
  Clock::time_point began = Clock::now();
  Trace trace;
  std::map<Context*, Origin> origins;
  std::map<int, Marks> marks;
  std::size_t with_call = 0;
  std::string next_words;

  double now() const { return std::chrono::duration<double>(Clock::now() - began).count(); }
};

// Never destroyed at exit, when the drivers may have gone.
std::unique_ptr<Recording>& recording() {
  static auto& current = *new std::unique_ptr<Recording>;
  return current;
}

double bytes_moved() {
  return static_cast<double>(stats().bytes_uploaded + stats().bytes_downloaded);
}

Marks first_mark(Recording& record) {
  Context& current = context();
  Origin& origin = record.origins[&current];
  if (!origin.event) {
    current.queue().set_timing(true);
    origin.event = current.queue().mark();
    current.queue().wait();
    origin.seconds = record.now();
  }
  return {&current, current.queue().mark(), nullptr};
}

}  // namespace

Span::Span(Activity activity, std::string_view name) : id_(begin_span(activity, name)) {}

Span::~Span() { end_span(id_); }

int begin_span(Activity activity, std::string_view name) {
  Recording* record = recording().get();
  if (record == nullptr) return -1;
  std::vector<TracedSpan>& spans = record->trace.spans;
  if (spans.size() == kMostSpans) {
    ++record->trace.dropped;
    return -1;
  }
  const int id = static_cast<int>(spans.size());
  TracedSpan span{activity, std::string(name), ""};
  if (activity == Activity::kernel) {
    span.name += take_kernel_description();
    record->marks[id] = first_mark(*record);
  } else if (activity == Activity::transfer && context_if_open() != nullptr) {
    // Otherwise a download would be charged for the kernels that it waits for.
    context_if_open()->queue().finish(Wait::interruptibly);
  }
  span.bytes = bytes_moved();
  span.start = record->now();
  spans.push_back(std::move(span));
  return id;
}

void end_span(int id) noexcept {
  Recording* record = recording().get();
  if (record == nullptr || id < 0) return;
  TracedSpan& span = record->trace.spans[id];
  span.seconds = record->now() - span.start;
  span.bytes = span.activity == Activity::transfer ? bytes_moved() - span.bytes : 0;
  if (span.activity != Activity::kernel) return;
  try {
    Marks& marks = record->marks.at(id);
    marks.after = marks.context->queue().mark();
  } catch (const std::exception&) {
    // The next wait reports the device's fault.
    record->marks.erase(id);
  }
}

bool is_tracing() { return recording() != nullptr; }

void describe_next_kernel(std::string words) { recording()->next_words = std::move(words); }

std::string take_kernel_description() {
  return is_tracing() ? std::exchange(recording()->next_words, "") : "";
}

void give_spans_call(const char* (*find)()) {
  if (!is_tracing()) return;
  std::vector<TracedSpan>& spans = recording()->trace.spans;
  const std::size_t end = spans.size();
  std::size_t first = std::exchange(recording()->with_call, end);
  if (first == end) return;
  for (const char* call = find(); first < end; ++first) spans[first].call = call;
}

void start_trace() {
  if (is_tracing()) throw Error("argument", "gpu_profile() is already running.");
  if (Context* open = context_if_open()) open->wait();
  recording() = std::make_unique<Recording>();
}

Trace stop_trace() {
  const std::unique_ptr<Recording> record = std::move(recording());
  if (!record) return {};
  for (const auto& [context, origin] : record->origins) {
    context->queue().finish(Wait::interruptibly);
  }
  record->trace.seconds = record->now();
  for (const auto& [id, marks] : record->marks) {
    const Origin& origin = record->origins[marks.context];
    TracedSpan& span = record->trace.spans[id];
    span.start = origin.seconds + marks.before->seconds_since(*origin.event);
    span.seconds = marks.after->seconds_since(*marks.before);
  }
  for (const auto& [context, origin] : record->origins) context->queue().set_timing(false);
  return std::move(record->trace);
}

}  // namespace gpufuse
