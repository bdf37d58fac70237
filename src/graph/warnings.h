// R's words for the GF_WARN_* bits of inst/kernels/core/prelude.cl, lowest bit first.
// A bit cannot carry the value that R names in some of them.
#pragma once

namespace gpufuse {

inline constexpr const char* kDeviceWarnings[] = {
    "NaNs produced",
    "NAs produced by integer overflow",
    "NAs introduced by coercion to integer range",
    "non-integer x",
    "NAs produced",
    "longer object length is not a multiple of shorter object length",
    "integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'",
    "NaNs produced in function \"exp\"",
    "'k' must be integer, rounded",
    "non-integer n",
};

}  // namespace gpufuse
