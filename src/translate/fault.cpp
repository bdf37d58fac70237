#include "translate/fault.h"

namespace gpufuse::translate {
namespace {

Text in_helper(const Text& helper) { return helper.empty() ? "" : text(", in `", helper, "()`"); }

Text advice(const Text& cure) { return cure.empty() ? "" : "; " + cure; }

}  // namespace

Text Reason::where() const {
  return construct == nullptr ? "" : text(" in `", construct->show(), "`", in_helper(helper));
}

Text Reason::refusal() const {
  const Text subject = construct == nullptr ? "the function"
                                            : text("`", construct->show(), "`", in_helper(helper),
                                                   helper.empty() ? "" : ",");
  return text(subject, " cannot be compiled: ", cause, advice(cure));
}

Text Reason::giving_up() const { return text(cause, where(), advice(cure)); }

}  // namespace gpufuse::translate
