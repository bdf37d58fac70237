// Arrays of any number of dimensions.
#include "translate/arrays.h"

#include "translate/lists.h"

namespace gpufuse::translate {
namespace {

// The place in the vector of each combination of positions, the first changing fastest.
Value cell_positions(Code& code, const std::vector<Value>& along,
                     const std::vector<Text>& strides) {
  Extent length = Extent::of(1);
  Sources sources;
  std::size_t last = 0;
  for (const Value& positions : along) {
    length = product_of(code, length, positions.length);
    if (!positions.is_single()) last = sources.size();
    sources.push_back(&positions);
  }
  return lazy(code, Type::integer, length, sources, 4, [=, &code](const Text& i) {
    Text rest = i;
    Text position = "0";
    for (std::size_t k = 0; k < along.size(); ++k) {
      const Text& n = along[k].length.code;
      Text own = along[k].is_single() ? "0" : rest;
      if (!along[k].is_single() && k != last) {
        rest = code.let_int(text("(u32)", own, " / (u32)", n));
        own = code.let_int(text(own, " - ", rest, " * ", n));
      }
      position = plus(position, times(along[k].at(own), strides[k]));
    }
    return code.let_int(position);
  });
}

Selection inside(Value positions) {
  Selection selection;
  selection.inside = true;
  selection.positions = std::move(positions);
  return selection;
}

// Also gives the sides of the part.
Selection select_sides(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts,
                       std::vector<Side>& sides) {
  sides = sides_of(code, x);
  if (sides.size() != subscripts.size()) code.refuse("it needs a subscript for each dimension");
  const std::vector<Text> strides = strides_of(sides);
  std::vector<Value> along;
  for (std::size_t k = 0; k < sides.size(); ++k) {
    const ScopedValue place(code.frame_place, code.place(text("side ", k)));
    const Selection one =
        select(code, subscripts[k].get(), sides[k].extent, sides[k].labels, Bounds::strict);
    along.push_back(one.positions);
    sides[k] = {one.length(), one.labels(sides[k].labels)};
  }
  return inside(cell_positions(code, along, strides));
}

bool has_labels(const Side& side) { return !side.labels.none(); }

// The array with some of the sides of x, in the given order. Its positions start from `start`.
Value rearranged_sides(Code& code, const Value& x, const std::vector<Index>& kept,
                       const Text& start = "0") {
  const std::vector<Side> all = sides_of(code, x);
  const std::vector<Text> all_strides = strides_of(all);
  std::vector<Side> sides;
  std::vector<Value> along;
  std::vector<Text> strides;
  std::vector<Text> titles;
  for (const Index k : kept) {
    sides.push_back(all[k]);
    along.push_back(run_of(code, "0", "1", all[k].extent));
    strides.push_back(all_strides[k]);
    titles.push_back(x.layout.side_names.at(k));
  }
  const Value positions = cell_positions(code, along, strides);
  const Value values =
      rearranged(code, x, positions.length,
                 [=](const Text& i) { return x.at(plus(start, positions.at(i))); }, {&positions});
  return with_sides(values, sides,
                    x.layout.side_names.known ? Labels::of(titles) : x.layout.side_names);
}

// Different dimensions, from 0, that are given by number or by name.
std::vector<Index> chosen_sides(Call& call, const Value& given, const Value& x, Index rank) {
  std::vector<Index> chosen;
  if (given.kind == Value::Kind::strings) {
    for (const Text& name : given.strings) chosen.push_back(x.layout.side_names.find(name));
  } else {
    const std::vector<double> known =
        given.known ? *given.known : std::vector{call.translator.constant(given, "the dimensions")};
    for (const double k : known)
      chosen.push_back(k >= 1 && k <= kShort ? static_cast<Index>(k) - 1 : -1);
  }
  const std::set<Index> distinct(chosen.begin(), chosen.end());
  if (chosen.empty() || distinct.size() != chosen.size() || *distinct.begin() < 0 ||
      *distinct.rbegin() >= rank) {
    call.code.refuse("the dimensions must be different ones of the array");
  }
  return chosen;
}

Value permuted(Call& call) {
  const Value x = call.numbers("a");
  const auto rank = static_cast<Index>(sides_of(call.code, x).size());
  std::vector<Index> order;
  for (Index k = rank; k > 0; --k) order.push_back(k - 1);
  if (call.has("perm") && call.value("perm").kind != Value::Kind::null)
    order = chosen_sides(call, call.value("perm"), x, rank);
  if (rank == 0 || static_cast<Index>(order.size()) != rank)
    call.code.refuse("it needs an array, and each of its dimensions");
  Value result = rearranged_sides(call.code, x, order);
  if (x.layout.inherits("table")) result.layout.classes = x.layout.classes;
  return result;
}

// What has one side loses it, and keeps the names.
Value plain_if_vector(Value x) {
  if (x.layout.sides.size() == 1) x.layout = {"0", {}, {}, x.layout.names, {}, {}};
  return x;
}

Value apply_over_array(Call& call, const Next& next) {
  Code& code = call.code;
  const Function function = call.function("FUN");
  const Value given = call.value("X");
  const Value margin = call.value("MARGIN");
  if (given.kind != Value::Kind::numbers || (given.layout.sides.empty() && margin.is_single() &&
                                             !margin.is_text() && given.layout.side_names.none())) {
    return next(call);
  }
  if (!call.flag("simplify", true)) code.refuse("`simplify` must be TRUE");
  const Value x = snapshot(code, numbers(code, given));
  const std::vector<Side> all = sides_of(code, x);
  const std::vector<Index> outer = chosen_sides(call, margin, x, static_cast<Index>(all.size()));
  std::vector<Index> inner;
  for (Index k = 0; k < static_cast<Index>(all.size()); ++k) {
    if (std::count(outer.begin(), outer.end(), k) == 0) inner.push_back(k);
  }
  Value places = run_of(code, "0", "1", x.length);
  places.layout = x.layout;
  const Value starts = rearranged_sides(code, places, outer);
  const Value slices = item_list(code.place("items"), starts.length, [=, &code](const Text& i) {
    return plain_if_vector(rearranged_sides(code, x, inner, starts.at(i)));
  });
  ArgumentList arguments = {{"X", Promise::of(slices)},
                            {"FUN", Promise::of(function_value(function))}};
  arguments.insert(arguments.end(), call.dots().begin(), call.dots().end());
  const Value results = call_builtin(call.translator, "sapply", arguments, call.caller);
  std::vector<Side> sides = sides_of(code, starts);
  Labels titles = starts.layout.side_names;
  if (!results.maybe_matrix()) return plain_if_vector(with_sides(results, sides, titles));
  code.require(results.layout.is_matrix, "the results are single numbers on some paths only");
  sides.insert(sides.begin(), {results.layout.rows, results.layout.row_names});
  if (titles.known && results.layout.row_names.none()) {
    std::vector<Text> longer = *titles.known;
    longer.insert(longer.begin(), "");
    titles = Labels::of(longer);
  } else {
    titles = uncertain_if(x.layout.side_names);
  }
  return with_sides(results, sides, titles);
}

Value make_array(Call& call) {
  Code& code = call.code;
  const Value data =
      call.has("data") ? call.non_null_numbers("data") : number(na_real(), Type::logical);
  const Value sizes = call.numbers("dim", length_value(data.length));
  require_nonempty(code, data.length, "there are no data");
  std::vector<Side> sides;
  for (const Value& size : elements_of(call.translator, sizes))
    sides.push_back({as_extent(code, size), {}});
  if (sides.empty()) code.refuse("`dim` is empty");
  const Extent length = size_of(code, sides);
  const Value x = with_sides(rearranged(code, data, length,
                                        [=, &code](const Text& i) {
                                          return data.at(recycled(code, i, data.length, length));
                                        }),
                             sides);
  return call.has("dimnames") ? with_dimnames(call, x, call.value("dimnames")) : x;
}

Value dimensions(Call& call) {
  const Value x = call.value("x");
  if (x.layout.maybe_table && !x.maybe_matrix())
    call.code.refuse("whether it has dimensions depends on the path that the code takes");
  if (x.maybe_null && x.maybe_matrix())
    call.code.require(null_state_of(x) + " == 0", "the value is NULL");
  std::vector<Value> sizes;
  for (const Side& side : sides_of(call.code, x)) sizes.push_back(length_value(side.extent));
  if (call.name == "dim" || sizes.empty())
    return concatenated(call.code, sizes, std::vector<Text>(sizes.size()));
  sizes.push_back(number(na_real(), Type::integer));
  return sizes[call.name == "nrow" ? 0 : 1];
}

// outer() of arrays has all their sides.
Value outer_of_arrays(Call& call, const Next& next) {
  if (call.value("X").layout.sides.size() > 1 || call.value("Y").layout.sides.size() > 1) {
    call.code.refuse("it needs two vectors");
  }
  Value result = next(call);
  result.layout.maybe_table =
      !call.value("X").layout.side_names.none() || !call.value("Y").layout.side_names.none();
  return result;
}

const Builtins kBuiltins = {
    {"array", "data dim dimnames", make_array},
    {"aperm", "a perm", permuted},
    {"dim", "x", dimensions},
    {"nrow", "x", dimensions},
    {"ncol", "x", dimensions},
    {"dim<-", "x value",
     [](Call& call) { return with_dimensions(call.code, call.value("x"), call.value("value")); }},
};

const Methods kMethods = {{"apply", apply_over_array}, {"outer", outer_of_arrays}};

}  // namespace

std::vector<Side> sides_of(Code& code, const Value& x) {
  const Layout& layout = x.layout;
  if (layout.sides.size() == 1) return {{x.length, layout.names}};
  if (!x.maybe_matrix()) return layout.sides;
  if (!x.is_frame()) require_matrix(code, x);
  return {{layout.rows, layout.row_names},
          {layout.cols, x.is_frame() ? layout.names : layout.col_names}};
}

Value with_sides(Value x, const std::vector<Side>& sides, const Labels& side_names) {
  x = without_attributes(std::move(x));
  if (sides.size() == 2) {
    x = as_matrix(x, sides[0].extent, sides[1].extent);
    x.layout.row_names = sides[0].labels;
    x.layout.col_names = sides[1].labels;
  } else if (sides.size() == 1) {
    x.layout.sides.resize(1);
    x.layout.names = sides[0].labels;
  } else {
    x.layout.sides = sides;
  }
  if (std::any_of(sides.begin(), sides.end(), has_labels)) x.layout.side_names = side_names;
  return x;
}

Value without_single_sides(Code& code, const Value& x, const std::vector<Side>& sides) {
  std::vector<Side> kept;
  std::vector<Text> titles;
  for (std::size_t k = 0; k < sides.size(); ++k) {
    if (sides[k].extent.known == 1) continue;
    kept.push_back(sides[k]);
    titles.push_back(x.layout.side_names.at(static_cast<Index>(k)));
  }
  for (const Side& side : kept) {
    if (side.extent.may_be(1) &&
        (kept.size() > 1 || std::any_of(sides.begin(), sides.end(), has_labels))) {
      code.require(side.extent.code + " != 1", "a dimension is dropped on some paths only",
                   "use `drop = FALSE`");
    }
  }
  Value result = plain_if_vector(
      with_sides(x, kept, x.layout.side_names.known ? Labels::of(titles) : x.layout.side_names));
  if (kept.size() > 1 && x.layout.inherits("table")) result.layout.classes = x.layout.classes;
  // One element keeps a name only if just one side has names.
  if (kept.empty() && std::count_if(sides.begin(), sides.end(), has_labels) == 1) {
    result.layout.names = std::find_if(sides.begin(), sides.end(), has_labels)->labels;
  }
  return result;
}

Extent size_of(Code& code, const std::vector<Side>& sides) {
  Extent size = Extent::of(1);
  for (const Side& side : sides) size = product_of(code, size, side.extent);
  return size;
}

std::vector<Text> strides_of(const std::vector<Side>& sides) {
  std::vector<Text> strides = {"1"};
  for (const Side& side : sides) strides.push_back(times(strides.back(), side.extent.code));
  return strides;
}

Selection select_in_array(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts) {
  std::vector<Side> sides;
  return select_sides(code, x, subscripts, sides);
}

Value array_part(Code& code, const Value& x, const std::vector<ValuePtr>& subscripts, bool drops) {
  std::vector<Side> sides;
  Value part = gathered(code, x, select_sides(code, x, subscripts, sides));
  part = with_sides(part, sides, x.layout.side_names);
  if (x.layout.inherits("table")) part.layout.classes = x.layout.classes;
  return drops ? without_single_sides(code, part, sides) : part;
}

Value with_dimensions(Code& code, const Value& x, const Value& given) {
  if (!x.layout.classes.empty()) code.refuse("it needs plain numbers", "use as.vector() first");
  if (given.kind == Value::Kind::null) return without_attributes(numbers(code, x));
  const Value sizes = numbers(code, given);
  if (sizes.length.known < 1 || sizes.length.known > kShort)
    code.refuse("the number of dimensions must be known before the function runs");
  std::vector<Side> sides;
  for (Index k = 0; k < sizes.length.known; ++k) {
    sides.push_back(
        {as_extent(code, sizes.known ? number((*sizes.known)[k]) : element_of(sizes, text(k))),
         {}});
  }
  require_equal(code, size_of(code, sides), x.length, "the dimensions do not fit the length");
  return with_sides(numbers(code, x), sides);
}

}  // namespace gpufuse::translate
