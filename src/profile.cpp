// Exports: the trace behind gpu_profile().
#include "gpufuse_types.h"
#include "memory/trace.h"

using namespace gpufuse;
using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
void cpp_start_trace() { start_trace(); }

// `kind` counts the Activity from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stop_trace() {
  const Trace trace = stop_trace();
  const auto column = [&](auto read) {
    std::vector<decltype(read(trace.spans[0]))> values;
    values.reserve(trace.spans.size());
    for (const TracedSpan& span : trace.spans) values.push_back(read(span));
    return values;
  };
  using Each = const TracedSpan&;
  return Rcpp::List::create(
      Named("kind") = column([](Each span) { return static_cast<int>(span.activity) + 1; }),
      Named("name") = column([](Each span) { return span.name; }),
      Named("call") = column([](Each span) { return span.call; }),
      Named("start") = column([](Each span) { return span.start; }),
      Named("seconds") = column([](Each span) { return span.seconds; }),
      Named("bytes") = column([](Each span) { return span.bytes; }),
      Named("elapsed") = trace.seconds, Named("dropped") = static_cast<double>(trace.dropped));
}

// [[Rcpp::export(rng = false)]]
int cpp_begin_host_span(const std::string& reason) { return begin_span(Activity::host, reason); }

// [[Rcpp::export(rng = false)]]
void cpp_end_span(int id) { end_span(id); }
