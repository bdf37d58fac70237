#include "graph/node.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "schedule/doubles.h"
#include "schedule/policy.h"

namespace gpufuse {
namespace {

// R's longest vector.
constexpr Index kMaxLength = Index{1} << 52;

NodePtr make(Kind kind, Type type, Index length, std::vector<NodePtr> inputs = {}) {
  if (part_type(type) == Type::float64 && !context().info().fp64) decline_doubles();
  if (length < 0 || length > kMaxLength) throw Error("size", "the result would be too long.");
  auto node = std::make_shared<Node>();
  node->kind = kind;
  node->type = type;
  node->length = length;
  node->inputs = std::move(inputs);
  return node;
}

NodePtr bounded(NodePtr node) {
  bound_growth(*node);
  return node;
}

bool is_converted_together(const Operation& operation, const Node& input, std::size_t i) {
  if (input.kind == Kind::literal) return false;
  if (operation.rule == Rule::floating) return input.type != Type::index;
  return operation.rule != Rule::choice || i > 0;
}

const Operation& complex_form(const std::string& name, std::size_t arity) {
  const Operation* row = find_operation("complex " + name, arity);
  if (row == nullptr) throw Declined(text("the device has no `", name, "` of complex numbers"));
  return *row;
}

bool is_number(const Node& node, double least, double most) {
  return node.kind == Kind::constant && node.length == 1 && node.value >= least &&
         node.value <= most;
}

// Some operations have a cheaper form for certain constant operands.
const Operation& cheapest_form(const std::string& name, std::vector<NodePtr>& inputs) {
  for (const NodePtr& input : inputs) {
    if (is_complex(input->type)) return complex_form(name, inputs.size());
  }
  if (inputs.size() == 2 && inputs[1]->kind == Kind::constant && inputs[1]->length == 1 &&
      inputs[1]->type != Type::index) {
    const double value = inputs[1]->value;
    const auto is_float = [](Type type) { return type == Type::float32; };
    const bool same_precision =
        is_float(common_type(inputs[0]->type, inputs[1]->type)) == is_float(inputs[0]->type);
    if (name == "^" && value == 2 && same_precision) {
      inputs.pop_back();
      return operation("square", 1);
    }
    if (name == "/" && inputs[0]->type == Type::float64) {
      inputs.push_back(constant(1 / value, Type::float64));
      return operation("divide_by", 3);
    }
  }
  // A likelihood then needs no prologue, and has no warnings to fetch.
  if (name == "dnorm" && inputs.size() == 4 && inputs[0]->type == Type::float64 &&
      is_number(*inputs[1], -1e300, 1e300) && is_number(*inputs[2], 1e-200, 1e200)) {
    const double sd = inputs[2]->value;
    inputs.push_back(constant(1 / sd, Type::float64));
    inputs.push_back(constant(std::log(sd), Type::float64));
    return operation("prepared_dnorm", 6);
  }
  if (name == "pnorm" && inputs.size() == 5 && inputs[0]->type == Type::float64 &&
      is_number(*inputs[1], 0, 0) && is_number(*inputs[2], 1, 1)) {
    inputs.erase(inputs.begin() + 1, inputs.begin() + 3);
    return operation("standard_pnorm", 3);
  }
  return operation(name, inputs.size());
}

}  // namespace

NodePtr stored(BufferPtr buffer, Type type, Index length) {
  NodePtr node = make(Kind::stored, type, length);
  node->bytes_held = buffer->bytes();
  node->buffer = std::move(buffer);
  return node;
}

NodePtr constant(double value, Type type, Index length) {
  NodePtr node = make(Kind::constant, type, length);
  node->value =
      part_type(type) == Type::float32 && !std::isnan(value) ? static_cast<float>(value) : value;
  if (type == Type::index) node->index_value = std::isnan(value) ? -1 : static_cast<Index>(value);
  return node;
}

NodePtr index_constant(Index value) {
  NodePtr node = make(Kind::constant, Type::index, 1);
  node->index_value = value;
  return node;
}

NodePtr literal(int value) {
  NodePtr node = make(Kind::literal, Type::integer, 1);
  node->value = value;
  return node;
}

NodePtr positions(Index length) { return make(Kind::position, Type::index, length); }

Type operand_type(const Node& node, std::size_t i) {
  const Node& input = *node.inputs[i];
  if (is_converted_together(*node.operation, input, i)) return node.operand_type;
  return node.operation->rule == Rule::choice && i == 0 ? Type::logical : input.type;
}

NodePtr map(const std::string& name, std::vector<NodePtr> inputs) {
  const Operation& row = cheapest_form(name, inputs);
  Type common = Type::logical;
  Index length = 0;
  bool empty = false;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (is_converted_together(row, *inputs[i], i)) common = common_type(common, inputs[i]->type);
    length = std::max(length, inputs[i]->length);
    empty = empty || inputs[i]->length == 0;
  }
  const Signature types = signature(row, common);
  if (empty) return constant(0, types.result, 0);

  for (std::size_t i = 0; i < inputs.size(); ++i) {
    NodePtr& input = inputs[i];
    // So that `x + 1L` and `x + 1` share a kernel.
    if (input->kind == Kind::constant && is_converted_together(row, *input, i)) {
      input = convert(input, types.operands);
    }
    if (input->length != 1) input = recycle(input, length);
  }
  const Operation* narrow =
      common == Type::float32 ? find_operation("float " + row.name, inputs.size()) : nullptr;
  NodePtr node = make(Kind::map, types.result, length, std::move(inputs));
  node->operation = narrow != nullptr ? narrow : &row;
  node->operand_type = types.operands;
  return bounded(node);
}

NodePtr convert(const NodePtr& input, Type type) {
  if (input->type == type) return input;
  if (is_complex(input->type) && !is_complex(type)) throw Declined("an operand is complex");
  if (input->length == 0) return constant(0, type, 0);
  if (input->kind == Kind::constant && input->type != Type::index && type > input->type) {
    return constant(input->value, type, input->length);
  }
  NodePtr node = make(Kind::map, type, input->length, {input});
  node->operation = &operation("convert", 1);
  node->operand_type = type;
  return bounded(node);
}

NodePtr view(const NodePtr& input, const View& view) {
  const Index length = view.length();
  if (length == 0) return constant(0, input->type, 0);
  if (!view.stays_within(input->length)) throw Error("subscript", "subscript out of bounds.");
  if (input->kind == Kind::constant && input->type != Type::index) {
    return constant(input->value, input->type, length);
  }
  View simple = view.simplified();
  const bool in_order =
      simple.axes.empty() || (simple.axes.size() == 1 && simple.axes[0].stride == 1);
  if (in_order && length == input->length) return input;
  NodePtr node = make(Kind::view, input->type, length, {input});
  node->view = std::move(simple);
  return bounded(node);
}

NodePtr slice(const NodePtr& input, Index first, Index length) {
  return view(input, {first, {{length, 1}}});
}

NodePtr transpose(const NodePtr& input, Index rows, Index cols) {
  return view(input, {0, {{cols, rows}, {rows, 1}}});
}

NodePtr recycle(const NodePtr& input, Index length) {
  if (input->length == length) return input;
  if (input->length == 0) return constant(na_real(), input->type, length);
  const Index repeats = divide_up(length, input->length);
  return slice(view(input, {0, {{input->length, 1}, {repeats, 0}}}), 0, length);
}

NodePtr gather(const NodePtr& input, const NodePtr& where) {
  if (input->length == 0 || where->length == 0) {
    return constant(na_real(), input->type, where->length);
  }
  return bounded(
      make(Kind::gather, input->type, where->length, {input, convert(where, Type::index)}));
}

}  // namespace gpufuse
