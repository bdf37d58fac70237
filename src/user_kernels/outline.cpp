#include "user_kernels/outline.h"

#include <algorithm>
#include <utility>

namespace gpufuse::kernels {
namespace {

constexpr std::string_view kLaneTypes =
    "char uchar short ushort int uint long ulong longlong ulonglong float double";
constexpr std::string_view kOtherTypes =
    "void bool signed unsigned size_t ptrdiff_t int8_t uint8_t int16_t uint16_t int32_t uint32_t "
    "int64_t uint64_t dim3";
// Words whose brackets are not a function's.
constexpr std::string_view kAttributes =
    "__attribute__ __launch_bounds__ __align__ __declspec alignas decltype sizeof static_assert "
    "__maxnreg__ __cluster_dims__";

}  // namespace

std::pair<std::string, int> split_lanes(const std::string& word) {
  const std::size_t digits = word.find_last_not_of("0123456789") + 1;
  const std::string stem = word.substr(0, digits);
  const std::string lanes = word.substr(digits);
  if (!is_among(lanes, "2 3 4 8 16") || !is_among(stem, kLaneTypes)) return {word, 1};
  return {stem, std::stoi(lanes)};
}

Outline::Outline(Tokens tokens, Dialect dialect, const std::string& name)
    : tokens_(std::move(tokens)), dialect_(dialect) {
  tokens_.insert(tokens_.begin(), Token());
  for (Token& token : tokens_) token.output = token.text;
  pair_brackets();
  for (std::size_t at = 1; at < tokens_.size(); at = declarations_.back().span.end) {
    declarations_.push_back(read_declaration(at));
    for (const std::size_t position : declarations_.back().names) {
      declared_.insert(tokens_[position].text);
      if (declarations_.back().is_type) types_.insert(tokens_[position].text);
    }
  }
  choose_kernel(name);
  mark_needed();
}

void Outline::refuse_work() {
  throw Error("size", text("`code` takes more than the limit of ", kMaxSteps,
                           " steps to read.\nSplit its longest statements, or pass tables as "
                           "arguments."));
}

void Outline::pair_brackets() {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    const Token& token = tokens_[i];
    partners_.push_back(i);
    if (token.is_any("( [ {")) {
      open.push_back(i);
      if (open.size() > kMaxNesting) {
        refuse(token, "brackets are nested beyond the limit of ", kMaxNesting, ".");
      }
    } else if (token.is_any(") ] }")) {
      const std::string_view opener = token.is(")") ? "(" : token.is("]") ? "[" : "{";
      if (!open.empty() && tokens_[open.back()].is(opener)) {
        std::swap(partners_[i], partners_[open.back()]);
        open.pop_back();
      } else if (open.empty() || tokens_[open.back()].is("{")) {
        refuse(token, "this `", token.text, "` has no `", opener, "`.");
      } else {
        break;
      }
    } else if (token.kind == Token::quoted &&
               (token.text.size() == 1 || token.text.back() != token.text[0])) {
      refuse(token, "this `", token.text[0], "` is never closed.");
    }
  }
  if (!open.empty())
    refuse(tokens_[open.back()], "this `", tokens_[open.back()].text, "` is never closed.");
}

Declaration Outline::read_declaration(std::size_t begin) const {
  const Outline& t = *this;
  Declaration found;
  found.span = {begin, begin + 1};
  // The braces of namespaces and of extern "C" stand alone, so that what they hold is top-level.
  if (t[begin].kind == Token::directive || t[begin].is_any("} ;")) return found;
  if (t[begin].is("namespace") || (t[begin].is("extern") && t[begin + 2].is("{"))) {
    found.span.end = std::min(find({begin, tokens_.size()}, "{ ;") + 1, tokens_.size());
    return found;
  }
  found.is_type = t[begin].is_any("typedef using");
  bool in_value = false;
  bool in_template = false;
  bool is_operator = false;
  std::size_t i = begin;
  for (; i < tokens_.size() && !t[i].is_any("; }"); i = partner(i) + 1) {
    const Token& token = t[i];
    if (token.is("template") || in_template) {
      in_template = !token.is_any("> >>");
    } else if (token.is("{") && found.parameters != 0 && !in_value) {
      found.body = i;
      i = partner(i);
      break;
    } else if (found.parameters != 0) {
      continue;
    } else if (token.is_any("= ,") && !is_operator) {
      in_value = token.is("=");
    } else if (in_value) {
      continue;
    } else if (token.is("(") && !t[i - 1].is_any(kAttributes) && !found.is_type) {
      found.parameters = i;
      found.names.clear();
      if (!is_operator && t[i - 1].kind == Token::word) found.names = {i - 1};
    } else if (token.is("operator")) {
      is_operator = true;
    } else if (dialect_ == Dialect::cuda ? token.is("__global__")
                                         : token.is_any("__kernel kernel")) {
      found.is_kernel = true;
    } else if (token.kind == Token::word && t[i + 1].is_any("[ = , ; {") &&
               !token.is_any("struct union enum") && !t[i - 1].is_any(":: namespace")) {
      found.names.push_back(i);
      found.is_type = found.is_type || t[i - 1].is_any("struct union enum class");
    }
  }
  found.span.end = std::min(i + 1, tokens_.size());
  found.is_kernel = found.is_kernel && found.parameters != 0 && !found.names.empty();
  return found;
}

const std::string& Outline::name(const Declaration& declaration) const {
  return tokens_[declaration.names.empty() ? 0 : declaration.names[0]].text;
}

void Outline::choose_kernel(const std::string& wanted) {
  std::string known;
  std::vector<std::size_t> matches;
  for (std::size_t i = 0; i < declarations_.size(); ++i) {
    if (!declarations_[i].is_kernel || declarations_[i].body == 0) continue;
    const std::string& own = name(declarations_[i]);
    if (known.size() < 500) known += text(known.empty() ? "" : ", ", "\"", own, "\"");
    if (wanted.empty() || wanted == own) matches.push_back(i);
  }
  if (known.empty()) {
    throw Error("compile",
                "`code` defines no kernel.\nOne begins `__kernel void name(...) {` in OpenCL C, or "
                "`__global__ void name(...) {` in CUDA C.");
  }
  if (matches.size() != 1) {
    throw Error("argument", text("`name` must choose one kernel",
                                 wanted.empty() ? "" : ", which \"" + wanted + "\" does not",
                                 ".\n`code` defines ", known, "."));
  }
  kernel_ = matches[0];
}

void Outline::mark_needed() {
  std::multimap<std::string, Declaration*> unreached;
  std::vector<const Declaration*> pending;
  for (Declaration& declaration : declarations_) {
    declaration.needed =
        declaration.parameters == 0 || declaration.names.empty() || &declaration == &kernel();
    if (declaration.needed) {
      pending.push_back(&declaration);
    } else if (name(declaration) != name(kernel()) || !declaration.is_kernel) {
      unreached.emplace(name(declaration), &declaration);
    }
  }
  while (!pending.empty()) {
    const Span span = pending.back()->span;
    pending.pop_back();
    for (std::size_t i = span.begin; i < span.end; ++i) {
      const auto [first, last] = unreached.equal_range(tokens_[i].text);
      for (auto entry = first; entry != last; ++entry) {
        charge(1);
        // A variable may share the name of another kernel.
        if (entry->second->is_kernel && !(*this)[i + 1].is_any("( <<")) continue;
        if (!std::exchange(entry->second->needed, true)) pending.push_back(entry->second);
      }
      if (first != last && first->second->needed) unreached.erase(first, last);
    }
  }
}

std::size_t Outline::find(Span span, std::string_view words) const {
  for (std::size_t i = span.begin; i < span.end; i = partner(i) + 1) {
    if ((*this)[i].is_any(words) || partner(i) < i) return i;
  }
  return span.end;
}

std::vector<Span> Outline::split_at_commas(Span span) const {
  std::vector<Span> parts;
  for (std::size_t at = span.begin; at < span.end; at = parts.back().end + 1) {
    parts.push_back({at, find({at, span.end}, ",")});
  }
  return parts;
}

bool Outline::is_type(std::size_t i) const {
  const Token& token = (*this)[i];
  return token.kind == Token::word &&
         (token.is_any(kLaneTypes) || token.is_any(kOtherTypes) || types_.count(token.text) > 0 ||
          split_lanes(token.text).second > 1);
}

bool Outline::is_pointer_star(std::size_t i) const {
  return (*this)[i].is("*") && (is_type(i - 1) || (*this)[i - 1].is_any("const volatile auto"));
}

bool Outline::is_space(std::size_t i, std::string_view space) const {
  const std::string_view word = (*this)[i].text;
  if (dialect_ == Dialect::opencl) return word == space || word == space.substr(2);
  return (space == "__local" && word == "__shared__") ||
         (space == "__constant" && word == "__constant__");
}

void Outline::erase(Span span) {
  for (std::size_t i = span.begin; i < span.end; ++i) (*this)[i].output.clear();
}

void Outline::insert_before(std::size_t i, const std::string& code) {
  charge((*this)[i].output.insert(0, code + " ").size());
}

void Outline::insert_after(std::size_t i, const std::string& code) {
  (*this)[i].output += " " + code;
}

std::string Outline::output(Span span) const {
  std::string code;
  for (std::size_t i = span.begin; i < span.end; ++i) code += (*this)[i].output + " ";
  charge(code.size());
  return code;
}

}  // namespace gpufuse::kernels
