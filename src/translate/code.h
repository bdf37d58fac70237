// The device function under construction.
#pragma once

#include <unordered_map>

#include "translate/hints.h"

namespace gpufuse::translate {

inline constexpr Index kMaxStatements = 20000;

// A check at which a call on the device gives up.
struct Fault {
  enum class Kind { check, scratch, steps, width };
  Kind kind;
  const Syntax* construct;
  Text what;
};

// Thrown where control cannot go on, as after return() or stop().
struct Unreachable {};

// Sets a variable until the end of the scope.
template <typename T>
class Setting {
 public:
  Setting(T& variable, T value) : variable_(variable), old_(std::move(variable)) {
    variable_ = std::move(value);
  }
  ~Setting() { variable_ = std::move(old_); }
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;

 private:
  T& variable_;
  T old_;
};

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
  template <typename... Parts>
  void line(const Parts&... parts) {
    add_line(text(parts...));
  }
  void loop(const Extent& count, const std::function<void(const Text& i)>& body);
  // A loop whose turns the work-items of a team divide among them.
  void shared_loop(const Extent& count, const std::function<void(const Text& i)>& body);
  // Counts towards the limit that stops endless loops.
  void charge(const Text& steps);
  // For a loop over a vector. One that is in no other loop, over data that exist, is not counted.
  void charge_elements(const Extent& count);
  bool in_loop() const { return loops_ > 0; }

  // Gives up on the device unless the condition holds. `what` says what went wrong.
  void require(const Text& condition, const Text& what, Fault::Kind kind = Fault::Kind::check);
  // Throws Declined, with the construct.
  [[noreturn]] void refuse(const Text& why) const;

  // Calls `compute` unless a statement that always ran before this point did the same.
  Text remembered(const Text& key, const std::function<Text()>& compute);

  void need_file(const Text& file) { files_.insert(file); }
  Text table(Type type, const std::vector<double>& values);
  Text source(const Text& header, const Text& footer) const;
  int place(const Text& name = "") { return hints.place(frame_place, syntax, name); }

  Hints& hints;
  const Syntax* syntax = nullptr;     // being translated
  const Syntax* construct = nullptr;  // the user's own, for messages
  int frame_place = 0;
  Text exit_label = "done";
  std::vector<Fault> faults;
  std::set<Text> accumulators;
  Index private_cells = 0;
  bool uses_scratch = false;
  bool has_long_loops = false;
  bool in_shared_loop = false;
  std::vector<Extent> shared_loops;  // those that a work-group can split

 private:
  void add_line(const Text& statement);

  int names_ = 0;
  int loops_ = 0;
  Index statements_ = 0;
  std::set<Text> files_;
  Text tables_;
  Text declarations_;
  Text body_;
  std::vector<std::unordered_map<Text, Text>> memory_{1};
};

}  // namespace gpufuse::translate
