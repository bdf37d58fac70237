#include "codegen/emitter.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "codegen/program.h"
#include "memory/transfer.h"

namespace gpufuse {
namespace {

// OpenCL guarantees 1,024 bytes of arguments. This leaves 128 to the kernel round the expression.
constexpr std::size_t kMaxArguments = 112;
// A scalar step this costly moves to the prologue.
constexpr int kWorthHoisting = 8;

}  // namespace

Emitter::Emitter(const std::vector<NodePtr>& roots, Index rows, Index cols)
    : rows_(rows), cols_(cols), root_walk_{0, 1, cols > 1 ? rows : 0} {
  values_.reserve(2 * roots[0]->nodes_held);
  arguments_.add(context().warning_word());
  parameters_ = "volatile GF_GLOBAL int* gf_warnings";
  parameter_names_ = "gf_warnings";
  for (std::size_t i = 0; i < roots.size(); ++i) {
    const Value value = emit(*roots[i], {root_walk_, ""});
    const std::string number = std::to_string(i);
    value_types_ += "typedef " + std::string(about(value.type).c_name) + " Value" + number + ";\n";
    value_fields_ += " Value" + number + " v" + number + ";";
    compute_ += "  out.v" + number + " = " + value.name + ";\n";
  }
}

bool Emitter::fits() const { return arguments_.values().size() < kMaxArguments; }

bool Emitter::may_warn() const {
  return compute_.find("flags") != std::string::npos ||
         prologue_.find("flags") != std::string::npos;
}

template <typename T>
std::string Emitter::parameter(const std::string& type, T value) {
  std::string name = text('a', arguments_.values().size());
  arguments_.add(value);
  append(parameters_, ", ", type, ' ', name);
  append(parameter_names_, ", ", name);
  return name;
}

std::string Emitter::fetched(const std::string& type, const std::string& code) {
  const std::string field = text('x', fields_++);
  append(input_fields_, ' ', type, ' ', field, ';');
  append(fetch_, "  in.", field, " = ", code, ";\n");
  return "in." + field;
}

Emitter::Value Emitter::assign(Type type, const std::string& code, bool uniform, int cost,
                               const std::string& if_nan) {
  const std::string name = text('t', variables_++);
  const auto declare = [&](std::string& body, const std::string& value) {
    append(body, "  ", about(type).c_name, ' ', name, " = ", value, ";\n");
  };
  const auto compute = [&](std::string& body) {
    declare(body, code);
    if (!if_nan.empty())
      append(body, "  if (", name, " != ", name, ") ", name, " = ", if_nan, ";\n");
  };

  if (uniform) compute(prologue_);
  if (uniform && cost >= kWorthHoisting && is_floating(type) && rows_ * cols_ > 1) {
    append(prologue_, "  hoisted[", hoisted_, "] = ", name, ";\n");
    declare(compute_, fetched("real", text("gf_hoisted[", hoisted_++, ']')));
  } else {
    compute(compute_);
    cost_ += cost;
  }
  return {name, type, uniform};
}

Emitter::Value Emitter::emit(const Node& node, const Place& place) {
  if (!fits()) return {"0", node.type, false};
  if (is_complex(node.type)) files_.insert("complex.cl");
  static const Place kAnywhere;
  const Place& where = node.length == 1 || node.kind == Kind::constant ? kAnywhere : place;
  const auto [first, last] = values_.equal_range(&node);
  for (auto known = first; known != last; ++known) {
    if (known->second.first == where.key()) return known->second.second;
  }
  Value value = emit_new(node, where);
  values_.emplace(&node, std::pair(where.key(), value));
  return value;
}

Emitter::Value Emitter::emit_new(const Node& node, const Place& place) {
  switch (node.kind) {
    case Kind::stored:
      return load(node, place);
    case Kind::constant:
      return constant(node);
    case Kind::literal:
      return {"(" + std::to_string(static_cast<int>(node.value)) + ")", node.type, true};
    case Kind::position:
      return assign(Type::index, node.length == 1 ? "0" : position(place), place.uniform());
    case Kind::view:
      return emit(*node.inputs[0], through(node.view, place));
    case Kind::gather:
      return gather(node, place);
    default:
      return apply(node, place);
  }
}

Emitter::Value Emitter::load(const Node& node, const Place& place) {
  const std::string type = about(node.type).c_name;
  std::string& pointer = pointers_[node.buffer.get()];
  if (pointer.empty()) {
    pointer = parameter("const GF_GLOBAL " + type + "* restrict", node.buffer->memory());
    buffers_.push_back(node.buffer);
  }
  const std::string code = pointer + "[" + (node.length == 1 ? "0" : position(place)) + "]";
  if (!place.uniform()) ++loads_;
  if (!place.computed.empty()) return assign(node.type, code, false);
  transposes_ |= std::abs(place.walk.col_step) == 1 && std::abs(place.walk.row_step) > 1;
  return {fetched(type, code), node.type, place.uniform()};
}

Emitter::Value Emitter::constant(const Node& node) {
  const Type part = part_type(node.type);
  const std::string type = about(part).c_name;
  const auto integer = [&] {
    return std::isnan(node.value) ? kNaInteger : static_cast<int>(node.value);
  };
  const std::string name = part == Type::float64   ? parameter(type, node.value)
                           : part == Type::float32 ? parameter(type, narrow(node.value))
                           : part == Type::index   ? parameter(type, node.index_value)
                                                   : parameter(type, integer());
  if (part != node.type) return assign(node.type, conversion_code(name, part, node.type), true);
  return {name, node.type, true};
}

Emitter::Value Emitter::apply(const Node& node, const Place& place) {
  const Operation& operation = *node.operation;
  if (!operation.file.empty()) files_.insert(operation.file);

  std::vector<std::string> operands;
  std::vector<std::string> numbers;
  std::vector<std::string> varying;
  operands.reserve(node.inputs.size());
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    Value value = emit(*node.inputs[i], place);
    const Type type = operand_type(node, i);
    const std::string converted = conversion_code(value.name, value.type, type);
    if (converted != value.name) value = assign(type, converted, value.uniform, 1);
    operands.push_back(value.name);
    if (operation.checks_nan && is_floating(type)) numbers.push_back(value.name);
    if (!value.uniform) varying.push_back("$" + std::to_string(i));
  }
  if (operation.rule == Rule::conversion) return {operands[0], node.type, varying.empty()};

  std::vector<std::string> prepared;
  for (const std::string& code : operation.prepare) {
    bool uniform = true;
    for (const std::string& operand : varying) uniform &= code.find(operand) == std::string::npos;
    // A later step may use an earlier one.
    for (std::size_t i = 0; i < prepared.size(); ++i) {
      const std::string step = "$p" + std::to_string(i);
      if (code.find(step) != std::string::npos) {
        uniform &= std::find(varying.begin(), varying.end(), step) == varying.end();
      }
    }
    if (!uniform) varying.push_back("$p" + std::to_string(prepared.size()));
    const std::string step = substitute(code, operands, prepared);
    prepared.push_back(assign(context().real_type(), step, uniform, kWorthHoisting).name);
  }
  return assign(node.type, substitute(operation.code_for(node.operand_type), operands, prepared),
                varying.empty(), operation.cost, numbers.empty() ? "" : nan_result_code(numbers));
}

Emitter::Value Emitter::gather(const Node& node, const Place& place) {
  const Node& input = *node.inputs[0];
  const std::string wanted = emit(*node.inputs[1], place).name;
  const std::string length = parameter("i64", input.length);
  const std::string valid =
      assign(Type::logical, "(u64)" + wanted + " < (u64)" + length, false).name;
  const Value safe = assign(Type::index, valid + " ? " + wanted + " : 0", false);
  const Value value = emit(input, {{}, safe.name});
  return assign(node.type, valid + " ? " + value.name + " : " + about(node.type).na, false, 2);
}

Emitter::Place Emitter::through(const View& view, const Place& place) {
  if (place.computed.empty()) {
    if (const std::optional<Walk> walk = compose(view, place.walk, rows_, cols_))
      return {*walk, ""};
    if (cols_ == 1 && better_rows_ == 0 && std::abs(place.walk.row_step) == 1 &&
        rows_ % view.axes[0].extent == 0) {
      better_rows_ = view.axes[0].extent;
    }
  }
  std::string rest = assign(Type::index, position(place), false).name;
  std::string sum = parameter("i64", view.offset);
  for (const Axis& axis : view.axes) {
    std::string digit = rest;
    if (&axis != &view.axes.back()) {
      const std::string extent = parameter("i64", axis.extent);
      rest = assign(Type::index, text("(u64)", digit, " / (u64)", extent), false, 20).name;
      digit = text("(", digit, " - ", rest, " * ", extent, ")");
    }
    if (axis.stride != 0) sum += " + " + digit + " * " + parameter("i64", axis.stride);
  }
  return {{}, assign(Type::index, sum, false).name};
}

// Only whether a step is 0 or 1 shows in the source, so new sizes need no new kernel.
std::string Emitter::position(const Place& place) {
  if (!place.computed.empty()) return place.computed;
  std::string& code = positions_[place.key()];
  if (!code.empty()) return code;

  const auto term = [&](const std::string& coordinate, Index step) -> std::string {
    if (step == 0) return "";
    return " + " + (step == 1 ? coordinate : coordinate + " * " + parameter("i64", step));
  };
  const bool at_root = place.key() == Place{root_walk_, ""}.key();
  code = at_root ? "row" : parameter("i64", place.walk.offset);
  if (!at_root) code += term("row", place.walk.row_step);
  code += term("col", place.walk.col_step);
  return code;
}

std::string Emitter::source() const {
  std::string out = include("fused.cl");
  for (const std::string& file : files_) out += include(file);
  const bool hoists = hoisted_ > 0;
  out += "\n#define GF_PARAMS " + parameters_;
  if (hoists) out += ", const GF_GLOBAL real* restrict gf_hoisted";
  out += "\n#define GF_ARGS " + parameter_names_ + (hoists ? ", gf_hoisted" : "") + "\n\n";
  out += value_types_ + "typedef struct {" + value_fields_ + " } Values;\n";
  out += "typedef struct {" + (fields_ > 0 ? input_fields_ : " int none;") + " } Inputs;\n\n";

  const std::string report = may_warn() ? "  gf_report(gf_warnings, flags);\n" : "";
  const std::string flags = may_warn() ? "  int flags = 0;\n" : "";
  out += "GF_FN Inputs gf_fetch(GF_PARAMS, i64 row, i64 col) {\n  Inputs in;\n" +
         (fields_ > 0 ? fetch_ : "  in.none = 0;\n") + "  return in;\n}\n\n";
  out += "GF_FN Values gf_compute(GF_PARAMS, Inputs in, i64 row, i64 col) {\n  Values out;\n" +
         flags + compute_ + report + "  return out;\n}\n\n";
  if (hoists) {
    out += "GF_KERNEL_OF(1) void prologue(GF_PARAMS, GF_GLOBAL real* hoisted) {\n";
    out += "  const Inputs in = gf_fetch(GF_ARGS, 0, 0);\n" + flags + prologue_ + report + "}\n\n";
  }
  return out;
}

}  // namespace gpufuse
