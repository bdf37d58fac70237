// The device function under construction.
#pragma once

#include <unordered_map>

#include "translate/fault.h"
#include "translate/sharing.h"

namespace gpufuse::translate {

inline constexpr Index kMaxStatements = 20000;

// What a warning from the code at hand does.
enum class Warnings { report, ignore, give_up };

// Thrown where control cannot go on, as after return() or stop().
struct Unreachable {};

// Sets a variable until the end of the scope.
template <typename T>
class ScopedValue {
 public:
  ScopedValue(T& variable, T value) : variable_(variable), old_(std::move(variable)) {
    variable_ = std::move(value);
  }
  ~ScopedValue() { variable_ = std::move(old_); }
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;

 private:
  T& variable_;
  T old_;
};

inline Text for_header(const Text& i, const Extent& count) {
  return text("for (", i, " = 0; ", i, " < ", count.code, "; ++", i, ")");
}

// Every variable is declared at the top, so that any `goto` is legal in CUDA's C++.
class Code {
 public:
  explicit Code(Hints& hints) : hints(hints) {}

  class Block : public Resource {
   public:
    Block(Code& code, const Text& header);
    ~Block() override;

   private:
    Code& code_;
    bool is_loop_;
  };

  Text name(const char* prefix) { return text(prefix, ++names_); }
  // `suffix` is an array's size or a first value.
  Text variable(const Text& c_type, const Text& suffix = "");
  // A variable with the expression's present value.
  Text let(Type type, const Text& expression);
  Text let_int(const Text& expression) { return let(Type::integer, expression); }
  // An int variable that starts at 0, for the caller to change.
  Text counter() { return let_int("(0)"); }
  Text convert(const Text& element, Type from, Type to);
  template <typename... Parts>
  void line(const Parts&... parts) {
    add_line(text(parts...));
  }
  void loop(const Extent& count, const std::function<void(const Text& i)>& body);
  // A loop whose turns the work-items of a team divide among them. See GF_SHARED_LOOP for `batch`.
  void shared_loop(const Extent& count, const std::function<void(const Text& i)>& body,
                   const char* batch = "1");
  // Calls `write` for a loop that every work-item of a team makes in full.
  void serial_loop(const Extent& count, const std::function<void()>& write);
  // Takes steps from the call's Budget, which is what stops an endless loop.
  void charge(const Text& steps);
  // The same for a loop over a vector. A short loop is free, and so is an outermost loop whose
  // length is that of an input or of captured data, since it cannot run for long.
  void charge_elements(const Extent& count);
  Index statements() const { return statements_; }
  bool in_loop() const { return loops_ > 0; }
  int loop_depth() const { return loops_; }
  // Takes the blocks of `count` random values from `call->block`, and names the first block.
  Text reserve_draws(const Extent& count);

  // Gives up on the device unless the condition holds. The `cause` says what went wrong, and the
  // `cure` what the user can do about it; both are clauses without a capital or a full stop.
  void require(const Text& condition, const Text& cause, const Text& cure = "");
  void require(const Text& condition, const Text& cause, Fault::Kind kind);
  // Where the condition fails, the function is translated again with this fact, which must then
  // make the check needless.
  void require_or_learn(const Text& condition, int place, Fact fact);
  // Gives up where the condition fails. If many calls do, Fact::is_unusual is tried instead.
  void require_mostly(const Text& condition, int place, const Text& cause);
  // The call goes on, but R must repeat one that came here, since only R can raise this warning.
  void warn(const Text& message);
  // Throws Declined, with the construct.
  [[noreturn]] void refuse(const Text& cause, const Text& cure = "") const;

  // Common subexpressions: calls `compute` unless this block or one round it has a result for
  // `key`.
  Text memoized(const Text& key, const std::function<Text()>& compute);

  void need_file(const Text& file) { files_.insert(file); }
  Text table(Type type, const std::vector<double>& values);
  Text source(const Text& header, const Text& footer) const;
  // The Hints::place() of the expression being translated.
  int place(const Text& name = "") { return hints.place(frame_place, syntax, name); }

  Hints& hints;
  const Syntax* syntax = nullptr;         // being translated
  const Syntax* construct = nullptr;      // the user's own, for messages
  std::map<const Syntax*, Text> helpers;  // the name of the function that each construct is in
  Warnings warnings = Warnings::report;
  int frame_place = 0;
  Text exit_label = "done";
  std::vector<Fault> faults;
  std::set<Text> accumulators;
  Index private_cells = 0;
  int draws = 0;  // calls of reserve_draws() so far
  bool uses_scratch = false;
  bool has_long_loops = false;
  bool in_shared_loop = false;
  Sharing sharing;

 private:
  void add_line(Text statement);
  void add_check(const Text& condition, Fault fault);
  Reason reason(const Text& cause, const Text& cure) const;

  int names_ = 0;
  int loops_ = 0;
  Index statements_ = 0;
  std::set<Text> files_;
  Text other_flags_[2];         // for warnings that are ignored, and for those that give up
  std::vector<Text> warnings_;  // the messages of warn()
  Text tables_;
  Text declarations_;
  Text body_;
  std::vector<std::unordered_map<Text, Text>> scopes_{1};
};

}  // namespace gpufuse::translate
