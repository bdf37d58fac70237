#include "user_kernels/elements.h"

#include <cfloat>
#include <cmath>
#include <iomanip>

#include "codegen/program.h"
#include "schedule/evaluate.h"

namespace gpufuse::kernels {
namespace {

std::string number(double value) {
  if (std::isnan(value)) return "NA";
  if (std::isinf(value)) return value > 0 ? "Inf" : "-Inf";
  return text(std::setprecision(value == std::trunc(value) ? 20 : 15), value);
}

std::string range(const Element& element) {
  return text(
      "from ", number(element.low), " to ",
      element.size == 8 ? text("below ", number(element.limit)) : number(element.limit - 1));
}

// Runs inst/kernels/core/recast.cl. With `checked` it waits, and gives null if a value did not
// survive.
BufferPtr recast(const BufferPtr& from, Index length, const std::string& definitions,
                 std::size_t size, bool checked) {
  BufferPtr to = std::make_shared<Buffer>(size * length);
  if (length == 0) return to;
  const BufferPtr failed = allocate_zeros(Type::integer, 1);
  launch(program(definitions + include("core/recast.cl")), "recast", grid_over(length), from, to,
         length, failed);
  int failures = 0;
  if (checked) download(*failed, Type::integer, 0, {&failures, Type::integer, 1});
  return failures == 0 ? to : nullptr;
}

BufferPtr to_integers(const NodePtr& node, const Parameter& parameter) {
  const Element& element = *parameter.element;
  const std::string bounds =
      text(std::hexfloat, "(x >= ", element.low, "f && x < ", element.limit, "f");
  std::string fits = is_floating(node->type) ? bounds + " && x == floor(x))"
                                             : text("(x != GF_NA_INT && ", bounds, "))");
  std::string value = "x";
  if (element.is_native()) {
    fits = text("(x != x || (", fits, " && x != GF_NA_INT))");
    value = "(x != x ? GF_NA_INT : (int)x)";
  }
  BufferPtr buffer =
      recast(evaluate(node), node->length,
             define("FROM", about(node->type).c_name) + define("TO", element.c_name) +
                 define("FITS(x)", fits) + define("VALUE(x)", value),
             element.size, true);
  if (buffer) return buffer;
  throw Error("type", text(describe(parameter), " must hold whole numbers ", range(element),
                           element.is_native() ? "" : ", with no NA",
                           ".\nRound them first, or declare "
                           "the argument as `float*` or `double*`."));
}

}  // namespace

std::string describe(const Parameter& parameter) {
  return text("`", parameter.name, "` (`", parameter.declaration, "`)");
}

void add_scalar(Arguments& arguments, const Parameter& parameter, double value) {
  const Element& element = *parameter.element;
  if (!element.is_integer()) {
    if (element.size == 8) return arguments.add(value);
    if (!std::isfinite(value) || std::abs(value) <= FLT_MAX) return arguments.add(narrow(value));
    throw Error("type",
                text(describe(parameter), " is ", value, ", which is too large for a float."));
  }
  if (!(value >= element.low && value < element.limit && value == std::trunc(value))) {
    throw Error("type", text(describe(parameter), " must be a whole number ", range(element),
                             ", not ", number(value), "."));
  }
  const auto bits = value < 0 ? static_cast<std::uint64_t>(static_cast<Index>(value))
                              : static_cast<std::uint64_t>(value);
  if (element.size == 1) arguments.add(static_cast<std::uint8_t>(bits));
  if (element.size == 2) arguments.add(static_cast<std::uint16_t>(bits));
  if (element.size == 4) arguments.add(static_cast<std::uint32_t>(bits));
  if (element.size == 8) arguments.add(bits);
}

BufferPtr to_elements(NodePtr node, const Parameter& parameter, bool writable) {
  const Element& element = *parameter.element;
  if (element.is_integer() && (!element.is_native() || is_floating(node->type))) {
    return to_integers(node, parameter);
  }
  if (!element.is_integer()) node = convert(node, element.type);
  const BufferPtr& buffer = evaluate(node);
  if (!writable || (node.use_count() == 1 && buffer.use_count() == 1)) return buffer;
  BufferPtr copy = allocate(node->type, node->length);
  if (node->length > 0)
    context().queue().copy(copy->memory(), 0, buffer->memory(), 0, node->bytes());
  return copy;
}

NodePtr from_elements(const BufferPtr& buffer, Index length, const Parameter& parameter) {
  const Element& element = *parameter.element;
  if (element.is_native()) return stored(buffer, element.type, length);
  // Without doubles, integers are the widest exact type.
  const Type type =
      element.type == Type::float64 && !context().info().fp64 ? Type::integer : element.type;
  const int bits = type == Type::float64 ? 53 : 31;
  const bool checked = static_cast<int>(element.size) * 8 > bits;
  const std::string most = text((Index{1} << bits) - 1, "L");
  const std::string fits = text("(x <= ", most, element.low < 0 ? " && x >= -" + most : "", ")");
  const BufferPtr values =
      recast(buffer, length,
             define("FROM", element.c_name) + define("TO", about(type).c_name) +
                 define("FITS(x)", fits) + define("VALUE(x)", "x"),
             size_of(type), checked);
  if (values) return stored(values, type, length);
  throw Error("type",
              text("the kernel left a value of 2^", bits, " or more in ", describe(parameter),
                   ", which R cannot hold exactly.\nReturn it in two narrower halves."));
}

}  // namespace gpufuse::kernels
