// One pass over an R function. It evaluates the function as R would, with every call inlined, but
// on Values, and so writes the device code.
#pragma once

#include <deque>

#include "translate/captures.h"
#include "translate/slot.h"

namespace gpufuse::translate {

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
  bool is_early = false;  // it was evaluated before the branch or loop that uses it

  // The rest keeps random draws in R's order; see promises.cpp.
  Index serial = 0;
  int draws_before = 0;  // Translator::draws() when it was made
  int drew_until = 0;    // the same after the last draw that its value depends on
  Text is_done;          // a device variable: whether R would have evaluated it by now
  std::shared_ptr<Slot> slot;
  Text first_block;  // the part of the stream that an early evaluation borrowed
  Text end_block;
  std::optional<int> draws_when_borrowed;  // Code::draws, until its first use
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
  Text is_assigned;    // a device variable: 1 once the slot has been written
  PromisePtr waiting;  // the argument that fills the slot, while `is_assigned` is -1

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
  ArgumentList arguments;
  std::optional<ArgumentList> dots;
  Index first_statement = 0;
  int self_calls = 0;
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
  // A frame with no variables yet, in which `outer`'s are visible. Its code must not assign.
  Frame& frame_inside(Frame& outer);
  Value call(const Function& function, const ArgumentList& arguments, Frame& caller,
             bool wanted = true);
  // The arguments of a call, with `...` spliced in.
  ArgumentList arguments_of(const Syntax& call, Frame& frame);
  Value force(const PromisePtr& promise);
  // For an argument that R evaluates only if the condition that `is_needed` writes holds. Refuses
  // one that assigns or jumps.
  Value force_speculatively(const PromisePtr& promise, const std::function<Text()>& is_needed);
  // Whether an earlier pass saw this argument of a call draw random numbers.
  bool may_draw(const PromisePtr& promise) const;

  Value read(Frame& frame, const Text& name);
  Function find_function(Frame& frame, const Text& name);
  void assign(Frame& frame, const Text& name, const Value& value);
  void unbind(Frame& frame, const Text& name);
  void remove(Frame& frame, const Text& name);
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
    int place;           // of the argument that could stay in place instead; or 0
    const Promise* promise;
  };
  // Whether an evaluation drew random numbers, and whether it did so by forcing another argument.
  enum class Drawn { nothing, for_itself, for_others };

  Value call_closure(const Function& function, const ArgumentList& arguments, Frame& caller,
                     bool wanted);
  Value run_body(Frame& frame);
  int place_of_call(const Function& function);
  ArgumentList dots_of(Frame& frame);

  PromisePtr promise(const Syntax& syntax, Frame& frame);
  Value evaluated(Promise& promise);
  Value force_here(Promise& promise);
  Value force_in_place(Promise& promise);
  // Before a region of `frame` that assigns to these variables.
  void force_early(const std::vector<PromisePtr>& promises, const Frame& frame,
                   const std::set<Text>& assigned);
  Drawn force_and_count(const PromisePtr& promise);
  void take_borrowed_draws(Promise& promise);
  // Whether an argument must not be used before R would use it.
  bool must_wait(const Promise& promise) const;
  // Runs `body`, which evaluates the promise, if `test` holds. Nothing is written where the same
  // `key` has been dealt with on every path.
  void once(const Text& key, const Text& test, Promise& promise, const std::function<void()>& body);
  Text present_block();
  int draws() const { return code.draws + draws_taken_; }
  void keep_in_place() const;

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
  void move_to_slot_early(Frame& frame, const Text& name, const std::set<Text>& assigned);

  std::deque<Frame> frames_;
  std::map<int, std::weak_ptr<Promise>> promises_;
  std::vector<const Region*> regions_;
  std::vector<Frame*> stack_;
  Frame* running_ = nullptr;
  const Speculation* speculation_ = nullptr;
  int nesting_ = 0;
  bool is_outdated_ = false;  // this pass has learnt a fact that it should have used
  Index promise_count_ = 0;
  Index oldest_drawing_ = 0;  // the least Promise::serial of those that have drawn
  int latest_draw_used_ = 0;  // the greatest Promise::drew_until of those that have been read
  int draws_taken_ = 0;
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
