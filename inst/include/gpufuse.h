// gpufuse's C++ API: take device arrays from R, allocate them, and run kernels on them.
//
// Add `LinkingTo: Rcpp, gpufuse` and `Imports: gpufuse` to a package, or
// `// [[Rcpp::depends(gpufuse)]]` to a file for Rcpp::sourceCpp(). Nothing is linked, and neither
// CUDA's headers nor OpenCL's are needed. Call it from R's main thread only. A failure unwinds the
// C++ stack, and reaches R as a `gpufuse_error`.
#pragma once

#include <Rcpp.h>

#include <cmath>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

#include "gpufuse/table.h"

namespace gpufuse {
inline namespace api {
namespace detail {

template <typename Call>
SEXP guarded(Call call) {
  return Rcpp::unwindProtect([](void* data) -> SEXP { return (*static_cast<Call*>(data))(); },
                             &call);
}

inline const gpufuse_table& table() {
  static const gpufuse_table* found = nullptr;
  if (found != nullptr) return *found;
  Rcpp::Environment::namespace_env("gpufuse");
  guarded([] {
    const auto entry = reinterpret_cast<void (*)()>(R_GetCCallable("gpufuse", "gpufuse_table"));
    found = reinterpret_cast<const gpufuse_table* (*)()>(entry)();
    return R_NilValue;
  });
  return *found;
}

template <typename Function, typename... Values>
Rcpp::RObject call(Function function, Values... values) {
  return guarded([&] { return function(values...); });
}

}  // namespace detail

// An array on the device. It is a value: a launch that writes to one Array changes no other, and
// no R object. Exported functions may take and return it.
class Array {
 public:
  // From a device array, at no cost, or from numbers on the host, which are uploaded.
  Array(SEXP x) : value_(detail::call(detail::table().take, x)) {}
  Array(const Array& other) : value_(static_cast<SEXP>(other)) {}
  Array& operator=(const Array& other) {
    value_ = static_cast<SEXP>(other);
    exclusive_ = false;
    return *this;
  }

  // `type` is "double", "float", "integer" or "logical". `dim` is a length, or the dimensions.
  static Array zeros(const std::string& type, const std::vector<R_xlen_t>& dim) {
    return {detail::call(detail::table().zeros, type.c_str(), dim.data(), dim.size()), true};
  }
  static Array zeros(const std::string& type, std::initializer_list<R_xlen_t> dim) {
    return zeros(type, std::vector<R_xlen_t>(dim));
  }
  static Array zeros(const std::string& type, R_xlen_t length) { return zeros(type, {length}); }

  R_xlen_t size() const { return Rf_xlength(value_); }
  // For a vector, its length.
  std::vector<R_xlen_t> dim() const {
    SEXP extents = Rf_getAttrib(value_, R_DimSymbol);
    if (Rf_isNull(extents)) return {size()};
    return std::vector<R_xlen_t>(INTEGER(extents), INTEGER(extents) + Rf_length(extents));
  }
  std::string type() const {
    return Rcpp::as<std::string>(detail::call(detail::table().type, value_.get__()));
  }

  operator SEXP() const {
    exclusive_ = false;
    return value_;
  }

 private:
  friend class Kernel;
  Array(SEXP value, bool exclusive) : value_(value), exclusive_(exclusive) {}

  Rcpp::RObject value_;
  // Nothing else has seen `value_`, so a kernel may write to it without a copy.
  mutable bool exclusive_ = false;
};

// 1 to 3 numbers of work-items. With none, gpufuse chooses as gpu_kernel() does.
class Range {
 public:
  Range() = default;
  Range(R_xlen_t x) : sizes_{x} {}
  Range(R_xlen_t x, R_xlen_t y) : sizes_{x, y} {}
  Range(R_xlen_t x, R_xlen_t y, R_xlen_t z) : sizes_{x, y, z} {}

 private:
  friend class Kernel;
  Rcpp::RObject to_r() const {
    return sizes_.empty() ? R_NilValue
                          : Rcpp::wrap(std::vector<double>(sizes_.begin(), sizes_.end()));
  }

  std::vector<R_xlen_t> sizes_;
};

// A kernel in OpenCL C or CUDA C, under the rules of gpu_kernel(). Compiled programs are cached, so
// making the same Kernel again is cheap.
class Kernel {
 public:
  explicit Kernel(const std::string& code, const std::string& name = "")
      : handle_(detail::call(detail::table().compile, code.c_str(), name.c_str())) {}

  // Queues the kernel. Each argument is an Array or a number. An Array passed for a pointer that is
  // not const must be a variable that is not const either, and holds the result afterwards.
  template <typename... Values>
  void launch(const Range& global, const Range& local, Values&&... values) const {
    std::vector<Argument> arguments{argument(std::forward<Values>(values))...};
    Rcpp::List list(arguments.size());
    std::vector<int> access;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      list[i] = arguments[i].value;
      const Array* target = arguments[i].target;
      access.push_back(target == nullptr    ? GPUFUSE_READ
                       : target->exclusive_ ? GPUFUSE_OVERWRITE
                                            : GPUFUSE_REPLACE);
    }
    const Rcpp::RObject items = global.to_r();
    const Rcpp::RObject group = local.to_r();
    const Rcpp::RObject results =
        detail::call(detail::table().launch, handle_.get__(), list.get__(), access.data(),
                     items.get__(), group.get__());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (Rf_isNull(VECTOR_ELT(results, i))) continue;
      arguments[i].target->value_ = VECTOR_ELT(results, i);
      arguments[i].target->exclusive_ = true;
    }
  }

 private:
  struct Argument {
    Rcpp::RObject value;
    Array* target;
  };

  static Argument argument(Array& array) { return {array.value_, &array}; }
  static Argument argument(const Array& array) { return {array.value_, nullptr}; }
  template <typename T, typename = typename std::enable_if<std::is_arithmetic<T>::value>::type>
  static Argument argument(T number) {
    const auto value = static_cast<double>(number);
    if (std::is_integral<T>::value && std::abs(value) >= 9007199254740992.0) {
      Rcpp::stop("an integer argument of a kernel must be below 2^53");
    }
    return {Rcpp::wrap(value), nullptr};
  }

  Rcpp::RObject handle_;
};

// Waits until the device has finished. Reading an array from R does so too.
inline void synchronize() { detail::call(detail::table().sync); }

}  // namespace api
}  // namespace gpufuse
