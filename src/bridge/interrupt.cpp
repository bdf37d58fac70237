// How the core learns of an interrupt, or of the end of R's time limit.
#include <thread>

#include "backend/backend.h"
#include "bridge/edge.h"
#include "memory/host.h"

namespace gpufuse {
namespace {

// R loads the package on its own thread.
const std::thread::id r_thread = std::this_thread::get_id();

// Keeps the message, and leaves without printing it.
SEXP keep_error(SEXP error, void* message) {
  *static_cast<std::string*>(message) = CHAR(Rf_asChar(VECTOR_ELT(error, 0)));
  SEXP leave = PROTECT(Rf_lang2(Rf_install("invokeRestart"), PROTECT(Rf_mkString("abort"))));
  Rf_eval(leave, R_BaseEnv);
  UNPROTECT(2);
  return R_NilValue;
}

void look(void* message) {
  const auto check = [](void* /*nothing*/) {
    R_CheckUserInterrupt();
    return R_NilValue;
  };
  R_withCallingErrorHandler(check, nullptr, keep_error, message);
}

}  // namespace

// The user's handlers must not run yet: they may use the device, which is in mid-operation.
void host::check_interrupt() {
  std::string message;
  if (R_ToplevelExec(look, &message) != FALSE) return;
  if (message.empty()) throw Rcpp::internal::InterruptedException();
  throw Error("interrupt", message);
}

void poll_interrupt() {
  if (std::this_thread::get_id() == r_thread) host::check_interrupt();
}

}  // namespace gpufuse
