#include "translate/lists.h"

#include "translate/codes.h"

namespace gpufuse::translate {

Value deferred(Code& code, std::function<Value()> compute) {
  Value value;
  value.kind = Value::Kind::deferred;
  const auto results = std::make_shared<std::vector<Value>>();
  value.compute = std::make_shared<std::function<Value()>>(
      [&code, results, compute = std::move(compute), id = code.name("deferred")] {
        return (*results)[std::stoul(code.memoized(id, [&] {
          results->push_back(compute());
          return text(results->size() - 1);
        }))];
      });
  return value;
}

Value item_list(int place, const Extent& length, std::function<Value(const Text& i)> at) {
  Value list = list_value({}, {});
  list.length = length;
  list.items = std::make_shared<ItemRule>(ItemRule{place, std::move(at)});
  return list;
}

Value complete(Code& code, Value list) {
  if (list.kind != Value::Kind::list) return list;
  if (list.maybe_null) code.require(null_state_of(list) + " == 0", "the list is NULL");
  list.maybe_null = false;
  if (list.items) return list;
  const Extent all = Extent::of(list.parts.size());
  require_equal(code, list.length, all, "the list lacks an element that it has on other paths");
  list.length = all;
  if (list.is_frame()) list.layout.cols = all;
  return list;
}

Value with_parts(Value list, std::vector<Value> parts, Labels names) {
  Value result = list_value(std::move(parts), {});
  result.layout = std::move(list.layout);
  result.layout.names = std::move(names);
  if (result.is_frame()) result.layout.cols = result.length;
  return result;
}

Value opened(Code& code, Value list) {
  list = complete(code, std::move(list));
  if (!list.items) return list;
  if (list.length.known < 0)
    code.refuse("the length of the list must be known before the function runs");
  if (list.length.known > kMaxParts) code.refuse(text("lists may have ", kMaxParts, " elements"));
  std::vector<Value> parts;
  for (Index i = 0; i < list.length.known; ++i) {
    const auto item = [rule = list.items, i] { return rule->at(text(i)); };
    parts.push_back(list.reads.empty() ? deferred(code, item) : item());
  }
  return with_parts(list, std::move(parts), list.layout.names);
}

Value indexed(Code& code, Value list) {
  const Value whole = list;
  list.parts.clear();
  list.object = -1;
  if (list.items) return list;
  list.items = item_list(code.place("parts"), list.length, [whole, &code](const Text& i) {
                 const std::optional<Index> known = literal_index(i);
                 return known ? part_of(code, whole, *known) : chosen_part(code, whole, i);
               }).items;
  return list;
}

Value part_of(Code& code, const Value& list, Index i) {
  if (i >= list.length.known)
    code.require(text(i, " < ", list.length.code), "the list has no such element");
  if (i >= (list.items ? list.length.most : static_cast<Index>(list.parts.size()))) return {};
  return list.items ? list.items->at(text(i)) : forced(list.parts[i]);
}

std::vector<Value> parts_of(Code& code, const Value& list) {
  std::vector<Value> parts = opened(code, list).parts;
  for (Value& part : parts) part = forced(part);
  return parts;
}

Value chosen_part(Code& code, const Value& list, const Text& position) {
  std::vector<Value> parts = list.items ? opened(code, list).parts : list.parts;
  if (parts.empty()) return {};
  if (parts.size() > kShort) {
    code.refuse(text("a list of over ", kShort,
                     " elements that are not alike is read at a computed position"));
  }
  for (Value& part : parts) part = forced(part);
  const auto is_coded = [](const Value& part) { return part.is_text() || part.is_factor(); };
  const bool skips_codes = list.is_frame() && !std::all_of(parts.begin(), parts.end(), is_coded);
  Slot chosen(code, code.place(text("part of ", list.object)));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Text test = i + 1 < parts.size() ? text("if (", position, " == ", i, ")") : "";
    const Code::Block block(code, text(i > 0 ? "else " : "", test));
    if (skips_codes && is_coded(parts[i])) {
      code.require("0", "a column at a computed position is not numbers");
    } else {
      chosen.store(parts[i]);
    }
  }
  return chosen.load();
}

Value each_part(Code& code, const Value& list, const std::function<Value(const Value&)>& change) {
  if (list.items && list.length.known < 0) {
    Value result = list;
    result.items =
        item_list(code.place("parts"), list.length, [change, rule = list.items](const Text& i) {
          return change(rule->at(i));
        }).items;
    return result;
  }
  std::vector<Value> parts = opened(code, list).parts;
  for (Value& part : parts) {
    part = part.compute ? deferred(code, [change, part] { return change(forced(part)); })
                        : change(part);
  }
  return with_parts(list, std::move(parts), list.layout.names);
}

std::optional<Index> known_position(Translator& translator, const Value& list, const Value& key) {
  Code& code = translator.code;
  require_equal(code, key.length, Extent::of(1), "`[[` needs a single subscript");
  if (key.kind == Value::Kind::strings) {
    if (list.layout.names.unknown)
      code.refuse("the names of the list are not known before the function runs");
    return list.layout.names.find(key.strings[0]);
  }
  if (key.is_text() || (!key.known && key.object < 0) || list.length.known < 0) return {};
  const double position = translator.constant(key, "the position in a list");
  if (!(position >= 1) || key.type == Type::logical) code.refuse("the subscript is not positive");
  return position < list.length.known + 1 ? static_cast<Index>(position) - 1 : -1;
}

Text computed_position(Code& code, const Value& list, const Value& key, Bounds bounds) {
  check_single_subscripts(code, {std::make_shared<Value>(key)});
  return only_element(code, select(code, &key, list.length, list.layout.names, bounds).positions,
                      Type::integer);
}

Value list_subscript(Translator& translator, const Value& list, const Value& key) {
  Code& code = translator.code;
  const std::optional<Index> position = known_position(translator, list, key);
  if (!position)
    return element_of(indexed(code, list), computed_position(code, list, key, Bounds::strict));
  if (*position >= 0) return part_of(code, list, *position);
  if (key.kind == Value::Kind::strings) return {};
  code.require("0", "the subscript is beyond the end of the list");
  throw Unreachable();
}

Value sublist(Code& code, const Value& given, const std::vector<ValuePtr>& subscripts) {
  if (subscripts.size() > 1) code.refuse("a list takes one subscript");
  if (subscripts.empty() || !subscripts[0]) return given;
  const Value list = complete(code, given);
  const Value subscript = snapshot(code, *subscripts[0]);
  const Selection selection =
      select(code, &subscript, list.length, list.layout.names, Bounds::strict);
  const Value positions = selection.positions;
  Value result;
  if (positions.known && list.length.known >= 0 && !has_like_items(list)) {
    const std::vector<Value> all = opened(code, list).parts;
    std::vector<Value> parts;
    for (const double position : *positions.known) {
      if (position < 0 || position >= list.length.known) throw Unreachable();
      parts.push_back(all[static_cast<Index>(position)]);
    }
    result = list_value(std::move(parts), {});
  } else {
    result = item_list(code.place("parts"), positions.length,
                       [positions, rule = indexed(code, list).items](const Text& i) {
                         return rule->at(positions.at(i));
                       });
    result.reads = list.reads;
  }
  result.layout.names = selection.labels(list.layout.names);
  return result;
}

Value with_part(Translator& translator, const Value& given, const Value& key, const Value& value) {
  Code& code = translator.code;
  const Index position = known_position(translator, given, key).value_or(-1);
  const bool removes = value.kind == Value::Kind::null;
  if (value.maybe_null)
    code.require(null_state_of(value) + " == 0", "NULL would remove an element");
  // A list that a loop extends by name lacks its last parts in the first turn.
  const bool fills = !given.items && given.length.known < 0 && position >= 0 && !removes;
  const Value list = fills ? given : opened(code, given);
  std::vector<Value> parts = list.parts;
  const auto count = static_cast<Index>(parts.size());
  std::vector<Text> names =
      list.layout.names.known ? *list.layout.names.known : std::vector<Text>(count);
  const bool by_name = key.kind == Value::Kind::strings;
  if (removes && position >= 0) {
    parts.erase(parts.begin() + position);
    names.erase(names.begin() + position);
  } else if (position >= 0) {
    parts[position] = value;
  } else if (!removes) {
    const double last = by_name ? count + 1.0 : translator.constant(key, "the position in a list");
    if (last > kMaxParts || (list.is_frame() && !by_name))
      code.refuse("the subscript is beyond the end of the list");
    parts.resize(static_cast<Index>(last) - 1);
    names.resize(parts.size());
    parts.push_back(value);
    names.push_back(by_name ? key.strings[0] : "");
  }
  const bool is_named = list.layout.names.known || (by_name && !removes);
  Value result = with_parts(list, std::move(parts),
                            is_named ? Labels::of(std::move(names)) : list.layout.names);
  if (fills)
    code.require(text(position, " <= ", list.length.code),
                 "the elements of a list are added in another order");
  if (fills && position + 1 < count) {
    result.length = Extent::varying(
        code.let_int(text("max(", list.length.code, ", ", position + 1, ")")), count);
    if (result.is_frame()) result.layout.cols = result.length;
  }
  return result;
}

Value joined_lists(Code& code, const std::vector<Value>& lists) {
  if (std::none_of(lists.begin(), lists.end(), has_like_items)) {
    std::vector<Value> parts;
    for (const Value& list : lists) {
      for (const Value& part : opened(code, list).parts) parts.push_back(part);
    }
    return list_value(std::move(parts), {});
  }
  const auto items = std::make_shared<Items>(code, code.place("items"));
  Extent length;
  items->reset(length);
  for (const Value& list : lists) {
    const Text start = length.code;
    length = sum_of(code, length, list.length);
    items->lengthen(start, length);
    items->set_all(start, list);
  }
  return items->view(length);
}

Value loop_sequence(Code& code, const Value& x) {
  if (x.kind == Value::Kind::list) return indexed(code, snapshot(code, x));
  return snapshot(code, x.is_text() || x.is_factor() ? coded(code, as_text(x)) : numbers(code, x));
}

}  // namespace gpufuse::translate
