#include "translate/result.h"

namespace gpufuse::translate {
namespace {

// Describes a value, and appends the vectors in it to `leaves`.
Result described(Translator& translator, const Value& value, std::vector<Value>& leaves) {
  Code& code = translator.code;
  const Layout& layout = value.layout;
  if (value.kind == Value::Kind::function) code.refuse("its result is a function");
  if (!layout.classes.empty()) {
    code.refuse(text("its result has the class \"", layout.classes[0], "\""),
                "return the numbers that you need from it");
  }
  const bool is_plain = value.kind == Value::Kind::numbers || !value.maybe_matrix();
  if (!is_plain || !layout.levels.none() || !layout.extra.empty()) {
    code.refuse("its result has attributes other than names and two dimensions",
                "return the numbers that you need from it");
  }
  Result result{value.kind, value.type, !value.runtime_type.empty(), value.length, layout};
  result.strings = value.strings;
  if (value.kind == Value::Kind::numbers) leaves.push_back(value);
  if (value.kind != Value::Kind::list) return result;
  if (value.length.known < 0) code.refuse("the length of the list that it returns is not known");
  for (const Value& part : translator.parts(value)) {
    result.parts.push_back(described(translator, part, leaves));
  }
  return result;
}

bool has_unknown_names(const Result& result) {
  const Layout& layout = result.layout;
  return layout.names.unknown || layout.row_names.unknown || layout.col_names.unknown ||
         std::any_of(result.parts.begin(), result.parts.end(), has_unknown_names);
}

void write_elements(Code& code, const Value& result) {
  if (!result.runtime_type.empty()) code.line("call->type = ", result.runtime_type, ";");
  if (!result.length.invariant) {
    code.line("call->detail = ", result.length.code, ";");
    code.require(result.length.code + " == call->width", "the results differ in length",
                 Fault::Kind::width);
  }
  if (result.length.most <= kShort) {
    return code.loop(result.length, [&](const Text& i) {
      code.line("if (GF_LANE == 0) GF_OUTPUT(", i, ", ", result.at(i), ");");
    });
  }
  code.charge_elements(result.length);
  // No barrier follows this loop, so a work-item that gives up in it can simply leave.
  code.line("call->is_divided = 1;");
  code.shared_loop(result.length,
                   [&](const Text& i) { code.line("GF_OUTPUT(", i, ", ", result.at(i), ");"); });
}

std::vector<Text> header_of(const Value& leaf) {
  std::vector<Text> header;
  if (!leaf.runtime_type.empty()) header.push_back(leaf.runtime_type);
  if (leaf.length.known < 0) header.push_back(leaf.length.code);
  if (leaf.maybe_matrix()) {
    header.insert(header.end(),
                  {leaf.layout.is_matrix, leaf.layout.rows.code, leaf.layout.cols.code});
  }
  return header;
}

void write_packed(Code& code, const std::vector<Value>& leaves) {
  Extent total;
  for (const Value& leaf : leaves) {
    if (leaf.maybe_null) require_nonempty(code, leaf.length, "a result may be NULL");
    const Extent header = Extent::of(static_cast<Index>(header_of(leaf).size()));
    total = sum_of(code, sum_of(code, total, header), leaf.length);
  }
  code.line("call->detail = ", total.code, ";");
  code.require(total.code + " <= call->width", "the result is too long", Fault::Kind::width);
  const Text place = code.counter();
  const auto write = [&](const Text& number) {
    code.line("if (GF_LANE == 0) GF_OUTPUT(", place, ", ", number, ");");
    code.line("++", place, ";");
  };
  for (const Value& leaf : leaves) {
    for (const Text& number : header_of(leaf)) write(number);
    code.loop(leaf.length,
              [&](const Text& i) { write(code.convert(leaf.at(i), leaf.type, Type::float64)); });
  }
}

}  // namespace

void write_result(Translator& translator, const Value& result, Packing packing, Compiled& out) {
  Code& code = translator.code;
  std::vector<Value> leaves;
  out.result = described(translator, result, leaves);
  out.is_packed = packing == Packing::always || result.kind != Value::Kind::numbers ||
                  (packing == Packing::to_keep_dimensions && !out.result.has_fixed_dimensions());
  if (out.is_packed && has_unknown_names(out.result)) {
    code.refuse("the names in its result are not known before it runs",
                "remove them with `unname()`");
  }
  out.result_type = out.is_packed ? Type::float64 : result.type;
  out.result_type_varies = !out.is_packed && out.result.type_varies;
  out.result_length = out.is_packed ? Extent::varying("") : result.length;
  if (out.is_packed) return write_packed(code, leaves);
  write_elements(code, result);
}

}  // namespace gpufuse::translate
