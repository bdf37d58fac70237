#include "algorithms/reduce/accumulator.h"

#include <algorithm>
#include <cctype>

#include "codegen/program.h"

namespace gpufuse {

std::string accumulator_file(std::string name) {
  std::replace(name.begin(), name.end(), '_', '-');
  return text("accumulators/", name, ".cl");
}

std::string accumulator_type(const std::string& name) {
  std::string type;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word = i == 0 || name[i - 1] == '_';
    if (name[i] != '_') type += starts_word ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return type;
}

Reducer make_reducer(const std::string& name, const std::string& operands, Type result,
                     const std::vector<std::string>& outputs, const std::string& definitions) {
  std::string source = definitions + include(accumulator_file(name));
  append(
      source, "typedef ", accumulator_type(name), " Accumulator;\ntypedef ", about(result).c_name,
      " Result;\n#define acc_empty ", name, "_empty\n#define acc_merge ", name, "_merge\n",
      "#define GF_ACCUMULATE(acc, values, position) acc = ", name, "_add(acc, ", operands, ")\n",
      "GF_FN void acc_finish(Accumulator acc, i64 count, GF_GLOBAL Result* out, i64 stride) {\n");
  for (std::size_t j = 0; j < outputs.size(); ++j) {
    append(source, "  out[", j, " * stride] = ", outputs[j], ";\n");
  }
  return {std::move(source += "}\n"), result, static_cast<int>(outputs.size())};
}

}  // namespace gpufuse
