// Sorting: order(), and the ranks of a vector's elements.
#include "translate/order.h"

#include "translate/accumulator.h"
#include "translate/builtin.h"

namespace gpufuse::translate {

Sorted::Sorted(Code& code, const Value& x, const Text& decreasing)
    : code_(code), length_(x.length) {
  code.need_file("translate/order.cl");
  const auto new_store = [&](Type type) {
    auto store = std::make_shared<Store>(code, type, length_.most);
    store->reserve(length_);
    return store;
  };
  keys_ = new_store(Type::float64);
  positions_ = new_store(Type::integer);
  const auto key_of = [&](const Text& i) {
    const Text key = code.convert(x.at(i), x.type, Type::float64);
    return decreasing == "0" ? key : text("(", decreasing, " ? -", key, " : ", key, ")");
  };
  if (length_.most <= kShort) {
    code.loop(length_, [&](const Text& i) { keys_->set(i, key_of(i)); });
    // Counting the elements that come first has no branches, which suits a GPU.
    code.loop(length_, [&](const Text& i) {
      const Text key = keys_->get(i);
      const Text rank = code.counter();
      code.loop(length_, [&](const Text& j) {
        code.line(rank, " += gf_comes_before(", keys_->get(j), ", ", j, ", ", key, ", ", i, ");");
      });
      positions_->set(rank, plus(i, "1"));
    });
    return;
  }
  const Text spare_keys = new_store(Type::float64)->name();
  const Text spare_positions = new_store(Type::integer)->name();
  shared_writes(code, length_, [&](const Text& i) {
    keys_->put(i, key_of(i));
    positions_->put(i, plus(i, "1"));
  });
  code.sharing.sorts = true;
  code.charge(length_.code);
  code.line("gf_order(call, &", keys_->name(), ", &", positions_->name(), ", &", spare_keys, ", &",
            spare_positions, ", ", length_.code, ");");
}

// The keys of a short vector stay where they were.
Text Sorted::key(const Text& place) const {
  return keys_->get(length_.most <= kShort ? text("(", position(place), " - 1)") : place);
}

Text Sorted::count_before(const Text& key, const Text& position) const {
  Text low = code_.counter();
  const Text high = code_.let_int(text("(", length_.code, ")"));
  const Code::Block block(code_, text("for (; ", low, " < ", high, ";)"));
  const Text middle = code_.let_int(text(low, " + (", high, " - ", low, ") / 2"));
  const Text other = this->key(middle);
  code_.line("if (gf_comes_before(", other, ", ", this->position(middle), ", ", key, ", ", position,
             ")) ", low, " = ", middle, " + 1; else ", high, " = ", middle, ";");
  return low;
}

namespace {

// A stable sort by each key in turn, from the last to the first.
Value order(Call& call) {
  Code& code = call.code;
  call.refuse_dots({"method"});
  std::vector<Value> keys;
  for (const Value& key : call.dot_values()) keys.push_back(numbers(code, key));
  if (keys.empty()) code.refuse("it has no key");
  const Text decreasing = condition(code, call.numbers("decreasing", truth(false)));
  const double na_last =
      call.has("na.last") ? call.translator.constant(call.value("na.last"), "`na.last`") : 1;
  if (na_last == 0 || (std::isnan(na_last) && keys.size() > 1)) {
    code.refuse("`na.last` must be TRUE, or NA with a single key");
  }
  const Extent length = keys[0].length;
  std::optional<Value> result;
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    require_equal(code, key->length, length, "the keys differ in length");
    const auto in_order = [&](const Text& i) {
      return key->at(result ? code.let_int(result->at(i) + " - 1") : i);
    };
    const Sorted sorted(code, rearranged(code, *key, length, in_order), decreasing);
    Extent kept = length;
    if (std::isnan(na_last)) {
      kept = Extent::varying(sorted.count_before("GF_NAN", "0"), length.most);
    }
    result = lazy(code, Type::integer, kept, {}, 2, [sorted, result, &code](const Text& i) {
      const Text position = sorted.position(i);
      return result ? result->at(code.let_int(position + " - 1")) : position;
    });
  }
  result->positive = true;
  result->at_most = length;
  return *result;
}

// .rank(x, ties) for values that are not missing.
Value rank(Call& call) {
  Code& code = call.code;
  const Value x = stored_if_costly(code, call.non_null_numbers("x"));
  const Text ties = call.value("ties").strings.at(0);
  const Sorted sorted(code, x);
  const Type type = ties == "average" ? Type::float64 : Type::integer;
  Value ranks = lazy(code, type, x.length, {&x}, 1, [&](const Text& i) {
    const Text key = code.convert(x.at(i), x.type, Type::float64);
    code.require(text(key, " == ", key), "a value to rank is missing");
    if (ties == "max") return sorted.count_before(key, "GF_INT_MAX");
    const Text before = sorted.count_before(key, ties == "first" ? plus(i, "1") : "0");
    if (ties != "average") return code.let_int(before + " + 1");
    return code.let(
        type, text("(", before, " + 1.0 + ", sorted.count_before(key, "GF_INT_MAX"), ") / 2"));
  });
  ranks.layout.names = x.layout.names;
  ranks.positive = true;
  return materialised(code, ranks);
}

const Builtins kBuiltins = {{"order", "... na.last decreasing", order}, {".rank", "x ties", rank}};

}  // namespace
}  // namespace gpufuse::translate
