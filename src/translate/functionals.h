// What the functionals over vectors and those over lists share.
#pragma once

#include "translate/builtin.h"

namespace gpufuse::translate {

// The argument `simplify` of sapply().
enum class Simplify { no, to_matrix, to_array };
Simplify simplify_of(Call& call);

}  // namespace gpufuse::translate
