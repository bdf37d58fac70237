#include "translate/result.h"

namespace gpufuse::translate {

void write_result(Code& code, const Value& result) {
  if (!result.runtime_type.empty()) code.line("call->type = ", result.runtime_type, ";");
  if (!result.length.invariant) {
    code.line("call->detail = ", result.length.code, ";");
    code.require(result.length.code + " == call->width", "the results differ in length",
                 Fault::Kind::width);
  }
  if (!result.length.invariant || result.length.most <= kShort) {
    return code.loop(result.length, [&](const Text& i) {
      code.line("if (GF_LANE == 0) GF_OUTPUT(", i, ", ", result.at(i), ");");
    });
  }
  // No barrier follows this loop, so a work-item that gives up in it can simply leave.
  code.line("call->is_divided = 1;");
  code.shared_loop(result.length,
                   [&](const Text& i) { code.line("GF_OUTPUT(", i, ", ", result.at(i), ");"); });
}

}  // namespace gpufuse::translate
