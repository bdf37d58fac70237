// The length and attributes of an element-wise result.
#include <algorithm>

#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

constexpr const char* kNotConformable = "the arrays are not conformable";

// The names of the first operand that has some and is as long as the result.
Labels first_names(const std::vector<Value>& operands, const Extent& length) {
  for (const Value& operand : operands) {
    if (operand.layout.names.none()) continue;
    if (operand.length == length) return operand.layout.names;
    if (operand.length.known < 0 || length.may_be(operand.length.known)) return Labels::uncertain();
  }
  return {};
}

Layout layout_of_first(Code& code, const std::vector<Value>& operands, const Extent& length,
                       bool skips_short) {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Value& operand = operands[i];
    if (operand.length == length) return operand.layout;
    const bool is_shorter = operand.length.known >= 0 && !length.may_be(operand.length.known);
    if (is_shorter && skips_short) continue;
    if (is_shorter && !operand.maybe_matrix()) return {};
    // Which operand is as long as the result is not known yet.
    Layout layout;
    for (std::size_t later = i; later < (skips_short ? operands.size() : 1); ++later) {
      if (operands[later].maybe_matrix() && operand.is_single() && !operand.maybe_matrix()) {
        code.require(length.code + " != 1", "a matrix has one element");
        return layout_of_first(code, {operands.begin() + i + 1, operands.end()}, length, true);
      }
      if (operands[later].maybe_matrix()) {
        require_equal(code, operand.length, length, kNotConformable);
        return operand.layout;
      }
      if (!operands[later].layout.names.none()) layout.names = Labels::uncertain();
    }
    return layout;
  }
  return {};
}

// Adds an operand that may be a matrix to the layout so far.
void conform(Code& code, Layout& layout, const Layout& other) {
  if (layout.is_matrix == "0") {
    layout = other;
    return;
  }
  const Text both = text("(", layout.is_matrix, " && ", other.is_matrix, ")");
  const bool certain = layout.is_matrix == "1" && other.is_matrix == "1";
  for (const auto side : {&Layout::rows, &Layout::cols}) {
    if (layout.*side == other.*side) continue;
    if (certain) {
      require_equal(code, layout.*side, other.*side, kNotConformable);
    } else {
      code.require(text("!", both, " || ", (layout.*side).code, " == ", (other.*side).code),
                   kNotConformable);
    }
    if (layout.is_matrix == "1") continue;
    layout.*side = Extent::varying(code.let_int(
        text(layout.is_matrix, " ? ", (layout.*side).code, " : ", (other.*side).code)));
  }
  if (layout.row_names.none() && layout.col_names.none()) {
    layout.row_names = other.row_names;
    layout.col_names = other.col_names;
  }
  if (!certain || layout.row_names.unknown || layout.col_names.unknown) {
    const bool named = !layout.row_names.none() || !layout.col_names.none();
    if (named) layout.row_names = layout.col_names = Labels::uncertain();
  }
  if (layout.is_matrix == "1") return;
  layout.is_matrix =
      other.is_matrix == "1" ? "1" : code.let_int(text(layout.is_matrix, " || ", other.is_matrix));
}

}  // namespace

Extent recycled_length(Code& code, const std::vector<Value>& operands, bool warns) {
  Extent length = Extent::of(1);
  for (const Value& operand : operands) {
    const Extent& other = operand.length;
    if (other.known == 0) return other;
    if (other.known == 1 || other == length) continue;
    if (length.known == 1) {
      length = other;
      continue;
    }
    if (warns) code.line("gf_check_recycling(", length.code, ", ", other.code, ", &flags);");
    if (length.invariant && other.invariant && (length.known >= 0 || other.known >= 0) &&
        std::min(length.most, other.most) <= kShort) {
      length = length.most > other.most ? length : other;
    } else {
      length = Extent::varying(code.let_int(text("gf_longer(", length.code, ", ", other.code, ")")),
                               std::max(length.most, other.most));
    }
  }
  return length;
}

Layout combined_layout(Code& code, const std::vector<Value>& operands, const Extent& length,
                       Attributes attributes, bool arithmetic) {
  if (attributes != Attributes::of_operator) {
    return layout_of_first(code, operands, length, attributes == Attributes::of_longest);
  }
  Layout layout;
  const bool two_matrices = operands.size() == 2 && operands[0].layout.is_matrix == "1" &&
                            operands[1].layout.is_matrix == "1";
  for (const Value& operand : operands) {
    if (!operand.maybe_matrix()) continue;
    // In arithmetic, a 1 x 1 matrix beside a longer vector is a number.
    if (arithmetic && operand.is_single() && !length.may_be(1) && !two_matrices) {
      const Value& other = operands[&operand == &operands[0] ? 1 : 0];
      code.require(text("!(", operand.layout.is_matrix, " && ", other.layout.is_matrix, ")"),
                   kNotConformable);
      continue;
    }
    if (operand.length != length) {
      code.require(
          text("!", operand.layout.is_matrix, " || ", operand.length.code, " == ", length.code),
          kNotConformable);
    }
    conform(code, layout, operand.layout);
  }
  if (layout.is_matrix != "1") layout.names = first_names(operands, length);
  if (layout.is_matrix != "0") layout.names = uncertain_if(layout.names);
  return layout;
}

}  // namespace gpufuse::translate
