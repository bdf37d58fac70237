#include "translate/captures.h"

#include <algorithm>
#include <cmath>

#include "codegen/program.h"
#include "schedule/evaluate.h"

namespace gpufuse::translate {
namespace {

// OpenCL guarantees 1,024 bytes of arguments. This leaves a third to the kernel round the function.
constexpr std::size_t kMaxParameters = 80;
constexpr std::size_t kMaxRememberedBytes = 1 << 18;

void describe(Text& out, const std::vector<Text>& strings) {
  for (const Text& string : strings) (out += string) += '\0';
}

void describe(Text& out, const Labels& labels) {
  out += labels.unknown ? '?' : labels.known ? '+' : '-';
  if (labels.known) describe(out, *labels.known);
}

// Tells apart the calls of one function.
Text key_of(const std::vector<Operand>& operands) {
  Text key;
  for (const Operand& operand : operands) {
    append(key, '\1', operand.object, " ", static_cast<int>(operand.kind),
           about(operand.type).name);
    for (const double number : operand.numbers) append(key, literal(number, Type::float64), ",");
    describe(key, operand.strings);
  }
  return key;
}

bool is_single(const Object& object) { return object.length == 1; }

}  // namespace

Extent CapturedObjects::extent(Index n) {
  if (n <= kShort) return Extent::of(n);
  if (n > INT_MAX) throw Declined("a compiled function takes at most 2^31 - 1 elements a vector");
  const auto found = std::find(lengths.begin(), lengths.end(), n);
  const Index position = found - lengths.begin();
  if (found == lengths.end()) lengths.push_back(n);
  return {text("gf_length", position), -1, INT_MAX, true, position};
}

Text CapturedObjects::signature(const Object& object) {
  Text out =
      text(static_cast<int>(object.kind), object.name, static_cast<int>(object.from_library));
  if (object.syntax) return text(out, reinterpret_cast<std::uintptr_t>(object.syntax.get()));
  const bool is_numbers = object.kind == Object::Kind::numbers;
  append(out, about(object.type).name,
         is_numbers ? extent(object.length).code : text(object.length));
  for (const Index n : object.dim) append(out, "x", extent(n).code);
  for (const Labels* labels :
       {&object.names, &object.row_names, &object.col_names, &object.side_names, &object.levels}) {
    describe(out, *labels);
  }
  for (const Labels& labels : object.more_names) describe(out, labels);
  describe(out, object.classes);
  if (object.level_count > 0) out += object.levels.known ? "" : extent(object.level_count).code;
  describe(out, object.strings);
  return out;
}

Captures::Captures(const std::vector<ObjectPtr>& roots, CapturedObjects reached)
    : reached_(std::move(reached)) {
  for (const ObjectPtr& root : roots) {
    steps_.push_back({How::root, 0, "", 0, reached_.signature(*root), root->syntax, {}});
    reached_.objects.push_back(root);
  }
}

ObjectPtr Captures::follow(const Step& step, const CapturedObjects& reached) {
  const Object& from = *reached.objects[step.from];
  if (step.how == How::call) return from.call(step.name, step.operands, reached.objects);
  return step.how == How::element ? from.element(step.position)
                                  : from.lookup(step.name, step.how == How::function);
}

int Captures::take(Step step) {
  const auto key =
      std::tuple(step.how, step.from, step.name + key_of(step.operands), step.position);
  const auto found = taken_.find(key);
  if (found != taken_.end()) return found->second;
  ObjectPtr object = follow(step, reached_);
  step.signature = reached_.signature(*object);
  step.syntax = object->syntax;
  steps_.push_back(std::move(step));
  reached_.objects.push_back(std::move(object));
  return taken_[key] = static_cast<int>(steps_.size()) - 1;
}

int Captures::lookup(int closure, const Text& name, bool function) {
  return take({function ? How::function : How::variable, closure, name, 0, "", nullptr, {}});
}

int Captures::element(int list, Index position) {
  return take({How::element, list, "", position, "", nullptr, {}});
}

int Captures::call(Code& code, const Text& function, const std::vector<Value>& arguments) {
  std::vector<Operand> operands(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Value& value = arguments[i];
    Operand& operand = operands[i];
    if (value.kind == Value::Kind::strings) {
      operand.kind = Object::Kind::strings;
      operand.strings = value.strings;
    } else if (value.known) {
      operand = {-1, Object::Kind::numbers, value.type, *value.known, {}};
    } else if (value.kind != Value::Kind::null) {
      operand.object =
          value.kind == Value::Kind::function ? value.function.object : captured_object(value);
      if (operand.object < 0) code.refuse("an argument must be known before the function runs");
    }
  }
  return take({How::call, 0, function, 0, "", nullptr, {}, std::move(operands)});
}

double Captures::pin(int i) { return steps_[i].pinned.emplace(object(i).number()); }

Value Captures::numbers_value(Code& code, int i) {
  const Object& from = object(i);
  const Type type = is_floating(from.type) ? Type::float64 : from.type;
  if (from.length == 0) return empty_vector(type);
  if (is_single(from) && from.from_library) return number(pin(i), type);
  const Text name = text("gf_data", i);
  parameters_[i].c_type = is_single(from)
                              ? about(type).c_name
                              : text("const GF_GLOBAL ", about(from.type).c_name, "* restrict");
  if (parameters_.size() + reached_.lengths.size() > kMaxParameters) {
    code.refuse(text("a function may capture at most ", kMaxParameters, " values"));
  }
  if (!is_single(from)) {
    Value values = lazy(code, type, extent(from.length), {}, 1, [=, &code](const Text& k) {
      return code.let(type, text(name, "[", k, "]"));
    });
    values.origin = {nullptr, i, values.id, true};
    return values;
  }
  Value value = single(type, name);
  value.object = i;
  return value;
}

Text Captures::parameters(bool with_types) const {
  Text out;
  for (const auto& [i, parameter] : parameters_) {
    append(out, ", ", with_types ? parameter.c_type + " " : "", "gf_data", i);
  }
  for (std::size_t i = 0; i < reached_.lengths.size(); ++i) {
    append(out, ", ", with_types ? "int " : "", "gf_length", i);
  }
  return out;
}

CapturedObjects Captures::finish() { return std::move(reached_); }

bool Captures::replay(const std::vector<ObjectPtr>& roots, CapturedObjects& reached) const {
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    ObjectPtr object = step.how == How::root ? roots[i] : follow(step, reached);
    if (reached.signature(*object) != step.signature) return false;
    if (step.pinned &&
        same_bits<std::uint64_t>(*step.pinned) != same_bits<std::uint64_t>(object->number())) {
      return false;
    }
    reached.objects.push_back(std::move(object));
  }
  return true;
}

BufferPtr Captures::buffer_for(const Object& object, Parameter& parameter) {
  const auto* values = static_cast<const char*>(object.host_values());
  const std::size_t bytes = object.length * size_of(object.type);
  if (values == nullptr || bytes > kMaxRememberedBytes) return evaluate(object.node());
  if (bytes != parameter.bytes.size() || std::memcmp(values, parameter.bytes.data(), bytes) != 0) {
    parameter.buffer = evaluate(object.node());
    parameter.bytes.assign(values, values + bytes);
  }
  return parameter.buffer;
}

std::vector<KernelArgument> Captures::arguments(const CapturedObjects& reached) {
  std::vector<KernelArgument> values;
  for (auto& [i, parameter] : parameters_) {
    const Object& object = *reached.objects[i];
    if (!is_single(object)) {
      values.emplace_back(buffer_for(object, parameter));
    } else if (is_floating(object.type)) {
      values.emplace_back(object.number());
    } else {
      const double value = object.number();
      values.emplace_back(std::isnan(value) ? kNaInteger : static_cast<int>(value));
    }
  }
  for (const Index length : reached.lengths) values.emplace_back(static_cast<int>(length));
  return values;
}

}  // namespace gpufuse::translate
