#include "bridge/turns/runner.h"

#include "bridge/scope/offload.h"
#include "bridge/syntax.h"
#include "bridge/turns/streams.h"

namespace gpufuse::turns {
namespace {

// The fields of a routine's datum. The first five are common to both kinds.
enum Field { kCode, kEnvironment, kRange, kStream, kFollows };
enum CallsField { kFunction = kFollows + 1, kOffset, kLengths, kModel };
enum BodyField { kFrame = kFollows + 1 };

struct Batch {
  SEXP datum;
  Index next;  // counts from 0
  Index end;
  std::uint64_t key = 0;
  bool draws = false;
  bool follows = false;

  SEXP operator[](int field) const { return VECTOR_ELT(datum, field); }

  void start_turn() {
    if (draws) streams().back() = Stream(key, next);
    ++next;
  }
};
Batch* running = nullptr;

// How many turns R makes depends on the device and the clock. So the evaluator keeps separate
// accounts for them, or those would decide which later draws it meets.
template <typename Body>
SEXP run_batch(SEXP arguments, Body body) {
  SEXP datum = CADR(arguments);
  const double* range = REAL(VECTOR_ELT(datum, kRange));
  Batch batch{datum, static_cast<Index>(range[0]) - 1, static_cast<Index>(range[1])};
  batch.draws = batch[kStream] != R_NilValue;
  batch.follows = is_in_scope() && Rf_asLogical(batch[kFollows]) == TRUE;
  if (batch.draws) {
    const double* stream = REAL(batch[kStream]);
    batch.key = stream_key_of({stream, stream + XLENGTH(batch[kStream])});
    streams().emplace_back(batch.key, batch.next);
  }
  Batch* outer = std::exchange(running, &batch);
  if (outer == nullptr) scope::swap_sites();
  return scope::finally([&] { return scope::resumed([&] { return body(batch); }); },
                        [&] {
                          running = outer;
                          if (outer == nullptr) scope::swap_sites();
                          if (batch.draws) streams().pop_back();
                        });
}

// As vapply() asks.
bool fits(SEXP value, SEXP model) {
  const auto rank = [](SEXP x) {
    constexpr SEXPTYPE kOrder[] = {LGLSXP, INTSXP, REALSXP, CPLXSXP};
    return std::find(std::begin(kOrder), std::end(kOrder), TYPEOF(x)) - std::begin(kOrder);
  };
  return Rf_xlength(value) == Rf_xlength(model) &&
         (TYPEOF(value) == TYPEOF(model) || (rank(value) < rank(model) && rank(model) < 4));
}

SEXP whole_number(Index n) {
  return n <= INT_MAX ? Rf_ScalarInteger(static_cast<int>(n))
                      : Rf_ScalarReal(static_cast<double>(n));
}

// The call is either FUN(X[[i]], ...) or mapply()'s, which holds the function and the positions.
SEXP make_call(Batch& batch, SEXP function) {
  static SEXP index = Rf_install("i");
  static SEXP name = Rf_install("FUN");
  SEXP call = batch[kCode];
  SEXP lengths = batch[kLengths];
  const Index turn = batch.next;
  batch.start_turn();
  if (lengths == R_NilValue) {
    Rf_defineVar(name, function, batch[kEnvironment]);
    SEXP position = PROTECT(whole_number(turn + 1 - static_cast<Index>(REAL(batch[kOffset])[0])));
    Rf_defineVar(index, position, batch[kEnvironment]);
    UNPROTECT(1);
    return R_forceAndCall(call, 1, batch[kEnvironment]);
  }
  SETCAR(call, function);
  SEXP cell = CDR(call);
  for (R_xlen_t k = 0; k < XLENGTH(lengths); ++k, cell = CDR(cell))
    SETCADDR(CAR(cell), whole_number(turn % static_cast<Index>(REAL(lengths)[k]) + 1));
  return R_forceAndCall(call, Rf_length(lengths), batch[kEnvironment]);
}

SEXP make_calls(Batch& batch) {
  SEXP values = PROTECT(Rf_allocVector(VECSXP, batch.end - batch.next));
  R_xlen_t done = 0;
  bool has_misfit = false;
  const auto make_calls_while = [&](SEXP function, auto condition) {
    for (; batch.next < batch.end && !has_misfit && condition(); ++done) {
      SEXP value = SET_VECTOR_ELT(values, done, make_call(batch, function));
      has_misfit = batch[kModel] != R_NilValue && !fits(value, batch[kModel]);
    }
    return R_NilValue;
  };
  SEXP function = batch[kFunction];
  if (batch.follows && TYPEOF(function) == CLOSXP) {
    scope::Site* site = scope::site_of(formals_of(function));
    const scope::Site* body = scope::site_of(R_ClosureExpr(function));
    scope::Visit visit(site, scope::scope_home());
    const auto pays = [&] { return scope::has_budget() && (done == 0 || !body->cold); };
    if (visit.is_followed()) {
      make_calls_while(PROTECT(scope::followed_copy(function)), pays);
      UNPROTECT(1);
    }
    visit.end();
  }
  scope::unseen([&] { return make_calls_while(function, [] { return true; }); });
  if (has_misfit) Rf_setAttrib(values, Rf_install("misfit"), PROTECT(whole_number(done)));
  UNPROTECT(has_misfit ? 2 : 1);
  return values;
}

}  // namespace

SEXP run_calls(SEXP /*call*/, SEXP /*op*/, SEXP arguments, SEXP /*frame*/) {
  return run_batch(arguments, make_calls);
}

SEXP run_body(SEXP /*call*/, SEXP /*op*/, SEXP arguments, SEXP /*frame*/) {
  return run_batch(arguments, [](Batch& batch) {
    if (batch.follows) return scope::run(batch[kCode], {batch[kEnvironment]});
    return scope::unseen([&] { return Rf_eval(batch[kCode], batch[kEnvironment]); });
  });
}

// A handler of the user's may look for the loop's variable in the loop's own frame.
SEXP start_turn(SEXP /*call*/, SEXP /*op*/, SEXP /*arguments*/, SEXP frame) {
  running->start_turn();
  SEXP variable = CADR((*running)[kCode]);
  Rf_defineVar(variable, Rf_eval(variable, frame), (*running)[kFrame]);
  return R_NilValue;
}

}  // namespace gpufuse::turns
