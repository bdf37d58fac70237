// The values of given ranks, which order.h declares.
#include "translate/accumulator.h"
#include "translate/builtin.h"
#include "translate/order.h"

namespace gpufuse::translate {
namespace {

// For more ranks, one sort is faster than a selection for each.
constexpr Index kMostSelected = 12;

// The value of a rank, from 0, and of the next, with a condition that says if any is missing.
struct Found {
  Text value, next, has_missing;
};
using Finder = std::function<Found(const Text& rank, const Text& turn)>;

Finder by_sorting(Code& code, const Value& x) {
  return [&code, sorted = Sorted(code, x), length = x.length.code](const Text& rank, const Text&) {
    const Text present = sorted.count_before("GF_NAN", "0");
    const auto value_at = [&](const Text& place) {
      Text value = code.let(Type::float64, "GF_NA");
      const Code::Block block(code, text("if (", rank, " >= 0 && ", place, " < ", present, ")"));
      code.line(value, " = ", sorted.key(place), ";");
      return value;
    };
    return Found{value_at(rank), value_at(plus(rank, "1")), text(present, " < ", length)};
  };
}

// See inst/kernels/translate/select.cl.
Finder by_selection(Code& code, const Value& x) {
  const Text copy = code.variable("Span", " = {0, 0}");
  const Text selection = code.variable("Selection");
  const Text has_missing = code.counter();
  code.uses_scratch = code.sharing.sorts = true;
  code.require(text("GF_TEAM || gf_reserve(call, &", copy, ", ", x.length.code, ", 0)"), "",
               Fault::Kind::scratch);
  code.line("GF_SELECT_OPEN(", selection, ", ", copy, ");");
  return [=, &code](const Text& rank, const Text& turn) {
    code.line("gf_select_start(&", selection, ", ", rank, ");");
    {
      // The passes are few, so Code need not count this as a loop.
      const Code::Block passes(code, "while (1)");
      code.line("gf_select_clear(&", selection, ");");
      Accumulator bracket(code, "bracket", Type::float64, ", call, &" + selection);
      {
        const Code::Block block(code, text("if (GF_TEAM || ", turn, " == 0)"));
        bracket.add(x);
      }
      const Text& found = bracket.variable();
      code.line(has_missing, " |= ", found, ".missing;");
      code.line("if (gf_select_narrow(call, &", selection, ", ", found, ".least, ", found,
                ".greatest, ", found, ".above)) break;");
    }
    return Found{text("gf_value_of(", selection, ".found)"),
                 text("gf_value_of(", selection, ".next)"), has_missing};
  };
}

Text na_rm_of(Call& call) { return condition(call.code, call.numbers("na.rm")); }

// .select(x, ranks, na.rm) gives order_statistics() in the type of x.
Value select_ranks(Call& call) {
  const Value x = call.non_null_numbers("x");
  if (x.maybe_null) require_nonempty(call.code, x.length, "the vector is NULL");
  const Value ranks = call.numbers("ranks");
  Value pairs = converted(call.code, order_statistics(call.code, x, ranks, na_rm_of(call)), x.type);
  pairs.runtime_type = x.runtime_type;
  return pairs;
}

Value count(Call& call) {
  const Value x = call.non_null_numbers("x");
  const Text na_rm = na_rm_of(call);
  if (na_rm == "0" && !x.mask) return length_value(x.length);
  return single(Type::integer, count_of(call.code, x, na_rm));
}

const Builtins kBuiltins = {{".select", "x ranks na.rm", select_ranks},
                            {".count", "x na.rm", count}};

}  // namespace

// The length of x[mask] comes from a loop that a team cannot share.
Text count_of(Code& code, const Value& x, const Text& na_rm) {
  if (na_rm == "0" && !x.mask) return x.length.code;
  Accumulator counter(code, "count", Type::logical);
  counter.add(x, na_rm);
  return counter.count();
}

Value order_statistics(Code& code, const Value& x, const Value& ranks, const Text& na_rm) {
  const bool sorts =
      x.length.most <= kShort || ranks.length.most > kMostSelected || code.in_shared_loop;
  const Finder find = sorts ? by_sorting(code, x) : by_selection(code, x);
  const Value places = converted(code, ranks, Type::float64);
  const Extent two = Extent::of(2);
  const Extent length = product_of(code, two, ranks.length);
  const auto store = std::make_shared<Store>(code, Type::float64, length.most);
  store->reserve(length);
  code.loop(ranks.length, [&](const Text& k) {
    const Found found = find(code.let_int(text("gf_position(", places.at(k), ")")), k);
    const Text unless_missing = text("(!", na_rm, " && ", found.has_missing, " ? GF_NA : ");
    store->set(times("2", k), unless_missing + found.value + ")");
    store->set(plus(times("2", k), "1"), unless_missing + found.next + ")");
  });
  return as_matrix(store->view(length), two, ranks.length);
}

// Values are moved into the range of those that stay, and measured from its lower end. The ones
// that were to be dropped then add a known amount.
Value trimmed_mean(Code& code, const Value& x, double trim, const Text& na_rm) {
  if (trim >= 0.5) code.refuse("`trim` is 0.5 or more", "use median()");
  const Text n = count_of(code, x, na_rm);
  require_nonempty(code, Extent::varying(n), "there are no values");
  const Text dropped = code.let_int(text("(int)(", n, " * ", literal(trim, Type::float64), ")"));
  const Value ranks = lazy(code, Type::integer, Extent::of(2), {}, 1, [&](const Text& i) {
    return code.let_int(text(i, " == 0 ? ", dropped, " + 1 : ", n, " - ", dropped));
  });
  const Value ends = order_statistics(code, x, ranks, na_rm);
  const Value low = element_of(ends, "0");
  const Value high = element_of(ends, "2");
  const Text from = low.at("0");
  const Text width = code.let(Type::float64, text(high.at("0"), " - ", from));
  const Value above = elementwise(code, "-", {x, low});
  Accumulator total = Accumulator::sum(code, Type::float64);
  const Value clamped = elementwise(code, "pmax", {above, number(0)}, Attributes::of_first);
  total.add(
      elementwise(code, "pmin", {clamped, single(Type::float64, width)}, Attributes::of_first),
      na_rm);
  const Text mean =
      code.let(Type::float64, text(from, " + (", total.result("total"), " - ", dropped, " * ",
                                   width, ") / (", n, " - 2 * ", dropped, ")"));
  code.require(text(from, " != ", from, " || fabs(", mean, ") < GF_INF"), "a value is infinite");
  return single(Type::float64,
                code.let(Type::float64, text(from, " != ", from, " ? GF_NA : ", mean)));
}

}  // namespace gpufuse::translate
