// R has no function that lists the active handlers, so this looks at the frames that set them up.
// It is in C++ because it runs for each operation that may warn.
#include "bridge/handlers.h"

#include <string_view>

#include "bridge/placement.h"
#include "bridge/syntax.h"

namespace gpufuse {
namespace {

bool has(SEXP frame, SEXP name) { return R_existsVarInFrame(frame, name) != FALSE; }

bool concerns_warnings(SEXP frame) {
  static SEXP classes = Rf_install("classes");
  static SEXP caller = Rf_install("parentenv");
  static SEXP condition = Rf_install("cond");
  static SEXP message = Rf_install("msg");
  static SEXP ending = Rf_install("gpufuse_ending");
  if (parent_of(frame) != R_BaseNamespace || has(frame, ending)) return false;
  // The functions that signal conditions. Under them, some handlers are out of action.
  if (has(frame, condition) || has(frame, message)) return true;
  // tryCatch() and withCallingHandlers().
  if (!has(frame, caller) || !has(frame, classes)) return false;
  SEXP names = Rf_eval(classes, frame);
  for (R_xlen_t i = 0; TYPEOF(names) == STRSXP && i < XLENGTH(names); ++i) {
    const std::string_view name = CHAR(STRING_ELT(names, i));
    if (name == "warning" || name == "condition" || name == "simpleWarning") return true;
  }
  return false;
}

// A call, with no arguments, of the function that `code` gives.
SEXP call_of(const char* code) {
  SEXP call = Rf_lang1(R_ParseEvalString(code, R_BaseEnv));
  R_PreserveObject(call);
  return call;
}

bool is_mask(SEXP frame) {
  static SEXP own_function = call_of("sys.function");
  static SEXP mark = Rf_install("gpufuse_record");
  return R_IsNamespaceEnv(parent_of(frame)) != FALSE &&
         !Rf_isNull(Rf_getAttrib(Rf_eval(own_function, frame), mark));
}

// Cheaper than asking R for the namespace, which is a new one after the package is reloaded.
bool is_our_namespace(SEXP environment) {
  static SEXP function = Rf_install("plan_warnings");
  return environment != R_EmptyEnv && has(environment, function);
}

SEXP generic_of(SEXP frame) {
  static SEXP generic = Rf_install(".Generic");
  SEXP name = has(frame, generic) ? Rf_eval(generic, frame) : R_NilValue;
  return Rf_isString(name) != FALSE ? Rf_installChar(Rf_asChar(name)) : R_NilValue;
}

// Follows callers from `frame` to the first of our methods, or else to the frame by which other
// code entered the package. eval() can make callers form a ring, hence `depth`.
SEXP entry_frame(SEXP frame, int depth) {
  static SEXP own_caller = call_of("parent.frame");
  static SEXP mark = Rf_install("gpufuse_entry");
  SEXP entry = nullptr;
  for (; depth > 0 && frame != R_GlobalEnv && frame != R_EmptyEnv; --depth) {
    SEXP home = parent_of(frame);
    if (is_our_namespace(home) || !Rf_isNull(Rf_getAttrib(home, mark)) || is_mask(frame)) {
      entry = frame;
      if (!Rf_isNull(generic_of(frame))) break;
    } else if (home != R_BaseNamespace &&
               (home == R_EmptyEnv || !is_our_namespace(parent_of(home)))) {
      break;
    }
    frame = Rf_eval(own_caller, frame);
  }
  return entry;
}

SEXP read_frames(std::vector<int>& handlers) {
  static SEXP look = call_of("function() sys.frames()");
  static SEXP own_call = call_of("sys.call");
  static SEXP option = Rf_install("warn");
  SEXP seen = PROTECT(Rf_eval(look, R_BaseEnv));
  SEXP origin = PROTECT(Rf_allocVector(VECSXP, kOriginFields));
  SEXP innermost = R_GlobalEnv;
  int depth = 0;
  // The last frame is that of `look`.
  for (SEXP cell = seen; CDR(cell) != R_NilValue; cell = CDR(cell)) {
    innermost = CAR(cell);
    ++depth;
    if (concerns_warnings(innermost)) handlers.push_back(depth);
    // A frame that a list refers to keeps its arguments shared, and the next `[<-` would copy them.
    SETCAR(cell, R_NilValue);
  }
  if (const Attempt* attempt = running_attempt()) {
    SET_VECTOR_ELT(origin, kCall, attempt->call);
  } else if (SEXP entry = entry_frame(innermost, depth)) {
    SET_VECTOR_ELT(origin, kCall, Rf_eval(own_call, entry));
    SET_VECTOR_ELT(origin, kGeneric, generic_of(entry));
  }
  SET_VECTOR_ELT(origin, kWarnOption, Rf_GetOption1(option));
  UNPROTECT(2);
  return origin;
}

}  // namespace

bool has_global_handlers() {
  static SEXP list_them = call_of("globalCallingHandlers");
  return Rf_xlength(Rf_eval(list_them, R_BaseEnv)) > 0;
}

SEXP read_call_stack(std::vector<int>& handlers) {
  return unwinding([&] { return read_frames(handlers); });
}

}  // namespace gpufuse
