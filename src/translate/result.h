// Writing what a translated function returns.
#pragma once

#include "translate/code.h"

namespace gpufuse::translate {

void write_result(Code& code, const Value& result);

}  // namespace gpufuse::translate
