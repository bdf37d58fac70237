// How a compiled form gives a team another method than a single work-item has.
#include "translate/builtin.h"

namespace gpufuse::translate {
namespace {

// Fewer rows would leave each work-item of a team with one or two.
constexpr Index kFewestRows = 512;

// .by_rows(rows, width, shared, alone) calls shared() in a team that can divide so many rows of
// that width, and alone() otherwise. The device's compiler drops the one that is not called.
Value by_rows(Call& call) {
  Code& code = call.code;
  const Extent rows = as_extent(code, call.numbers("rows"));
  const Value width = call.numbers("width");
  const Function shared = call.function("shared");
  const Function alone = call.function("alone");
  if (rows.most < kFewestRows || !width.is_known_number() || width.known->front() > kShort ||
      code.in_shared_loop) {
    return call.invoke(alone, {});
  }
  const auto unshared = [&] {
    const ScopedValue has_no_say(code.sharing, code.sharing);
    return call.invoke(alone, {});
  };
  return choose(call.translator, call.caller, {},
                {{"if (GF_TEAM)", [&] { return call.invoke(shared, {}); }}, {"else", unshared}},
                true);
}

const Builtins kBuiltins = {{".by_rows", "rows width shared alone", by_rows}};

}  // namespace
}  // namespace gpufuse::translate
