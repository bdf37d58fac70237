// One pass over an R function. It evaluates the function as R would, with every call inlined, but
// on Values, and so writes the device code.
#pragma once

#include <deque>

#include "translate/captures.h"
#include "translate/store.h"

namespace gpufuse::translate {

// How often a function may be running already when it is called, as in f(f(f(x))).
inline constexpr int kMaxRecursion = 8;

// Elements of a list, of text or of `...`, with those of inner lists.
inline constexpr Index kMaxParts = 20000;

struct Promise;
using PromisePtr = std::shared_ptr<Promise>;

// An argument, which is evaluated when it is first used.
struct Promise {
  static PromisePtr of(Value value);
  static PromisePtr of_captured(int object);

  const Syntax* syntax = nullptr;
  Frame* frame = nullptr;
  std::optional<Value> value;
  const Syntax* construct = nullptr;  // the user's call that it belongs to, for messages
  int object = -1;                    // without syntax, the captured value that it stands for
  int place = 0;
  std::size_t depth = 0;  // the number of Regions round the call that made it
  bool is_default = false;
  bool is_kept = false;  // a closure's argument, which outlives the expression that forces it
  bool is_running = false;
};

struct Argument {
  Text name;
  PromisePtr promise;  // null for the gap in `x[, 1]`
};
using ArgumentList = std::vector<Argument>;

// While only one assignment can have reached a variable, it is just the Value assigned, and takes
// no memory. Where paths with different assignments join, it becomes `merged`. If it is read after
// that, the next pass gives it a Slot, to which every assignment writes.
struct Variable {
  std::optional<Value> value;
  PromisePtr promise;
  bool is_missing = false;
  bool has_default = false;
  bool merged = false;
  bool in_slot = false;  // the slot is up to date
  int place = 0;
  std::shared_ptr<Slot> slot;
  Text is_assigned;  // a device variable: whether the slot has been written

  bool is_bound() const { return value || promise || is_missing || merged || in_slot; }
};

struct Loop {
  Text next_label;
  Text end_label;
};

// One inlined call.
struct Frame {
  Function function;
  Frame* caller = nullptr;
  int place = 0;
  std::size_t serial = 0;
  std::map<Text, Variable> variables;
  std::optional<ArgumentList> dots;
  int regions = 0;        // its own branches and loops round the code at hand
  std::size_t depth = 0;  // the number of Regions round its body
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
  // `pieces` is the syntax inside, which is searched for the variables that it assigns.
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
  Value force_speculatively(const PromisePtr& promise);

  Value read(Frame& frame, const Text& name);
  Function find_function(Frame& frame, const Text& name);
  void assign(Frame& frame, const Text& name, const Value& value);
  void unbind(Frame& frame, const Text& name);
  // The frame whose variable `name <<- value` sets.
  Frame& enclosing_owner(Frame& frame, const Text& name);
  // The slot of a variable that is about to change in place.
  Slot& open(Frame& frame, const Text& name);

  // An element of a list, all of them, and all of them with their names.
  Value part(const Value& list, Index i);
  std::vector<Value> parts(const Value& list);
  ArgumentList as_arguments(const Value& list);
  // A number that must be known now. If it is a captured one, the translation holds only for as
  // long as it keeps its value.
  double constant(const Value& value, const char* what);
  bool is_running(const Frame& frame) const { return &frame == running_; }
  // Whether the code at hand is part of an argument that R might never evaluate, and so must not
  // change this frame.
  bool is_speculative(const Frame& frame) const {
    return speculation_ != nullptr && frame.serial < speculation_->frames;
  }
  std::size_t depth() const { return regions_.size(); }

  Code& code;
  Captures& captures;

 private:
  friend class Region;
  // Set while an argument is evaluated earlier than R would do it, to check that nothing can tell.
  struct Speculation {
    const Frame* frame;
    // Its variables that may change before R would evaluate the argument, or null.
    const std::set<Text>* assigned;
    std::size_t frames;  // the number that existed before; later ones are the argument's own
  };

  Value call_closure(const Function& function, const ArgumentList& arguments, Frame& caller,
                     bool wanted);
  Value run_body(Frame& frame);
  PromisePtr promise(const Syntax& syntax, Frame& frame);
  ArgumentList dots_of(Frame& frame);

  Variable& variable(Frame& frame, const Text& name);
  int first_place(const Frame& frame, const Text& name);
  void prepare_assignment(const Frame& frame, const Text& name);
  bool is_nonlocal(const Frame& frame, const Text& name);
  bool needs_slot(const Frame& frame, const Text& name);
  Value read_variable(Frame& frame, const Text& name, Variable& variable);
  Value read_outside(Frame& frame, const Text& name);
  bool has_numbers_outside(Frame& frame, const Text& name);
  void make_slot(Frame& frame, const Text& name);
  void store(Variable& variable, const Value& value);
  void move_to_slot(Frame& frame, const Text& name);

  std::deque<Frame> frames_;
  std::map<int, std::weak_ptr<Promise>> promises_;
  std::vector<const Region*> regions_;
  std::vector<const Syntax*> stack_;
  Frame* running_ = nullptr;
  const Speculation* speculation_ = nullptr;
  int nesting_ = 0;
};

[[noreturn]] void refuse_argument(const Code& code, const Text& name);

// R's matching of arguments to parameters: by name, by the start of a name, then by position.
struct Matched {
  std::vector<PromisePtr> by_parameter;
  ArgumentList dots;
};
Matched match_arguments(Code& code, const std::vector<Text>& parameters,
                        const ArgumentList& arguments);

}  // namespace gpufuse::translate
