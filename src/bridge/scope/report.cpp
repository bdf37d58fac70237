#include "bridge/scope/report.h"

#include <chrono>
#include <map>
#include <string>
#include <utility>

namespace gpufuse::scope {
namespace {

struct Row {
  Rcpp::RObject call;
  double count = 0;
  double on_device = 0;
  double seconds = 0;
  std::string reason;
  bool is_sure = false;
};

std::map<SEXP, Row>& rows() {
  static auto& instance = *new std::map<SEXP, Row>;
  return instance;
}

Timing* innermost = nullptr;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Timing::Timing(SEXP call)
    : call_(call),
      outer_(std::exchange(innermost, this)),
      start_(now()),
      others_on_device_(times_on_device()),
      on_device_before_(others_on_device_) {}

void Timing::end() {
  const double seconds = now() - start_;
  innermost = outer_;
  if (outer_ != nullptr) {
    outer_->inner_seconds_ += seconds;
    outer_->others_on_device_ += times_on_device() - on_device_before_;
  }
  Row& row = rows()[call_];
  row.call = call_;
  row.count += 1;
  row.on_device += static_cast<double>(times_on_device() > others_on_device_);
  row.seconds += seconds - inner_seconds_;
  if (reason_[0] == 0 || (row.is_sure && !is_sure_)) return;
  row.reason = reason_;
  row.is_sure = is_sure_;
}

void note_offloaded() {
  if (innermost != nullptr) --innermost->others_on_device_;
}

void note_stayed(const char* reason, bool is_sure) {
  if (innermost == nullptr || reason == nullptr || innermost->is_sure_) return;
  std::snprintf(innermost->reason_, sizeof innermost->reason_, "%s", reason);
  innermost->is_sure_ = is_sure;
}

SEXP reported_call() { return innermost != nullptr ? innermost->call_ : R_NilValue; }

SEXP take_report() {
  const std::map<SEXP, Row> taken = std::exchange(rows(), {});
  const Rcpp::Shield<SEXP> list(Rf_allocVector(VECSXP, static_cast<R_xlen_t>(taken.size())));
  R_xlen_t k = 0;
  for (const auto& [call, row] : taken) {
    SEXP fields = SET_VECTOR_ELT(list, k++, Rf_allocVector(VECSXP, 3));
    SET_VECTOR_ELT(fields, 0, call);
    SET_VECTOR_ELT(fields, 1, Rcpp::wrap(std::vector{row.count, row.on_device, row.seconds}));
    SET_VECTOR_ELT(fields, 2, Rf_mkString(row.reason.c_str()));
  }
  return list;
}

}  // namespace gpufuse::scope
