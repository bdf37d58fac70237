// OpenCL C as CUDA C. Built-in functions come from inst/kernels/dialects/opencl_on_cuda.cl.
#include "user_kernels/rewrite.h"

namespace gpufuse::kernels {
namespace {

void refuse_unportable(const Outline& t, std::size_t i) {
  const Token& token = t[i];
  if (t.declares(token.text)) return;
  const char* advice = nullptr;
  if (token.is("sampler_t") || token.begins_with("read_image") ||
      token.begins_with("write_image")) {
    advice = "Pass the image as `__global const float*`, and index it";
  } else if (split_lanes(token.text).second > 4) {
    advice = "Use an array, or vectors of up to 4";
  } else if (token.is("half") || token.begins_with("vload_half")) {
    advice = "Use `float`";
  } else if (token.begins_with("async_work_group") || token.begins_with("work_group_") ||
             token.begins_with("sub_group_")) {
    advice = "Use `__local` memory and `barrier()`";
  }
  if (advice == nullptr) return;
  refuse(token, "`", token.text, "` is OpenCL's own, and the device is a CUDA one.\n", advice,
         ", or choose OpenCL with `gpu_use(\"opencl\")`.");
}

// Whether the qualifier at `i` is of storage, not of what a pointer points to.
bool declares_storage(const Outline& t, const Declaration& owner, std::size_t i) {
  if (owner.parameters != 0 && !owner.has_in_body(i)) return false;
  const std::size_t end = t.find({i, owner.span.end}, ";");
  std::optional<bool> storage;
  for (const Span& part : t.split_at_commas({i, end})) {
    const std::size_t stop = t.find(part, "* = (");
    const bool pointer = t[stop].is("*") || (t[stop].is("(") && t[stop + 1].is("*"));
    if (storage == pointer) {
      refuse(t[i], "one declaration has both an array and a pointer.\nDeclare each on its own.");
    }
    storage = !pointer;
  }
  return storage.value_or(false);
}

bool is_beside_const(const Outline& t, std::size_t i) {
  for (const int step : {-1, 1}) {
    for (std::size_t at = i + step; t[at].kind == Token::word; at += step) {
      if (t[at].is("const")) return true;
    }
  }
  return false;
}

void rewrite_token(Outline& t, const Declaration& owner, std::size_t i) {
  Token& token = t[i];
  // Rewriting may have put text around the word, or erased it.
  const auto replace = [&](const std::string& word) {
    const std::size_t at = token.output.rfind(token.text);
    if (at != std::string::npos) token.output.replace(at, token.text.size(), word);
  };
  if (token.is_any("__kernel kernel")) {
    replace(&owner == &t.kernel() ? "__global__" : "");
  } else if (t.is_space(i, "__global") || t.is_space(i, "__private")) {
    replace("");
  } else if (t.is_space(i, "__local")) {
    replace(declares_storage(t, owner, i) ? "__shared__" : "");
  } else if (t.is_space(i, "__constant")) {
    const bool table = owner.parameters == 0 && !owner.is_type && declares_storage(t, owner, i);
    replace(text(table ? "__constant__ " : "", is_beside_const(t, i) ? "" : "const"));
  } else if (token.is_any("<< >> <<= >>=")) {
    const bool small = constant_value(t.tokens(), {i + 1, i + 2}).value_or(32) < 32 &&
                       !t[i + 2].is_any("+ - * / %");
    if (!small) t.insert_after(i, "GPUFUSE_SHIFT() " + (token.text.size() == 2 ? token.text : "="));
  } else if (token.is("restrict")) {
    replace("__restrict__");
  } else if (token.is_any("reqd_work_group_size work_group_size_hint vec_type_hint")) {
    t.erase({i, t.partner(i + 1) + 1});
  } else if (split_lanes(token.text).second > 1 && t[i - 1].is("(") && t[i + 1].is(")") &&
             t[i + 2].is("(")) {
    // The literal `(float2)(a, b)` would be a cast of a comma expression.
    t.erase({i - 1, i});
    t.erase({i + 1, i + 2});
  }
}

// A __local argument arrives as an offset into the launch's shared memory.
void place_local(Outline& t, const Parameter& parameter) {
  const std::string name = t[parameter.name_position].output;
  const std::string offset = text("gpufuse_offset_", parameter.span.begin);
  if (!name.empty()) {
    const bool bracketed = t[parameter.name_position + 1].is("[");
    const std::string type = t.output({parameter.span.begin, parameter.name_position});
    t.insert_after(t.kernel().body, text(type, bracketed ? "* " : "", name, " = (decltype(", name,
                                         "))(gpufuse_dynamic_memory + ", offset, ");"));
  }
  t.erase(parameter.span);
  t[parameter.span.begin].output = "unsigned " + offset;
}

}  // namespace

void opencl_to_cuda(Outline& t, const std::vector<Parameter>& parameters) {
  for (const Declaration& declaration : t.declarations()) {
    if (!declaration.needed) continue;
    for (std::size_t i = declaration.span.begin; i < declaration.span.end; ++i) {
      refuse_unportable(t, i);
      rewrite_token(t, declaration, i);
    }
    if (declaration.parameters != 0 && &declaration != &t.kernel()) {
      t.insert_before(declaration.span.begin, "__device__");
    }
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.role == Parameter::local) place_local(t, parameter);
  }
}

}  // namespace gpufuse::kernels
