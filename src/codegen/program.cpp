#include "codegen/program.h"

#include <fstream>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "codegen/disk_cache.h"
#include "memory/host.h"

namespace gpufuse {
namespace {

constexpr std::string_view kInclude = "#include \"";

void expand(std::istream&& source, std::set<std::string>& pasted, std::string& out) {
  for (std::string line; std::getline(source, line);) {
    if (line.compare(0, kInclude.size(), kInclude) != 0) {
      out += line + '\n';
      continue;
    }
    const std::string name = line.substr(kInclude.size(), line.rfind('"') - kInclude.size());
    if (!pasted.insert(name).second) continue;
    std::ifstream file(text(host::kernel_directory(), "/", name));
    if (!file) throw Error("compile", text("the installed package lacks kernels/", name, "."));
    expand(std::move(file), pasted, out);
  }
}

std::unique_ptr<Program> build(const std::string& source, bool portable) {
  Device& device = context().device();
  const std::string key = text(device.compiler_identity(), "\n", source.size(), "\n", source);
  if (const std::optional<std::string> binary = read_cached_binary(key)) {
    try {
      return device.load(*binary);
    } catch (const Error&) {
      // The driver has changed under the same version. The new binary replaces this one.
    }
  }
  if (portable && checks().compile_for_cuda) check_cuda_source(source);
  std::unique_ptr<Program> program = device.compile(source);
  ++stats().compiles;
  write_cached_binary(key, program->binary());
  return program;
}

}  // namespace

std::string include(const std::string& file) { return text(kInclude, file, "\"\n"); }

std::string expand_includes(const std::string& source) {
  std::set<std::string> pasted;
  std::string out;
  expand(std::istringstream(source), pasted, out);
  return out;
}

std::string full_source(const std::string& source) {
  const Context& current = context();
  return define("GF_FP64", current.info().fp64) + define("GF_CPU", current.is_cpu()) +
         define("GF_GROUP", current.group_size()) + expand_includes(include("prelude.cl") + source);
}

std::unique_ptr<Program> build_raw(const std::string& source) { return build(source, false); }

Program& program(const std::string& source) {
  using Programs = std::unordered_map<std::string, std::unique_ptr<Program>>;
  // Never destroyed, like the contexts that the programs belong to.
  static auto& cache = *new std::map<const Context*, Programs>;
  std::unique_ptr<Program>& entry = cache[&context()][source];
  if (!entry) entry = build(full_source(source), true);
  return *entry;
}

Grid grid_of(Index groups, int group_size) {
  if (groups > INT_MAX) throw Error("size", "the work is too large for one launch.");
  Grid grid;
  grid.groups[0] = groups;
  grid.group_shape[0] = group_size > 0 ? group_size : context().group_size();
  return grid;
}

void launch(Queue& queue, Kernel& kernel, const Grid& grid, const Arguments& arguments) {
  if (grid.groups[0] == 0) return;
  queue.launch(kernel, grid, arguments);
  ++stats().launches;
}

}  // namespace gpufuse
