// Exports: the tables behind gpu_sitrep() and gpu_profile().
#include <algorithm>

#include "backend/library.h"
#include "gpufuse_types.h"
#include "memory/trace.h"

#ifdef GPUFUSE_CUDA
#include <cuda.h>
#endif

using namespace gpufuse;
using Rcpp::Named;

namespace {

// `field` is a member of the rows, or a function of one.
template <typename Row, typename Field>
Rcpp::RObject column(const std::vector<Row>& rows, Field field) {
  std::vector<std::decay_t<std::invoke_result_t<Field, const Row&>>> values;
  values.reserve(rows.size());
  for (const Row& row : rows) values.push_back(std::invoke(field, row));
  return Rcpp::wrap(values);
}

// From 1, among the platforms of all backends.
int platform_number(const FoundDevice& device) {
  const std::vector<PlatformInfo>& all = found_devices().platforms;
  const PlatformInfo& own = device.info.platform;
  // NVIDIA's OpenCL platform has the name of its CUDA one, but another version.
  const auto found = std::find_if(all.begin(), all.end(), [&](const PlatformInfo& platform) {
    return platform.index == own.index && platform.version == own.version;
  });
  return static_cast<int>(found - all.begin()) + 1;
}

}  // namespace

// What configure found. `cuda` is the version of its headers, such as 13000, or 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_build() {
  Rcpp::List build =
      Rcpp::List::create(Named("cuda") = 0, Named("cuda_home") = "", Named("opencl") = false,
                         Named("clblast") = false, Named("vkfft") = false);
#ifdef GPUFUSE_CUDA
  build["cuda"] = CUDA_VERSION;
  build["cuda_home"] = GPUFUSE_CUDA_HOME;
#endif
#ifdef GPUFUSE_OPENCL
  build["opencl"] = true;
#endif
#ifdef GPUFUSE_CLBLAST
  build["clblast"] = true;
#endif
#ifdef GPUFUSE_VKFFT
  build["vkfft"] = true;
#endif
  return build;
}

// [[Rcpp::export(rng = false)]]
void cpp_set_toolkit_folders(const std::vector<std::string>& folders) {
  set_toolkit_folders(folders);
}

// The columns of the table "platforms", "devices" or "passed_over".
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_discovered(const std::string& table) {
  const Discovery& found = found_devices();
  if (table == "platforms") {
    return Rcpp::List::create(
        Named("name") = column(found.platforms, &PlatformInfo::name),
        Named("vendor") = column(found.platforms, &PlatformInfo::vendor),
        Named("version") = column(found.platforms, &PlatformInfo::version),
        Named("extensions") = column(found.platforms, &PlatformInfo::extensions));
  }
  if (table == "passed_over") {
    return Rcpp::List::create(Named("backend") = column(found.passed_over, &PassedOver::backend),
                              Named("name") = column(found.passed_over, &PassedOver::name),
                              Named("reason") = column(found.passed_over, &PassedOver::reason));
  }
  const auto each = [&](auto field) { return column(found.devices, field); };
  return Rcpp::List::create(
      Named("platform") = each([](const auto& row) { return row.info.platform.name; }),
      Named("platform_number") = each(platform_number),
      Named("number") = each([](const auto& row) { return row.info.index + 1; }),
      Named("extensions") = each([](const auto& row) { return row.info.extensions; }));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_libraries() {
  const std::vector<LibraryReport> rows = report_libraries();
  return Rcpp::List::create(Named("backend") = column(rows, &LibraryReport::backend),
                            Named("name") = column(rows, &LibraryReport::name),
                            Named("version") = column(rows, &LibraryReport::version),
                            Named("path") = column(rows, &LibraryReport::path),
                            Named("problem") = column(rows, &LibraryReport::problem));
}

// [[Rcpp::export(rng = false)]]
void cpp_start_trace() { start_trace(); }

// `kind` counts the Activity from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stop_trace() {
  const Trace trace = stop_trace();
  const auto each = [&](auto field) { return column(trace.spans, field); };
  return Rcpp::List::create(
      Named("kind") = each([](const auto& span) { return static_cast<int>(span.activity) + 1; }),
      Named("name") = each(&TracedSpan::name), Named("call") = each(&TracedSpan::call),
      Named("start") = each(&TracedSpan::start), Named("seconds") = each(&TracedSpan::seconds),
      Named("bytes") = each(&TracedSpan::bytes), Named("elapsed") = trace.seconds,
      Named("dropped") = static_cast<double>(trace.dropped));
}

// [[Rcpp::export(rng = false)]]
int cpp_begin_host_span(const std::string& reason) { return begin_span(Activity::host, reason); }

// [[Rcpp::export(rng = false)]]
void cpp_end_span(int id) { end_span(id); }
