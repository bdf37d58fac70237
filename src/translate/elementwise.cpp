// Rows of the operation table, applied to Values.
#include <algorithm>
#include <cmath>

#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

// Lengths and subscripts such as n - 1 stay known. Only exact operations are done here.
std::optional<double> folded(const Text& name, const std::vector<double>& x) {
  if (!std::all_of(x.begin(), x.end(), [](double v) { return std::abs(v) < INT_MAX; })) return {};
  const double a = x.front();
  const double b = x.back();
  if (x.size() == 1) {
    if (name == "-") return -a;
    if (name == "!") return a == 0;
    if (name == "abs") return std::abs(a);
    if (name == "floor") return std::floor(a);
    if (name == "ceiling") return std::ceil(a);
    if (name == "is.na") return 0;
    return {};
  }
  if (x.size() > 2) return {};
  if (name == "+") return a + b;
  if (name == "-") return a - b;
  if (name == "*") return a * b;
  if (name == "/" && b != 0) return a / b;
  if (name == "==" || name == "!=") return (a == b) == (name == "==");
  if (name == "<" || name == ">=") return (a < b) == (name == "<");
  if (name == ">" || name == "<=") return (a > b) == (name == ">");
  if (name == "&") return a != 0 && b != 0;
  if (name == "|") return a != 0 || b != 0;
  if (a < 0 || b < 1 || a != std::floor(a) || b != std::floor(b)) return {};
  if (name == "%%") return std::fmod(a, b);
  if (name == "%/%") return std::floor(a / b);
  return {};
}

std::optional<Value> folded(Code& code, const Text& name, const std::vector<Value>& operands,
                            const Extent& length, Type type) {
  if (length.known < 0 || length.known > kShort) return {};
  std::vector<double> results;
  for (Index i = 0; i < length.known; ++i) {
    std::vector<double> x;
    for (const Value& operand : operands) {
      if (!operand.known || !operand.runtime_type.empty()) return {};
      x.push_back((*operand.known)[i % operand.length.known]);
    }
    const std::optional<double> result = folded(name, x);
    if (!result || (type != Type::float64 && std::abs(*result) > INT_MAX)) return {};
    results.push_back(type == Type::float64 ? *result : *result + 0.0);
  }
  return constants(code, type, std::move(results));
}

// Writes one use of a row. Steps whose operands are single numbers are written once, beforehand.
class RowWriter {
 public:
  RowWriter(Code& code, const Operation& row, const std::vector<Value>& operands,
            const std::vector<Text>& literals, Signature types, Text runtime_type)
      : code_(code), row_(row), types_(types), runtime_type_(std::move(runtime_type)) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      from_.push_back(operands[i].type);
      fixed_.push_back(operands[i].is_single() ? convert(i, operands[i].at("0")) : "");
    }
    fixed_.insert(fixed_.end(), literals.begin(), literals.end());
    for (const Text& step : row.prepare) {
      bool ready = true;
      for (std::size_t i = 0; i < fixed_.size(); ++i) {
        ready &= !fixed_[i].empty() || step.find(text("$", i)) == Text::npos;
      }
      for (std::size_t i = 0; i < prepared_.size(); ++i) {
        ready &= !prepared_[i].empty() || step.find(text("$p", i)) == Text::npos;
      }
      prepared_.push_back(ready ? code.let(Type::float64, substitute(step, fixed_, prepared_))
                                : "");
    }
  }

  Text operator()(const std::function<Text(std::size_t)>& operand) const {
    std::vector<Text> names = fixed_;
    for (std::size_t i = 0; i < from_.size(); ++i) {
      if (names[i].empty()) names[i] = convert(i, operand(i));
    }
    std::vector<Text> prepared = prepared_;
    for (std::size_t i = 0; i < prepared.size(); ++i) {
      if (!prepared[i].empty()) continue;
      prepared[i] = code_.let(Type::float64, substitute(row_.prepare[i], names, prepared));
    }
    Text result = code_.variable(about(types_.result).c_name);
    code_.line(result, " = ", substitute(row_.code_for(types_.operands), names, prepared), ";");
    if (types_.operands == Type::float64) note_shortcuts(result, names);
    names.resize(from_.size());
    if (row_.checks_nan) {
      code_.line("if (", result, " != ", result, ") ", result, " = ", nan_result_code(names), ";");
    }
    if (!runtime_type_.empty() && types_.result == Type::float64 && row_.rule == Rule::arithmetic) {
      code_.line("if (", runtime_type_, " != ", static_cast<int>(Type::float64), ") ", result,
                 " = gf_as_if_integer(", result, ", &flags);");
    }
    return result;
  }

 private:
  // Comparisons of NaN are false on the device, so one instruction tells whether an inequality is
  // TRUE, or whether it is FALSE. Conditions look for these notes.
  void note_shortcuts(const Text& result, const std::vector<Text>& names) const {
    static const std::map<Text, Text> opposites = {
        {"<", ">="}, {"<=", ">"}, {">", "<="}, {">=", "<"}};
    const auto opposite = opposites.find(row_.name);
    if (opposite == opposites.end()) return;
    code_.remembered(result + " == 1", [&] { return substitute(row_.index_code, names); });
    code_.remembered(result + " == 0",
                     [&] { return substitute(operation(opposite->second, 2).index_code, names); });
  }

  Text convert(std::size_t i, const Text& element) const {
    const Type to = row_.rule == Rule::choice && i == 0 ? Type::logical : types_.operands;
    const Text conversion = conversion_code(element, from_[i], to);
    return conversion == element ? element : code_.let(to, conversion);
  }

  Code& code_;
  const Operation& row_;
  Signature types_;
  Text runtime_type_;
  std::vector<Type> from_;
  std::vector<Text> fixed_;
  std::vector<Text> prepared_;
};

Value mapped(Code& code, const RowWriter& write, const std::vector<Value>& operands, Type type,
             const Extent& length, int cost) {
  Sources sources;
  for (const Value& operand : operands) sources.push_back(&operand);
  return lazy(code, type, length, sources, cost, [=, &code](const Text& i) {
    return write([&](std::size_t k) {
      return operands[k].at(recycled(code, i, operands[k].length, length));
    });
  });
}

// f(x[mask], y[mask]) is f(x, y)[mask].
void keep_mask(Code& code, Value& result, const RowWriter& write, std::vector<Value> operands,
               int cost) {
  ValuePtr mask;
  for (Value& operand : operands) {
    if (operand.is_single()) continue;
    if (!operand.mask || (mask && mask->id != operand.mask->id)) return;
    mask = operand.mask;
    operand = Value(*operand.dense);
  }
  if (!mask || result.is_single()) return;
  result.mask = mask;
  result.dense =
      std::make_shared<Value>(mapped(code, write, operands, result.type, mask->length, cost));
}

// The runtime_type of ifelse(), which depends on the branches that any element takes.
Text chosen_runtime_type(Code& code, const std::vector<Value>& operands) {
  const Value test = converted(code, operands[0], Type::logical);
  Text runtime_type = code.variable("int");
  code.line(runtime_type, " = 0;");
  code.loop(test.length, [&](const Text& i) {
    const Text taken = test.at(i);
    code.line("if (", taken, " != GF_NA_INT) ", runtime_type, " = max(", runtime_type, ", ", taken,
              " ? ", operands[1].runtime_type_code(), " : ", operands[2].runtime_type_code(), ");");
  });
  return runtime_type;
}

// `i + 1L` gives up where it would overflow. The counter is then never NA, and the compiler drops
// the tests for that from the loop.
std::optional<Value> counted(Code& code, const Text& name, const std::vector<Value>& operands) {
  if (operands.size() != 2 || (name != "+" && name != "-")) return {};
  const Value& counter = operands[0];
  const Value& step = operands[1];
  if (!counter.is_counter || counter.known || !step.is_counter || !step.known) return {};
  if (std::abs(step.known->front()) > kShort) return {};
  const auto by = static_cast<int>(step.known->front()) * (name == "+" ? 1 : -1);
  const Text now = counter.at("0");
  code.require(by >= 0 ? text(now, " <= ", INT_MAX - by) : text(now, " >= ", -INT_MAX - by),
               "an integer overflows");
  Value result = single(Type::integer, code.let_int(text(now, " + ", literal(by, Type::integer))));
  result.layout = combined_layout(code, operands, result.length, Attributes::of_operator, true);
  result.is_counter = true;
  return result;
}

Value operator_call(Call& call) {
  std::vector<Value> operands = call.dot_values();
  if (operands.size() == 2 && operands[0].strings.size() == 1 && operands[1].strings.size() == 1 &&
      (call.name == "==" || call.name == "!=")) {
    return truth((operands[0].strings == operands[1].strings) == (call.name == "=="));
  }
  if (find_operation(call.name, operands.size()) == nullptr) {
    call.code.refuse("it has the wrong number of arguments");
  }
  if (std::optional<Value> counter = counted(call.code, call.name, operands)) return *counter;
  Value result = elementwise(call.code, call.name, operands);
  if (call.name == "-" && operands.size() == 1) {
    result.negated = std::make_shared<Value>(numbers(call.code, operands[0]));
  }
  return result;
}

// .operation("name", operands ..., flags = list(...)), for stand-ins.
Value row_call(Call& call) {
  std::vector<Text> literals;
  if (call.has("flags")) {
    for (const Value& flag : call.value("flags").parts) {
      literals.push_back(condition(call.code, flag));
    }
  }
  const Text name = call.value(".name").strings.at(0);
  const bool is_extreme = name == "pmin" || name == "pmax";
  return elementwise(call.code, name, call.dot_values(),
                     is_extreme ? Attributes::of_first : Attributes::of_longest, literals);
}

// With a single test only one branch is evaluated, as in ifelse(i > 1, x[i - 1], 0).
Value single_ifelse(Call& call, const Value& test, const Syntax& yes, const Syntax& no) {
  Code& code = call.code;
  const auto first_of = [&](const Syntax& branch) {
    const Value taken = numbers(code, call.translator.evaluate(branch, call.caller));
    if (taken.is_single()) return without_attributes(taken);
    code.require(taken.length.code + " > 0", "a branch is empty");
    return rearranged(code, taken, Extent::of(1), [&](const Text& i) { return taken.at(i); });
  };
  const Text taken = only_element(code, test, Type::logical);
  Value result = literal_index(taken)
                     ? first_of(taken == "0" ? no : yes)
                     : choose(call.translator, call.caller, {&yes, &no},
                              {{text("if (", taken, " > 0)"), [&] { return first_of(yes); }},
                               {text("else if (", taken, " == 0)"), [&] { return first_of(no); }},
                               {"else", [] { return number(na_real(), Type::logical); }}},
                              true);
  result.layout = test.layout;
  return result;
}

Value ifelse_call(Call& call) {
  const Value test = call.numbers("test");
  const PromisePtr yes = call.promise("yes");
  const PromisePtr no = call.promise("no");
  const auto is_written_here = [&](const PromisePtr& branch) {
    return branch && branch->frame == &call.caller && !branch->is_kept;
  };
  if (test.is_single() && is_written_here(yes) && is_written_here(no)) {
    return single_ifelse(call, test, *yes->syntax, *no->syntax);
  }
  const Value first = call.translator.force_harmlessly(yes);
  return elementwise(call.code, "ifelse", {test, first, call.translator.force_harmlessly(no)},
                     Attributes::of_first);
}

}  // namespace

Value elementwise(Code& code, const Text& name, const std::vector<Value>& given,
                  Attributes attributes, const std::vector<Text>& literals) {
  std::vector<Value> operands;
  operands.reserve(given.size());
  for (const Value& operand : given) operands.push_back(numbers(code, operand));
  const Operation* row = find_operation(name, operands.size() + literals.size());
  if (row == nullptr) code.refuse(text("the device has no `", name, "`"));
  const bool chooses = row->rule == Rule::choice;
  const Extent length = chooses
                            ? operands[0].length
                            : recycled_length(code, operands, attributes != Attributes::of_longest);
  const bool arithmetic = row->rule == Rule::arithmetic || row->rule == Rule::floating;
  const Layout layout = combined_layout(code, operands, length, attributes, arithmetic);
  if (name == "^" && operands[1].is_known_single() && operands[1].known->front() == 2) {
    row = &operation("square", 1);
    operands.pop_back();
  }

  Sources typed;
  for (std::size_t i = chooses ? 1 : 0; i < operands.size(); ++i) {
    typed.push_back(&operands[i]);
    if (!chooses || !operands[i].length.may_be(0)) continue;
    code.require(operands[i].length.code + " > 0", "a branch is empty");
  }
  auto [common, runtime_type] =
      common_type(code, typed, row->rule == Rule::arithmetic ? Type::integer : Type::logical);
  if (chooses && (operands[1].runtime_type_code() != operands[2].runtime_type_code())) {
    runtime_type = chosen_runtime_type(code, operands);
  }
  if (row->rule != Rule::arithmetic && !chooses) runtime_type.clear();
  const Signature types = signature(*row, common);

  std::optional<Value> result = folded(code, row->name, operands, length, types.result);
  if (!result) {
    if (!row->file.empty()) code.need_file(row->file);
    const RowWriter write(code, *row, operands, literals, types, runtime_type);
    result = mapped(code, write, operands, types.result, length, row->cost);
    keep_mask(code, *result, write, operands, row->cost);
    result->runtime_type = runtime_type;
  }
  result->layout = layout;
  return *result;
}

Builtins elementwise_builtins() {
  Builtins rows = {{".operation", ".name ... flags", row_call},
                   {"ifelse", "test yes no", ifelse_call}};
  for (const char* name :
       {"+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "!", "&", "|"}) {
    rows.push_back({name, "...", operator_call});
  }
  return rows;
}

}  // namespace gpufuse::translate
