// The record of what the package does while gpu_profile() runs.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gpufuse {

// Kernels are timed by the device, and the rest by the host.
enum class Activity { kernel, compile, transfer, host, collection };

// Times its own life, on the main thread. It costs one test while nothing is traced.
class Span {
 public:
  Span(Activity activity, std::string_view name);
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span();

 private:
  int id_;
};

// A Span's two ends, for R code. The id is -1 where nothing is recorded.
int begin_span(Activity activity, std::string_view name);
void end_span(int id) noexcept;

bool is_tracing();
// Words to follow the name of the next kernel: what was fused into it.
void describe_next_kernel(std::string words);
std::string take_kernel_description();

// Gives the spans that have no call yet the one that `find` returns. It may enter the core again.
void give_spans_call(const char* (*find)());

struct TracedSpan {
  Activity activity;
  std::string name;
  std::string call;
  double start = 0;  // in seconds, from start_trace()
  double seconds = 0;
  double bytes = 0;  // that crossed the bus
};

struct Trace {
  std::vector<TracedSpan> spans;
  double seconds = 0;
  std::size_t dropped = 0;  // spans that came after the record was full
};

void start_trace();
// Waits for the device. Tracing ends even if that fails.
Trace stop_trace();

}  // namespace gpufuse
