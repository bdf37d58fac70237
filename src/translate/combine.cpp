// c(), and what else joins vectors.
#include "translate/builtin.h"
#include "translate/codes.h"
#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

// With more parts than this, a copy is cheaper than a test of each position.
constexpr std::size_t kMaxLazyParts = 4;
// Joined constants stay constants up to these lengths. Finite ones go in a table. NA and infinities
// cannot, and become a chain of `?:`, which overflows a compiler's stack if it is too long.
constexpr std::size_t kMaxTable = 1 << 16;
constexpr std::size_t kMaxChoices = 256;

bool can_fold(const std::vector<double>& values) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  return values.size() <= kMaxChoices ||
         (values.size() <= kMaxTable && std::all_of(values.begin(), values.end(), is_finite));
}

Labels joined_names(const std::vector<Value>& parts, const std::vector<Text>& tags) {
  bool named = false;
  bool known = true;
  std::vector<Text> names;
  for (std::size_t p = 0; p < parts.size(); ++p) {
    const Labels& own = parts[p].layout.names;
    const Index n = parts[p].length.known;
    named |= n != 0 && (!tags[p].empty() || !own.none());
    known &= n >= 0 && n <= kShort && !own.unknown;
    for (Index i = 0; known && i < n; ++i) {
      const Text inner = own.at(i);
      names.push_back(tags[p].empty()  ? inner
                      : !inner.empty() ? text(tags[p], ".", inner)
                      : n == 1         ? tags[p]
                                       : text(tags[p], i + 1));
    }
  }
  return !named ? Labels() : known ? Labels::of(std::move(names)) : Labels::uncertain();
}

Value joined_values(Code& code, const std::vector<Value>& parts, Type type) {
  if (parts.empty()) return empty_vector(type);
  if (parts.size() == 1) return without_attributes(parts[0]);
  std::vector<Extent> ends;
  std::vector<double> known;
  Sources sources;
  for (const Value& part : parts) {
    ends.push_back(ends.empty() ? part.length : sum_of(code, ends.back(), part.length));
    if (part.known) known.insert(known.end(), part.known->begin(), part.known->end());
    sources.push_back(&part);
  }
  const Extent length = ends.back();
  if (static_cast<Index>(known.size()) == length.known && can_fold(known)) {
    return constants(code, type, known);
  }
  const auto start = [ends](std::size_t p) { return p == 0 ? Text("0") : ends[p - 1].code; };
  if (parts.size() > kMaxLazyParts) {
    const auto store = std::make_shared<Store>(code, type, length.most);
    store->reserve(length);
    for (std::size_t p = 0; p < parts.size(); ++p) {
      code.loop(parts[p].length,
                [&](const Text& i) { store->set(plus(start(p), i), parts[p].at(i)); });
    }
    return store->view(length);
  }
  return lazy(code, type, length, sources, 2, [=, &code](const Text& i) {
    const Index place = literal_index(i).value_or(INT_MAX);
    for (std::size_t p = 0; p < parts.size() && ends[p].known >= 0; ++p) {
      if (place < ends[p].known) return parts[p].at(text(place - (p > 0 ? ends[p - 1].known : 0)));
    }
    Text element = code.variable(about(type).c_name);
    for (std::size_t p = 0; p < parts.size(); ++p) {
      const Text test = text("if (", i, " < ", ends[p].code, ")");
      const Code::Block block(code, p == 0 ? test : p + 1 < parts.size() ? "else " + test : "else");
      const Text k = parts[p].is_single() ? "0" : code.let_int(text(i, " - ", start(p)));
      code.line(element, " = ", parts[p].at(k), ";");
    }
    return element;
  });
}

// So that x <- c(x, more) need not copy x.
void note_tail(Code& code, Value& result, const std::vector<Value>& pieces) {
  if (pieces.size() < 2 || pieces.size() > kMaxLazyParts || pieces[0].length.invariant ||
      pieces[0].reads.empty()) {
    return;
  }
  result.head = pieces[0].id;
  result.tail =
      std::make_shared<Value>(joined_values(code, {pieces.begin() + 1, pieces.end()}, result.type));
}

Origin joined_origin(const std::vector<Value>& parts) {
  std::vector<double> values;
  bool is_whole = true;
  for (const Value& part : parts) {
    const Origin origin = origin_of(part);
    if (!origin.known || values.size() + origin.known->size() > kMaxChoices) return {};
    values.insert(values.end(), origin.known->begin(), origin.known->end());
    is_whole &= origin.is_whole;
  }
  return {std::make_shared<std::vector<double>>(std::move(values)), -1, "", is_whole};
}

Value joined_text(Code& code, std::vector<Value> parts, const std::vector<Text>& tags) {
  const Value model = with_common_levels(code, parts);
  return with_levels_of(concatenated(code, parts, tags), model);
}

// In c(a = x[x > 0]) the names depend on the length, which people who write so expect to be 1.
Value usually_single(Code& code, const Value& part, const Text& tag) {
  const int place = code.place(tag);
  const bool may_be_single = part.kind == Value::Kind::numbers && !part.length.invariant &&
                             !part.is_coded() && part.layout.names.none();
  if (tag.empty() || !may_be_single || code.hints.holds(place, Fact::is_unusual)) return part;
  code.require_mostly(part.length.code + " == 1", place, "a named element is not one number");
  return element_of(numbers(code, part), "0");
}

Value combine(Call& call) {
  Code& code = call.code;
  call.refuse_dots({"use.names", "recursive"});
  const std::vector<Text> tags = call.dot_names();
  std::vector<Value> parts = call.dot_values();
  const auto is_list = [](const Value& part) { return part.kind == Value::Kind::list; };
  if (std::none_of(parts.begin(), parts.end(), is_list)) {
    for (std::size_t p = 0; p < parts.size() && !call.caller.function.from_library; ++p) {
      parts[p] = usually_single(code, parts[p], tags[p]);
    }
    return concatenated(code, parts, tags);
  }
  for (Value& part : parts) {
    if (part.is_factor()) code.refuse("it joins a list and a factor");
    if (part.kind == Value::Kind::function) part = list_value({part}, {});
    if (!is_list(part)) part = list_value(elements_of(call.translator, part), part.layout.names);
    if (!part.items) part = complete(code, part);
  }
  Value result = joined_lists(code, parts);
  result.layout.names = joined_names(parts, tags);
  return result;
}

const Builtins kBuiltins = {{"c", "...", combine}};

}  // namespace

Value concatenated(Code& code, const std::vector<Value>& parts, const std::vector<Text>& tags) {
  const auto all = [&](auto test) { return std::all_of(parts.begin(), parts.end(), test); };
  if (all([](const Value& part) { return part.kind == Value::Kind::null; })) return {};
  if (all([](const Value& part) { return part.kind == Value::Kind::strings; })) {
    std::vector<Text> strings;
    for (const Value& part : parts)
      strings.insert(strings.end(), part.strings.begin(), part.strings.end());
    Value joined = string_value(std::move(strings));
    joined.layout.names = joined_names(parts, tags);
    return joined;
  }
  if (!all([](const Value& part) { return !part.is_text() && !part.is_factor(); })) {
    return joined_text(code, parts, tags);
  }
  Sources sources;
  for (const Value& part : parts) sources.push_back(&part);
  const auto [type, runtime_type] = common_type(code, sources);
  std::vector<Value> pieces;
  for (const Value& part : parts) {
    Value piece = converted(code, part, type);
    if (piece.length.known != 0) pieces.push_back(std::move(piece));
  }
  Value result = joined_values(code, pieces, type);
  result.runtime_type = runtime_type;
  result.null_state.clear();
  note_tail(code, result, pieces);
  if (pieces.size() > 1) result.origin = joined_origin(parts);
  result.positive |= all([](const Value& part) { return part.positive; });
  result.maybe_null =
      all([](const Value& part) { return part.maybe_null || part.kind == Value::Kind::null; });
  result.layout.names = joined_names(parts, tags);
  return result;
}

}  // namespace gpufuse::translate
