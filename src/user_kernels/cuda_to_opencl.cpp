// CUDA C as OpenCL C. Built-in functions come from inst/kernels/dialects/cuda_on_opencl.cl.
#include <algorithm>

#include "user_kernels/rewrite.h"

namespace gpufuse::kernels {
namespace {

void refuse_unportable(const Outline& t, std::size_t i) {
  const Token& token = t[i];
  if (t.declares(token.text) || token.output.empty()) return;
  const char* advice = nullptr;
  if (token.is_any("tex1D tex1Dfetch tex2D tex3D surf2Dread surf2Dwrite cudaTextureObject_t") ||
      (token.is("texture") && t[i + 1].is("<"))) {
    advice = "Pass the texture as `const float*`, and index it";
  } else if (token.is_any("warpSize __syncwarp __activemask __any_sync __all_sync __ballot_sync") ||
             token.begins_with("__shfl") || token.begins_with("__syncthreads_")) {
    advice = "Exchange values through `__shared__` memory and `__syncthreads()`";
  } else if (token.is_any("template class namespace operator new delete asm")) {
    advice = "Use plain C functions, structs and macros";
  } else if (token.is("&") && (t.is_type(i - 1) || t[i - 1].is("auto"))) {
    advice = "Pass a pointer in place of the reference";
  }
  if (advice == nullptr) return;
  refuse(token, "`", token.text, "` here is CUDA's own, and the device is an OpenCL one.\n", advice,
         ", or choose a CUDA device with `gpu_use(\"cuda\")`.");
}

// OpenCL's `long` has 64 bits, and it has no `long long`, in literals or in formats either.
void shorten_long_long(Token& token) {
  std::string& out = token.output;
  if (token.kind == Token::number) {
    out.erase(std::remove(out.begin(), out.end(), '\''), out.end());
    const std::size_t at = std::min(out.find("ll"), out.find("LL"));
    if (at != std::string::npos) out.erase(at, 1);
    return;
  }
  for (std::size_t at = out.find('%'); at < out.size(); at = out.find('%', at + 1)) {
    at = out.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string::npos) return;
    if (out.compare(at, 2, "ll") == 0 || out.compare(at, 2, "lf") == 0) out.erase(at, 1);
    if (out[at] == 'z') out[at] = 'l';
  }
}

void rewrite_token(Outline& t, const Declaration& owner, std::size_t i) {
  Token& token = t[i];
  if (token.output.empty()) return;
  if (token.kind == Token::number || token.kind == Token::quoted) shorten_long_long(token);

  if (token.is("__global__")) {
    token.output = "__kernel";
  } else if (token.is_any("__device__ __host__ __forceinline__ __noinline__ __inline__ inline "
                          "__constant__ static register") ||
             (token.is("long") && t[i + 1].is("long"))) {
    if (token.is("static") && owner.has_in_body(i) &&
        !t[i + 1].is_any("const constexpr __shared__")) {
      refuse(token, "OpenCL has no static variables.\nPass an array as an argument.");
    }
    t.erase({i, i + 1});
  } else if (token.is("constexpr")) {
    token.output = i < owner.parameters ? "" : "const";
  } else if (token.is("auto")) {
    token.output = "__auto_type";
  } else if (token.is("__launch_bounds__")) {
    t.erase({i, t.partner(i + 1) + 1});
  } else if (token.is("extern") && t[i + 1].is("\"C\"")) {
    t.erase({i, i + 2});
    if (!t[i + 2].is("{")) return;
    t.erase({i + 2, i + 3});
    t.erase({t.partner(i + 2), t.partner(i + 2) + 1});
  } else if (token.is_any("static_cast reinterpret_cast const_cast") && t[i + 1].is("<")) {
    const std::size_t close = t.find({i, owner.span.end}, ">");
    if (!t[close + 1].is("(")) return;
    token.output = "(";
    t[i + 1].output = "(";
    t[close].output = ")";
    t.insert_after(t.partner(close + 1), ")");
  } else if (t.is_type(i) && t[i + 1].is("(") && !t[i + 2].is("*") && owner.has_in_body(i)) {
    // float(x)
    token.output = "((" + token.output + ")";
    t.insert_after(t.partner(i + 1), ")");
  } else if (token.is("using") && t[i + 2].is("=")) {
    token.output = "typedef";
    t.insert_before(t.find({i, owner.span.end}, ";"), t[i + 1].output);
    t.erase({i + 1, i + 3});
  }
}

// Outside functions C needs a typedef for each tag, and OpenCL allows only constants.
void rewrite_file_scope(Outline& t, const Declaration& declaration) {
  const Span span = declaration.span;
  if (declaration.names.empty() || declaration.parameters != 0) return;
  if (t[span.begin].is_any("struct union enum") && t[span.begin + 2].is("{")) {
    const std::string alias =
        text("typedef ", t.output({span.begin, span.begin + 2}), t[span.begin + 1].output, ";");
    return t.insert_after(span.end - 1, alias);
  }
  if (declaration.is_type || t.find(span, "__shared__") < span.end) return;
  if (t.find(span, "const constexpr __constant__") == span.end || t.find(span, "=") == span.end) {
    refuse(t[declaration.names[0]],
           "on OpenCL a variable outside functions must be a constant with "
           "a value.\nPass `",
           t.name(declaration), "` to the kernel as an argument.");
  }
  t.insert_before(span.begin, "__constant");
}

// OpenCL declares local memory only in a kernel's outermost block.
void place_shared(Outline& t, const Declaration& owner, std::size_t i) {
  const Declaration& kernel = t.kernel();
  if (owner.parameters != 0 && &owner != &kernel) {
    refuse(t[i],
           "on OpenCL only the kernel itself can declare `__shared__` memory.\nDeclare it "
           "there, and pass a pointer to `",
           t.name(owner), "()`.");
  }
  Span span{i, std::min(t.find({i, owner.span.end}, ";") + 1, owner.span.end)};
  while (span.begin > owner.span.begin && t[span.begin - 1].kind == Token::word) --span.begin;
  t[i].output = "__local";
  if (is_dynamic_shared(t, i)) {
    const std::size_t bracket = t.find(span, "[");
    if (!t[bracket].is("[")) refuse(t[i], "`extern __shared__` needs an array, as in `float s[]`.");
    const std::size_t keyword = t.find(span, "extern");
    t.erase({keyword, keyword + 1});
    t.erase({bracket, t.partner(bracket) + 1});
    t[bracket - 1].output = text("(*", t[bracket - 1].output, ")");
    t.insert_before(span.end - 1, "= (__local void*)gpufuse_dynamic_memory");
  }
  // After the last statement of the outermost block that ends before the declaration.
  std::size_t place = kernel.body;
  for (std::size_t at = place + 1; &owner == &kernel && t.partner(at) < span.begin;
       at = t.partner(at) + 1) {
    const std::size_t last = t.partner(at);
    if (t[last].is(";") && !t[last + 1].is_any("else while")) place = last;
    if (last + 1 == span.begin) return;
  }
  if (place + 1 == span.begin) return;
  const std::string code = t.output(span);
  t.erase(span);
  t.insert_after(place, code);
}

}  // namespace

void cuda_to_opencl(Outline& t) {
  t.for_each_needed([&](std::size_t i) { refuse_unportable(t, i); });
  for (const Declaration& declaration : t.declarations()) {
    if (!declaration.needed) continue;
    for (std::size_t i = declaration.span.begin; i < declaration.span.end; ++i) {
      rewrite_token(t, declaration, i);
    }
    rewrite_file_scope(t, declaration);
  }
  add_address_spaces(t);
  for (const Declaration& declaration : t.declarations()) {
    for (std::size_t i = declaration.span.begin; declaration.needed && i < declaration.span.end;
         ++i) {
      if (t[i].is("__shared__")) place_shared(t, declaration, i);
    }
  }
}

}  // namespace gpufuse::kernels
