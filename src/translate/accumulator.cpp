#include "translate/accumulator.h"

#include "algorithms/reduce/accumulator.h"

namespace gpufuse::translate {

Accumulator::Accumulator(Code& code, Text name, Type operand, Text options)
    : code_(code),
      name_(std::move(name)),
      operand_(operand),
      options_(std::move(options)),
      variable_(code.variable(accumulator_type(name_))),
      count_(code.variable("int")) {
  code.accumulators.insert(name_);
  code.line(variable_, " = ", name_, "_empty(), ", count_, " = 0;");
}

Accumulator Accumulator::sum(Code& code, Type type) {
  if (type == Type::float64) return {code, "sum", type, ", 0"};
  return {code, "integer_sum", Type::integer};
}

void Accumulator::add_element(const Text& element, Type type, const Text& na_rm) {
  code_.line(na_rm == "0" ? "" : text("if (!(", na_rm, " && ", is_missing(element, type), ")) "),
             variable_, " = ", name_, "_add(", variable_, ", ",
             conversion_code(element, type, operand_), options_, "), ++", count_, ";");
}

// x[mask] is read in place, so that the positions of the mask's TRUEs need not be stored.
void Accumulator::add_at(const Value& values, const Text& i, const Text& na_rm) {
  if (!values.mask) return add_element(values.at(i), values.type, na_rm);
  const Code::Block selected(code_, text("if (", values.mask->at(i), ")"));
  add_element(values.dense->at(i), values.dense->type, na_rm);
}

void Accumulator::add(const Value& values, const Text& na_rm) {
  const Extent& length = values.mask ? values.dense->length : values.length;
  if (length.most <= kShort || code_.in_shared_loop) {
    return code_.loop(length, [&](const Text& i) { add_at(values, i, na_rm); });
  }
  code_.charge_elements(length);
  const Text steps = code_.let_int("steps");
  const Text merge_label = code_.name("merge");
  Accumulator share(code_, name_, operand_, options_);
  const std::size_t checks = code_.faults.size();
  {
    // A work-item that gives up must still reach the barriers of the merge.
    const ScopedValue exit(code_.exit_label, merge_label);
    code_.shared_loop(length, [&](const Text& i) { share.add_at(values, i, na_rm); });
  }
  code_.line(merge_label, ": GF_TEAM_MERGE(", accumulator_type(name_), ", ", name_, ", ",
             share.variable_, ", ", share.count_, ");");
  code_.line(variable_, " = ", name_, "_merge(", variable_, ", ", share.variable_, "), ", count_,
             " += ", share.count_, ";");
  if (code_.faults.size() == checks) return;
  // The work-items counted different steps in the loop, and must agree again.
  code_.line("steps = ", steps, ";");
  code_.line("if (fault) goto ", code_.exit_label, ";");
}

Text Accumulator::result(const Text& function, const Text& arguments) const {
  return code_.let(Type::float64, text(name_, "_", function, "(", variable_, arguments, ")"));
}

void require_none(Code& code, const Value& tests, const Text& what) {
  Accumulator found(code, "count", Type::logical);
  found.add(tests);
  code.require(found.variable() + " == 0", what);
}

}  // namespace gpufuse::translate
