// One pass over an R function. It evaluates the function as R would, with every call inlined, but
// on Values, and so writes the device code.
#pragma once

#include <deque>

#include "translate/captures.h"
#include "translate/store.h"

namespace gpufuse::translate {

// How often a function may be running already when it is called, as in f(f(f(x))).
inline constexpr int kMaxRecursion = 8;

struct Promise {
  const Syntax* syntax = nullptr;
  Frame* frame = nullptr;
  std::optional<Value> value;
  const Syntax* construct = nullptr;
  int object = -1;  // without syntax, the captured value that it stands for
  int place = 0;
  std::size_t depth = 0;  // of regions, when it was made
  bool is_default = false;
  bool is_kept = false;  // a closure's argument, which outlives the expression that forces it
  bool is_running = false;
};
using PromisePtr = std::shared_ptr<Promise>;

struct Argument {
  Text name;
  PromisePtr promise;  // null for the gap in `x[, 1]`
};
using ArgumentList = std::vector<Argument>;

// A variable is its last Value for as long as only one assignment can have reached it. After that
// it is `merged`, and if anything reads it then, its assignments also write to a Slot.
struct Variable {
  std::optional<Value> value;
  PromisePtr promise;
  bool is_missing = false;
  bool has_default = false;
  bool merged = false;
  bool at_home = false;  // the slot is up to date
  int place = 0;
  std::shared_ptr<Slot> home;
  Text is_assigned;  // a flag on the device

  bool is_bound() const { return value || promise || is_missing || merged || at_home; }
};

struct Loop {
  Text next_label;
  Text end_label;
};

struct Frame {
  Function function;
  Frame* caller = nullptr;
  int place = 0;
  std::size_t serial = 0;
  std::map<Text, Variable> variables;
  std::optional<ArgumentList> dots;
  int regions = 0;
  std::size_t depth = 0;
  const Loop* loop = nullptr;
  bool wanted = true;  // whether the caller uses the result
  std::optional<Slot> result;
  Text return_label;
  bool has_returned = false;
};

// Thrown by a return() that is certain to run.
struct Returned {
  Value value;
};

// Code that may run any number of times: a branch, a loop, or a function that may return early.
class Region : public Resource {
 public:
  // `pieces` is the code inside, in which assignments are looked for.
  Region(class Translator& translator, Frame& frame, const std::vector<const Syntax*>& pieces,
         const Text& also_assigned = "");
  ~Region() override;

  // Paths join here, so the assigned variables are no longer known.
  void merge();
  // Takes the variables back to the start, for another branch.
  void rewind();
  int place() const { return place_; }

 private:
  Translator& translator_;
  Frame& frame_;
  int place_;
  std::map<Text, Variable> at_start_;
};

class Translator {
 public:
  Translator(Code& code, Captures& captures) : code(code), captures(captures) {}

  // Without `wanted` the value is unused, and branches need not agree on one.
  Value evaluate(const Syntax& syntax, Frame& frame, bool wanted = true);
  // The frame from which the function being compiled is called.
  Frame& top_frame();
  Value call(const Function& function, const ArgumentList& arguments, Frame& caller,
             bool wanted = true);
  // The arguments of a call, with `...` spliced in.
  ArgumentList arguments_of(const Syntax& call, Frame& frame);
  Value force(const PromisePtr& promise);
  // For an argument that R might not evaluate. Refuses one that assigns or jumps.
  Value force_harmlessly(const PromisePtr& promise);
  static PromisePtr ready(Value value);

  Value read(Frame& frame, const Text& name);
  Function find_function(Frame& frame, const Text& name);
  void assign(Frame& frame, const Text& name, const Value& value);
  void unbind(Frame& frame, const Text& name);
  // The frame whose variable `name <<- value` sets.
  Frame& enclosing_owner(Frame& frame, const Text& name);
  // The slot of a variable that is about to change in place.
  Slot& open(Frame& frame, const Text& name);

  Value part(const Value& list, Index i);
  // A number that must be known now. A captured one then counts as part of the function.
  double constant(const Value& value, const char* what);
  bool is_running(const Frame& frame) const { return &frame == running_; }
  // Whether R might not run the code at hand, which therefore may not affect this frame.
  bool is_guarded(const Frame& frame) const {
    return early_ != nullptr && frame.serial < early_->frames;
  }
  std::size_t depth() const { return regions_.size(); }

  Code& code;
  Captures& captures;

 private:
  friend class Region;
  // An argument is being evaluated before its first use, which must make no difference.
  struct Early {
    const Frame* frame;
    const std::set<Text>* assigned;  // null if nothing can change before R would evaluate it
    std::size_t frames;
  };

  Value call_closure(const Function& function, const ArgumentList& arguments, Frame& caller,
                     bool wanted);
  Value run_body(Frame& frame);
  PromisePtr promise(const Syntax& syntax, Frame& frame);
  ArgumentList dots_of(Frame& frame);

  Variable& variable(Frame& frame, const Text& name);
  bool is_shared(const Frame& frame, const Text& name);
  bool needs_home(const Frame& frame, const Text& name);
  Value read_variable(Frame& frame, const Text& name, Variable& variable);
  Value read_outside(Frame& frame, const Text& name);
  bool has_numbers_outside(Frame& frame, const Text& name);
  void make_home(Frame& frame, const Text& name);
  void store(Variable& variable, const Value& value);
  void move_home(Frame& frame, const Text& name);

  std::deque<Frame> frames_;
  std::map<int, std::weak_ptr<Promise>> promises_;
  std::vector<const Region*> regions_;
  std::vector<const Syntax*> stack_;
  Frame* running_ = nullptr;
  const Early* early_ = nullptr;
  int nesting_ = 0;
};

// R's matching of arguments to parameters: by name, by the start of a name, then by position.
struct Matched {
  std::vector<PromisePtr> by_parameter;
  ArgumentList dots;
};
Matched match_arguments(Code& code, const std::vector<Text>& parameters,
                        const ArgumentList& arguments);

}  // namespace gpufuse::translate
