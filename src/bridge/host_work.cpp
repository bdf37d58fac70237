#include "bridge/host_work.h"

#include <R_ext/Altrep.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <string_view>

#include "bridge/array.h"
#include "bridge/placement.h"

namespace gpufuse {
namespace {

// x's host copy under x's attributes, for a call that neither keeps nor changes it; else null.
SEXP lent_copy(SEXP x) {
  if (find_altrep(x) != x || Rf_isNull(host_copy(x))) return nullptr;
  SEXP copy = host_copy(x);
  SHALLOW_DUPLICATE_ATTRIB(copy, x);
  Rf_setAttrib(copy, R_ClassSymbol, R_NilValue);
  return copy;
}

SEXP lent_or_copied(SEXP x) {
  SEXP lent = lent_copy(x);
  return lent != nullptr ? lent : plain_value(x);
}

SEXP finished(SEXP fresh, bool as_float) {
  const Rcpp::Shield<SEXP> array(adopt(fresh, as_float));
  return held_on_host(array);
}

// Base R's errors are raised as ours, with the user's call.
SEXP eval_for_user(SEXP call, SEXP frame) {
  SEXP both[] = {call, frame};
  const auto run = [](void* data) {
    return Rf_eval(static_cast<SEXP*>(data)[0], static_cast<SEXP*>(data)[1]);
  };
  const auto as_users_error = [](SEXP error, void* /*unused*/) {
    const Rcpp::Shield<SEXP> renamed(Rf_lang2(Rf_install("abort_from_base"), error));
    const Rcpp::Shield<SEXP> package(Rf_mkString("gpufuse"));
    return Rf_eval(renamed, R_FindNamespace(package));
  };
  return unwinding([&] {
    return R_withCallingErrorHandler(run, static_cast<void*>(both), as_users_error, nullptr);
  });
}

// The shorter operand's length divides the longer one's.
template <typename Operator>
void combine(const HostArray& left, const HostArray& right, double* out, Operator operate) {
  const auto* a = static_cast<const double*>(left.data);
  const auto* b = static_cast<const double*>(right.data);
  if (right.length == 1) {
    std::transform(a, a + left.length, out, [&, y = *b](double x) { return operate(x, y); });
  } else if (left.length == 1) {
    std::transform(b, b + right.length, out, [&, x = *a](double y) { return operate(x, y); });
  } else {
    const Index period = std::min(left.length, right.length);
    for (Index first = 0; first < std::max(left.length, right.length); first += period) {
      const double* run = a + first % left.length;
      std::transform(run, run + period, b + first % right.length, out + first, operate);
    }
  }
}

// Base R would need a copy of each operand without its class. Null for any other case.
SEXP double_arithmetic(std::string_view name, SEXP e1, SEXP e2) {
  if (TYPEOF(e1) != REALSXP || TYPEOF(e2) != REALSXP) return nullptr;
  const Index length = std::max(XLENGTH(e1), XLENGTH(e2));
  if (length % XLENGTH(e1) != 0 || length % XLENGTH(e2) != 0) return nullptr;
  const bool squares = name == "^" && XLENGTH(e2) == 1 && REAL_ELT(e2, 0) == 2;
  if (!squares && name != "+" && name != "-" && name != "*" && name != "/") return nullptr;

  const HostArray left = host_array(e1);
  const HostArray right = squares ? left : host_array(e2);
  SEXP result = allocate_vector(Type::float64, length);
  if (name == "+") combine(left, right, REAL(result), std::plus<>());
  if (name == "-") combine(left, right, REAL(result), std::minus<>());
  if (name == "*" || squares) combine(left, right, REAL(result), std::multiplies<>());
  if (name == "/") combine(left, right, REAL(result), std::divides<>());
  return result;
}

}  // namespace

SEXP held_on_host(SEXP fresh) {
  if (!may_move_later(static_cast<double>(XLENGTH(fresh)))) return fresh;
  // The state that an array is in once R has written to it: a host copy and no node.
  const auto blank = std::make_shared<Node>();
  blank->type = host_array(fresh).type;
  const Rcpp::Shield<SEXP> held(make_altrep(blank));
  R_set_altrep_data2(held, fresh);
  node_slot(held).reset();
  SHALLOW_DUPLICATE_ATTRIB(held, fresh);
  return held;
}

SEXP rounded_to_float(SEXP x) {
  if (TYPEOF(x) != REALSXP && TYPEOF(x) != CPLXSXP) return x;
  const Rcpp::Shield<SEXP> copy(copy_of(x));
  SHALLOW_DUPLICATE_ATTRIB(copy, x);
  return plain_value(Rcpp::Shield<SEXP>(adopt(copy, true)));
}

SEXP operate_on_host(const char* name, const std::vector<SEXP>& operands,
                     const OperatorShape& shape) {
  const bool as_float = prefers_float(operands);
  if (!as_float && operands.size() == 2) {
    if (SEXP values = double_arithmetic(name, operands[0], operands[1])) {
      const Rcpp::Shield<SEXP> result(values);
      shape.apply(result);
      return finished(result, false);
    }
  }
  static SEXP symbols[] = {Rf_install("e1"), Rf_install("e2")};
  const Rcpp::Shield<SEXP> frame(R_NewEnv(R_BaseEnv, FALSE, 0));
  for (std::size_t i = 0; i < operands.size(); ++i) {
    SEXP x = operands[i];
    const Rcpp::Shield<SEXP> plain(as_float && !is_gpu(x) ? rounded_to_float(x) : plain_value(x));
    Rf_defineVar(symbols[i], plain, frame);
  }
  const Rcpp::Shield<SEXP> call(operands.size() == 1
                                    ? Rf_lang2(Rf_install(name), symbols[0])
                                    : Rf_lang3(Rf_install(name), symbols[0], symbols[1]));
  const Rcpp::Shield<SEXP> result(unwinding([&] { return Rf_eval(call, frame); }));
  return finished(result, as_float);
}

SEXP multiply_on_host(const char* name, SEXP x, SEXP y) {
  const Rcpp::Shield<SEXP> left(lent_or_copied(x));
  // Base R does half the work for crossprod(x, x) only if it is given one object twice.
  const Rcpp::Shield<SEXP> right(x == y ? SEXP(left) : lent_or_copied(y));
  const Rcpp::Shield<SEXP> call(Rf_lang3(Rf_install(name), left, right));
  const Rcpp::Shield<SEXP> result(eval_for_user(call, R_BaseEnv));
  return finished(result, prefers_float({x, y}));
}

// .subset() reads x's values where they are, without a copy of them all, but takes no gaps.
SEXP subset_on_host(SEXP x, SEXP subscripts, SEXP drop) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  SEXP lent = lent_copy(x);
  const Rcpp::Shield<SEXP> call(Rf_lang3(Rf_install(".subset"), lent != nullptr ? lent : x, drop));
  SET_TAG(CDDR(call), R_DropSymbol);
  for (R_xlen_t k = Rf_xlength(subscripts) - 1; k >= 0; --k) {
    SEXP subscript = VECTOR_ELT(subscripts, k);
    if (subscript == R_MissingArg) {
      const bool empty = k < Rf_xlength(dim) && INTEGER_ELT(dim, k) == 0;
      subscript = empty ? R_NilValue : Rf_ScalarLogical(TRUE);
    }
    SETCDR(CDR(call), Rf_cons(subscript, CDDR(call)));
  }
  const Rcpp::Shield<SEXP> result(eval_for_user(call, R_BaseEnv));
  // R would count the call's reference for ever, and copy x before the next assignment.
  SETCADR(call, R_NilValue);
  const bool single = XLENGTH(result) == 1 && Rf_isArray(result) == FALSE;
  return single ? SEXP(result) : finished(result, prefers_float({x}));
}

// As the only variable of a frame, the one copy of x is changed in place.
SEXP replace_on_host(SEXP x, SEXP subscripts, SEXP value) {
  static SEXP symbol = Rf_install("x");
  const Rcpp::Shield<SEXP> plain(plain_value(x));
  if (Rf_isObject(plain) != FALSE) return R_NilValue;
  const Rcpp::Shield<SEXP> frame(R_NewEnv(R_BaseEnv, FALSE, 0));
  Rf_defineVar(symbol, plain, frame);
  const Rcpp::Shield<SEXP> target(Rf_lang2(R_BracketSymbol, symbol));
  for (R_xlen_t k = Rf_xlength(subscripts) - 1; k >= 0; --k) {
    SETCDR(CDR(target), Rf_cons(VECTOR_ELT(subscripts, k), CDDR(target)));
  }
  const Rcpp::Shield<SEXP> values(plain_value(value));
  const Rcpp::Shield<SEXP> call(Rf_lang3(Rf_install("<-"), target, values));
  eval_for_user(call, frame);
  const Rcpp::Shield<SEXP> result(Rf_eval(symbol, frame));
  return finished(result, prefers_float({x, value}));
}

}  // namespace gpufuse
