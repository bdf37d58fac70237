// Sending one operation on plain values to the device.
//
// Its large operands become device arrays for the length of the call, and its result is plain
// again. The call is an attempt: if the work belongs on the host, or if anything fails, R's own
// function runs as it would have, and so gives its own conditions.
#pragma once

#include "bridge/scope/evaluator.h"
#include "bridge/scope/records.h"
#include "bridge/uploads.h"

namespace gpufuse::scope {

// A call of R code that may find nothing to do costs about so many steps.
constexpr double kStepsOfRCall = 5;

// What the operands of a call amount to.
class Operands {
 public:
  // The caller protects x.
  void add(SEXP x);
  // For a function whose result can be far longer than its operands, an argument that may set
  // that length. Unless it `is_data`, it may hold sizes, as `nrow` and an array's `dim` do.
  void add_factor(SEXP x, bool is_data);
  // In place of the longest operand's length.
  void set_size(double size) { size_ = size; }

  double size() const { return size_; }
  double longest() const { return longest_; }
  // The size, or a bound on the result's length if that is large.
  double extent() const;
  bool are_large() const { return extent() >= large_size(); }
  // Whether only the device has the values of one.
  bool wait_on_device() const { return waits_; }
  bool have_device_array() const { return has_device_array_; }
  Work work() const;

 private:
  static constexpr int kMost = 8;
  SEXP large_[kMost] = {};
  int count_ = 0;
  double size_ = 0;
  double longest_ = 0;
  double product_ = 1;
  int factors_ = 0;
  bool waits_ = false;
  bool has_device_array_ = false;
};

// Whether x is numbers with no class.
bool is_plain(SEXP x);

// x as a device array that shares its values, or x itself if it cannot be one.
SEXP lift(SEXP x);
// A value with no class of ours at any depth, whose long vectors stay on the device. `in_place`
// says that nothing else refers to it.
SEXP unwrap(SEXP x, bool in_place);

// Whether the operation at `site` is worth an attempt. A site's first attempt finds out its work,
// so that later visits can ask place() without calling any R code.
enum class Verdict { stay, ask, go };
Verdict judge(Site* site, const Record* record, const Operands& operands);

// Evaluates `form` in `env`, for the user's `call` in `caller`. Null if R must do the work.
struct Offload {
  Site* site;
  const Record* record;
  const Operands& operands;
  Verdict verdict;
  SEXP call;
  bool is_users;
};
SEXP attempt(const Offload& offload, SEXP form, SEXP env);

// Evaluates code that the evaluator cannot see. See uploads.h.
template <typename Body>
SEXP unseen(Body body) {
  const bool before = set_caller_unseen(true);
  const bool was_running = set_unseen(true);
  SEXP value = body();
  set_unseen(true);
  set_unseen(was_running);
  set_caller_unseen(before);
  return value;
}

// Evaluates C code of R's own, which changes no long vector in place but may call followed copies.
template <typename Body>
SEXP trusted(Body body) {
  const bool before = set_caller_unseen(false);
  SEXP value = body();
  if (set_caller_unseen(before)) set_unseen(set_unseen(true));
  return value;
}

// For the evaluator's part when other code has called it, even from within an attempt.
template <typename Body>
SEXP resumed(Body body) {
  const bool before = set_unseen(false);
  Attempt* running = std::exchange(running_attempt(), nullptr);
  SEXP value = body();
  running_attempt() = running;
  set_unseen(before);
  return value;
}

}  // namespace gpufuse::scope
