#include "user_kernels/rewrite.h"

#include <utility>

#include "codegen/program.h"
#include "graph/operation.h"

namespace gpufuse::kernels {
namespace {

// Names that are free in one dialect, and keywords or macros in the other.
constexpr std::string_view kReservedInOpenCl =
    "global local constant kernel generic read_only write_only read_write uniform pipe half quad "
    "restrict complex imaginary vec_step MAXFLOAT get_global_id get_local_id get_group_id";
constexpr std::string_view kReservedInCuda =
    "class new delete this template typename namespace using public protected virtual friend "
    "operator try catch throw explicit export mutable constexpr decltype noexcept nullptr typeid "
    "and or not xor compl bitand bitor alignas alignof threadIdx blockIdx blockDim gridDim "
    "warpSize";

// Source that has kernels of both kinds chooses between them with #if.
Dialect dialect_of(const Tokens& tokens, Dialect backend) {
  bool cuda = false;
  bool opencl = false;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    cuda = cuda || tokens[i].is("__global__");
    opencl = opencl || tokens[i].is("__kernel") ||
             (tokens[i].is("kernel") && tokens[i + 1].is_any("void __attribute__"));
  }
  return cuda == opencl ? backend : cuda ? Dialect::cuda : Dialect::opencl;
}

std::string predefined(Dialect dialect, Dialect backend, const DeviceInfo& device) {
  const std::string own = dialect == backend ? device.macros : "";
  if (dialect == Dialect::cuda) {
    // On OpenCL it reads as the first architecture with atomics on doubles.
    return define("__CUDACC__", 1) + define("__CUDACC_RTC__", 1) +
           define("__cplusplus", "201703L") + define("__CUDA_ARCH__", 600) + own;
  }
  std::string lines = define("__OPENCL_VERSION__", 120) + define("__OPENCL_C_VERSION__", 120) +
                      define("__ENDIAN_LITTLE__", 1);
  for (const int minor : {0, 1, 2})
    lines += text("#define CL_VERSION_1_", minor, " 1", minor, "0\n");
  if (dialect != backend)
    lines += define("cl_khr_fp64", 1) + define("cl_khr_int64_base_atomics", 1);
  return lines + own;
}

// Repeats each line that has `$0` for the words of the latest run of `#pragma each` lines.
std::string expand_each(const std::string& source) {
  const std::string directive = "#pragma each";
  std::istringstream lines(source);
  std::string out;
  std::string words;
  bool listing = false;
  for (std::string line; std::getline(lines, line);) {
    const bool continues = std::exchange(listing, line.rfind(directive, 0) == 0);
    if (listing) {
      words = (continues ? words : "") + line.substr(directive.size());
    } else if (line.find("$0") == std::string::npos) {
      out += line + '\n';
    } else {
      std::istringstream each(words);
      for (std::string word; each >> word;) out += substitute(line, {word}) + '\n';
    }
  }
  return out;
}

// The text that goes before the user's, from inst/kernels/dialects.
std::string support_code(const Outline& t, Dialect backend, const DeviceInfo& device) {
  std::string files = backend == Dialect::opencl ? include("dialects/opencl.cl") : "";
  if (t.dialect() == Dialect::cuda || backend == Dialect::cuda)
    files += include("dialects/headers.cl");
  if (t.dialect() == Dialect::cuda && backend == Dialect::opencl) {
    files += include("dialects/cuda_on_opencl.cl") + include("dialects/cuda_math_on_opencl.cl");
  } else if (t.dialect() == Dialect::opencl && backend == Dialect::cuda) {
    bool vectors = false;
    t.for_each_needed(
        [&](std::size_t i) { vectors = vectors || split_lanes(t[i].text).second > 1; });
    files += include("dialects/opencl_on_cuda.cl");
    if (vectors) files += include("dialects/opencl_vectors_on_cuda.cl");
  } else if (backend == Dialect::cuda) {
    files += include("dialects/cuda.cl");
  }
  return define("GPUFUSE_FP64", device.fp64) + expand_each(expand_includes(files));
}

// The user's names and the support code's each get a prefix, so that neither meets the other's or
// the compiler's.
void rename(Outline& t, const std::string& support, Dialect backend) {
  std::set<std::string> supported;
  for (const Token& token : tokenise(support)) {
    if (token.begins_with(kPrefix)) supported.insert(token.text.substr(std::strlen(kPrefix)));
  }
  const bool foreign = t.dialect() != backend;
  const std::string_view reserved = backend == Dialect::cuda ? kReservedInCuda : kReservedInOpenCl;
  // A kernel may be named for a function that it calls, or for a component such as `.x`.
  std::set<std::string> own;
  for (const Declaration& declaration : t.declarations()) {
    if (!declaration.needed || &declaration == &t.kernel()) continue;
    for (const std::size_t i : declaration.names) {
      if (!t[i].is_any("x y z w")) own.insert(t[i].text);
    }
  }
  for (std::size_t i = 1; i < t.tokens().size(); ++i) {
    Token& token = t[i];
    if (token.kind != Token::word) continue;
    const bool is_own = own.count(token.text) > 0;
    const bool from_std = t[i - 1].is("::") && t[i - 2].is("std") && !t[i - 3].is("::");
    if (from_std && !t.declares("std")) t.erase({i - 2, i});
    if (token.begins_with(kPrefix) || token.begins_with("GPUFUSE_") ||
        (foreign && (is_own || token.is_any(reserved)))) {
      token.output = kUserPrefix + token.text;
    } else if (!is_own && supported.count(token.text) > 0 && (from_std || !t[i - 1].is("::"))) {
      token.output = kPrefix + token.text;
    }
  }
}

void drop_unneeded(Outline& t, Dialect backend) {
  const bool foreign = t.dialect() != backend;
  for (const Declaration& declaration : t.declarations()) {
    if (declaration.needed) continue;
    // CUDA source often comes with the host code that launches it.
    const Span head{declaration.span.begin, declaration.parameters};
    const bool on_host =
        t.dialect() == Dialect::cuda && t.find(head, "__device__ constexpr") == head.end;
    if (foreign || declaration.is_kernel || on_host) t.erase(declaration.span);
  }
  for (std::size_t i = 1; i < t.tokens().size(); ++i) {
    if (t[i].begins_with("#include")) {
      // Where the header is absent or of no use, only code that needs it fails.
      const std::string header = t[i].text.substr(t[i].text.find('<'));
      t[i].output = backend == Dialect::cuda
                        ? text("#if __has_include(", header, ")\n", t[i].text, "\n#endif")
                        : "";
    }
    if (foreign && t[i].kind == Token::directive && !t[i].begins_with("#pragma unroll")) {
      t.erase({i, i + 1});
    }
    if (t[i].is("using") && t[i + 1].is("namespace") && t[i + 2].is("std")) t.erase({i, i + 3});
  }
}

// Names the kernel, and gives it the arguments that the launch adds.
void write_entry(Outline& t, const Rewritten& kernel, Dialect backend) {
  const Declaration& entry = t.kernel();
  const bool cuda = backend == Dialect::cuda;
  t[entry.names[0]].output = kEntry;
  for (std::size_t i = entry.span.begin; i < entry.parameters; ++i) {
    if (t[i].is_any("extern static inline \"C\"")) t.erase({i, i + 1});
  }
  if (cuda) t.insert_before(entry.span.begin, "extern \"C\"");

  std::vector<std::string> added;
  bool has_own = false;
  for (const Parameter& parameter : kernel.parameters) {
    if (parameter.span.end == 0) {
      added.emplace_back(cuda ? "unsigned" : "__local ulong4* gpufuse_dynamic_memory");
      continue;
    }
    has_own = true;
    t.erase({t.find(parameter.span, "="), parameter.span.end});
    if (cuda || parameter.role != Parameter::scalar) continue;
    // OpenCL forbids arguments of type bool and size_t.
    const Element& element = *parameter.element;
    if (element.type == Type::logical || (element.is_integer() && element.size == 8)) {
      const std::string name = t[parameter.name_position].output;
      t.erase(parameter.span);
      t[t.find(parameter.span, "=") - 1].output =
          text(element.size == 1 ? "uchar" : element.name, " ", name);
    }
  }
  if (!has_own) t.erase(t.inside(entry.parameters));

  std::string beyond;
  for (int axis = 0; axis < 3 && kernel.groups.paddable; ++axis) {
    const char letter = "xyz"[axis];
    added.push_back(text("unsigned long gpufuse_size_", letter));
    beyond += axis > 0 ? " | (" : "(";
    beyond += cuda ? text("(unsigned long)blockIdx.", letter, " * blockDim.", letter,
                          " + threadIdx.", letter)
                   : text("get_global_id(", axis, ")");
    beyond += text(" >= gpufuse_size_", letter, ")");
  }
  if (kernel.groups.paddable) {
    t.insert_after(entry.body, text("if (", beyond, ") return;"));
    for (const Span& query : kernel.groups.size_queries) {
      const char axis = t[query.begin + 2].text[0];
      t.erase(query);
      t[query.begin].output = t.dialect() == Dialect::cuda
                                  ? text("(unsigned)gpufuse_size_", axis)
                                  : text("gpufuse_size_", "xyz"[axis - '0']);
    }
  }
  std::string list;
  for (const std::string& parameter : added)
    list += (has_own || !list.empty() ? ", " : "") + parameter;
  t.insert_before(t.partner(entry.parameters), list);
}

// Every token stays on the line that the user wrote it on.
std::string write_out(const Outline& t) {
  std::string code;
  int line = 0;
  for (const Token& token : t.tokens()) {
    if (token.output.empty()) continue;
    if (line == 0 || token.line < line || token.kind == Token::directive) {
      code += text("\n#line ", token.line, " \"", kSourceLabel, "\"\n");
    } else {
      code.append(token.line - line, '\n');
    }
    code += token.output + ' ';
    line = token.kind == Token::directive ? 0 : token.line;
  }
  return code + '\n';
}

}  // namespace

Rewritten rewrite(const std::string& source, const std::string& name, const DeviceInfo& device) {
  const Dialect backend = device.capabilities.dialect;
  const Tokens tokens = tokenise(source);
  const Dialect dialect = dialect_of(tokens, backend);
  Outline t(preprocess(tokens, predefined(dialect, backend, device)), dialect, name);

  Rewritten kernel{t.name(t.kernel()), read_parameters(t), read_group_use(t), false, ""};
  t.for_each_needed([&](std::size_t i) {
    kernel.prints = kernel.prints || t[i].is("printf");
    if (t[i].is("double") && !device.fp64) {
      refuse(t[i], "the device has no double precision.\nUse `float`.");
    }
  });
  const std::string support = support_code(t, backend, device);
  rename(t, support, backend);
  drop_unneeded(t, backend);
  write_entry(t, kernel, backend);
  if (dialect == Dialect::opencl && backend == Dialect::cuda) opencl_to_cuda(t, kernel.parameters);
  if (dialect == Dialect::cuda && backend == Dialect::opencl) cuda_to_opencl(t);
  kernel.code = support + write_out(t);
  return kernel;
}

}  // namespace gpufuse::kernels
