#include "codegen/parallel_compile.h"

#include <algorithm>
#include <map>
#include <utility>

#include "codegen/compile.h"
#include "codegen/disk_cache.h"
#include "codegen/program.h"
#include "memory/host.h"

namespace gpufuse {
namespace {

using Programs = std::map<std::string, std::unique_ptr<Program>>;

ParallelCompile* innermost = nullptr;

// Never destroyed, like the contexts that the programs belong to.
Programs& waiting_programs() {
  static auto& programs = *new std::map<const Context*, Programs>;
  return programs[&context()];
}

}  // namespace

ParallelCompile::ParallelCompile(std::function<std::vector<std::string>()> sources)
    : sources_(std::move(sources)), outer_(std::exchange(innermost, this)) {}

ParallelCompile::~ParallelCompile() { innermost = outer_; }

std::unique_ptr<Program> ParallelCompile::take(const std::string& source) {
  Programs& waiting = waiting_programs();
  Device& device = context().device();
  const auto is_new = [&](const std::string& full) {
    return waiting.count(full) == 0 &&
           !read_cached_binary(cache_key(device.compiler_identity(), full));
  };
  // PoCL compiles one kernel at a time, and most of it only at the first launch.
  if (innermost != nullptr && innermost->sources_ && !context().is_cpu() && is_new(source)) {
    std::vector<std::string> sources{source};
    const auto threads = static_cast<std::size_t>(host::threads());
    for (const std::string& other : std::exchange(innermost->sources_, nullptr)()) {
      const std::string full = full_source(other);
      const bool is_listed = std::find(sources.begin(), sources.end(), full) != sources.end();
      if (sources.size() < threads && !is_listed && is_new(full)) sources.push_back(full);
    }
    std::vector<std::unique_ptr<Program>> programs = compile_all(sources);
    for (std::size_t k = 0; k < sources.size(); ++k) waiting[sources[k]] = std::move(programs[k]);
  }
  Programs::node_type found = waiting.extract(source);
  return found ? std::move(found.mapped()) : nullptr;
}

}  // namespace gpufuse
