#include "codegen/parallel_compile.h"

#include <future>
#include <map>
#include <utility>

#include "backend/detached_call.h"
#include "codegen/disk_cache.h"
#include "codegen/program.h"
#include "memory/host.h"
#include "memory/trace.h"

namespace gpufuse {
namespace {

using Programs = std::map<std::string, std::unique_ptr<Program>>;

ParallelCompile* innermost = nullptr;

// Never destroyed, like the contexts that the programs belong to.
Programs& waiting_programs() {
  static auto& programs = *new std::map<const Context*, Programs>;
  return programs[&context()];
}

// Fills in the program of each source, on a thread each.
void compile_all(Device& device, const std::shared_ptr<Programs>& programs) {
  const Span span(Activity::compile, "generated kernels");
  detached_call([&device, programs] {
    std::vector<std::future<void>> jobs;
    for (auto& entry : *programs) {
      jobs.push_back(std::async(std::launch::async,
                                [&device, &entry] { entry.second = device.compile(entry.first); }));
    }
    for (std::future<void>& job : jobs) job.get();
  });
}

}  // namespace

ParallelCompile::ParallelCompile(std::function<std::vector<std::string>()> sources)
    : sources_(std::move(sources)), outer_(std::exchange(innermost, this)) {}

ParallelCompile::~ParallelCompile() { innermost = outer_; }

std::unique_ptr<Program> ParallelCompile::take(const std::string& source) {
  Programs& waiting = waiting_programs();
  Device& device = context().device();
  const auto key = [&](const std::string& full) {
    return cache_key(device.compiler_identity(), full);
  };
  const auto is_new = [&](const std::string& full) {
    return waiting.count(full) == 0 && !read_cached_binary(key(full));
  };
  // PoCL compiles one kernel at a time, and most of it only at the first launch.
  if (innermost != nullptr && innermost->sources_ && !context().is_cpu() && is_new(source)) {
    const auto programs = std::make_shared<Programs>();
    programs->try_emplace(source);
    const auto threads = static_cast<std::size_t>(host::threads());
    for (const std::string& other : std::exchange(innermost->sources_, nullptr)()) {
      const std::string full = full_source(other);
      if (programs->size() < threads && is_new(full)) programs->try_emplace(full);
    }
    compile_all(device, programs);
    for (const auto& [full, compiled] : *programs) {
      ++stats().compiles;
      write_cached_binary(key(full), compiled->binary());
    }
    waiting.merge(*programs);
  }
  Programs::node_type found = waiting.extract(source);
  return found ? std::move(found.mapped()) : nullptr;
}

}  // namespace gpufuse
