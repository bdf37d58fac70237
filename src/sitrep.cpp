// Exports: what was built, and what the search for libraries and devices found.
#include <algorithm>

#include "backend/library.h"
#include "gpufuse_types.h"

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

Rcpp::List platform_columns(const std::vector<PlatformInfo>& rows) {
  Rcpp::List columns;
  columns["name"] = column(rows, &PlatformInfo::name);
  columns["vendor"] = column(rows, &PlatformInfo::vendor);
  columns["version"] = column(rows, &PlatformInfo::version);
  columns["extensions"] = column(rows, &PlatformInfo::extensions);
  return columns;
}

Rcpp::List device_columns(const std::vector<FoundDevice>& rows) {
  Rcpp::List columns;
  columns["platform"] = column(rows, [](const FoundDevice& row) { return row.info.platform.name; });
  columns["platform_number"] = column(rows, platform_number);
  columns["number"] = column(rows, [](const FoundDevice& row) { return row.info.index + 1; });
  columns["extensions"] = column(rows, [](const FoundDevice& row) { return row.info.extensions; });
  return columns;
}

Rcpp::List passed_over_columns(const std::vector<PassedOver>& rows) {
  Rcpp::List columns;
  columns["backend"] = column(rows, &PassedOver::backend);
  columns["name"] = column(rows, &PassedOver::name);
  columns["reason"] = column(rows, &PassedOver::reason);
  return columns;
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
  if (table == "platforms") return platform_columns(found.platforms);
  return table == "devices" ? device_columns(found.devices)
                            : passed_over_columns(found.passed_over);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_libraries() {
  const std::vector<LibraryReport> rows = report_libraries();
  Rcpp::List columns;
  columns["backend"] = column(rows, &LibraryReport::backend);
  columns["name"] = column(rows, &LibraryReport::name);
  columns["version"] = column(rows, &LibraryReport::version);
  columns["path"] = column(rows, &LibraryReport::path);
  columns["problem"] = column(rows, &LibraryReport::problem);
  return columns;
}
