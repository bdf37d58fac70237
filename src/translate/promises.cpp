// R's lazy evaluation of arguments.
//
// An argument that is first used inside a branch or loop is evaluated before it, so that its value
// exists on every path and may stay a lazy vector. Nothing may be able to tell. Random draws could,
// so an early evaluation only borrows its part of the stream, and takes it at the first use. If
// other draws have come between, or the argument reads a variable that has changed, it gets a Slot
// and is evaluated in place.
#include "translate/builtin.h"

namespace gpufuse::translate {

PromisePtr Translator::promise(const Syntax& syntax, Frame& frame) {
  if (syntax.kind == Syntax::Kind::empty) return nullptr;

  auto result = std::make_shared<Promise>();
  if (syntax.kind == Syntax::Kind::number) result->value = number(syntax.number, syntax.type);
  result->syntax = &syntax;
  result->frame = &frame;
  result->construct = code.construct;
  if (result->value) return result;
  result->place = code.hints.place(frame.place, &syntax, "promise");
  result->depth = depth();
  result->serial = ++promise_count_;
  result->draws_before = draws();
  if (code.hints.holds(result->place, Fact::stays_in_place)) result->is_done = code.counter();
  promises_[result->place] = result;
  return result;
}

PromisePtr Promise::of(Value value) {
  auto result = std::make_shared<Promise>();
  result->value = std::move(value);
  return result;
}

PromisePtr Promise::of_captured(int object) {
  auto result = std::make_shared<Promise>();
  result->object = object;
  return result;
}

Value Translator::force(const PromisePtr& promise) {
  if (!promise) code.refuse("an argument is left out");
  if (promise->object >= 0) return captures.value(code, promise->object);
  if (promise->is_early && code.warnings == Warnings::give_up) {
    code.hints.need(promise->place, Fact::is_watched);
  }
  const int before = draws();
  Value value;
  if (promise->value) {
    if (!promise->first_block.empty()) take_borrowed_draws(*promise);
    value = forced(*promise->value);
  } else if (!promise->is_done.empty() && (promise->slot || promise->depth < depth())) {
    value = force_in_place(*promise);
  } else {
    value = force_here(*promise);
  }
  if (draws() != before) {
    promise->drew_until = draws();
    if (speculation_ == nullptr || speculation_->promise != promise.get()) {
      oldest_drawing_ = std::min(oldest_drawing_, promise->serial);
    }
  }
  latest_draw_used_ = std::max(latest_draw_used_, promise->drew_until);
  return value;
}

Value Translator::force_here(Promise& promise) {
  if (promise.depth < depth()) {
    std::vector<int>& early = code.hints.forced_before(regions_[promise.depth]->place());
    if (std::count(early.begin(), early.end(), promise.place) == 0) {
      early.push_back(promise.place);
      throw Restart();
    }
  }
  if (promise.depth != depth()) {
    code.refuse("an argument is first used after the branch or loop that passed it has ended",
                "force() it at the start of the function that takes it");
  }
  Value value = evaluated(promise);
  if (promise.is_default || (promise.is_kept && reads_nonlocal(value))) {
    value = snapshot(code, value);
  }
  const bool may_be_reread = promise.is_kept && promise.syntax->kind == Syntax::Kind::call;
  return promise.value.emplace(may_be_reread ? stored_if_costly(code, value) : std::move(value));
}

Value Translator::evaluated(Promise& promise) {
  if (promise.is_running) code.refuse("an argument's default refers to itself");
  const ScopedValue running(promise.is_running, true);
  const ScopedValue construct(code.construct, promise.construct);
  const ScopedValue used(latest_draw_used_, 0);
  const int before = draws();
  Value value = evaluate(*promise.syntax, *promise.frame);
  promise.drew_until = draws() != before ? draws() : latest_draw_used_;
  // In f(x, x) either argument may be the one that evaluates x, so both count.
  if (promise.drew_until > promise.draws_before) {
    is_outdated_ |= code.hints.learn(promise.place, Fact::draws);
  }
  return value;
}

void Translator::once(const Text& key, const Text& test, Promise& promise,
                      const std::function<void()>& body) {
  code.memoized(key, [&] {
    const ScopedValue place(code.frame_place, code.place(text("once", promise.place)));
    const auto first_time = [&] {
      body();
      return Value();
    };
    choose(*this, *promise.frame, {promise.syntax},
           {{text("if (", test, ")"), first_time}, {"else", [] { return Value(); }}}, false);
    return key;
  });
}

Value Translator::force_in_place(Promise& promise) {
  if (!promise.slot) {
    promise.slot = std::make_shared<Slot>(code, code.hints.place(promise.place, nullptr));
  }
  once(promise.is_done, "!" + promise.is_done, promise, [&] {
    promise.slot->store(evaluated(promise));
    code.line(promise.is_done, " = 1;");
  });
  return promise.slot->load();
}

void Translator::take_borrowed_draws(Promise& promise) {
  code.memoized(promise.is_done, [&] {
    if (promise.draws_when_borrowed.value_or(code.draws) != code.draws) {
      code.hints.need(promise.place, Fact::stays_in_place);
    }
    promise.draws_when_borrowed.reset();
    ++draws_taken_;
    const Code::Block block(code, text("if (!", promise.is_done, ")"));
    code.require_or_learn("call->block == " + promise.first_block, promise.place,
                          Fact::stays_in_place);
    code.line("call->block = ", promise.end_block, ";");
    code.line(promise.is_done, " = 1;");
    return promise.is_done;
  });
}

Text Translator::present_block() {
  Text block = code.variable("u64");
  code.line(block, " = call->block;");
  return block;
}

bool Translator::must_wait(const Promise& promise) const {
  if (promise.value) return !promise.first_block.empty();
  return !promise.is_done.empty() || code.hints.holds(promise.place, Fact::draws);
}

void Translator::force_early(const std::vector<PromisePtr>& promises, const Frame& frame,
                             const std::set<Text>& assigned) {
  std::vector<PromisePtr> borrowers;
  for (const PromisePtr& promise : promises) {
    if (promise->value || promise->object >= 0 || !promise->is_done.empty()) continue;
    const Speculation speculation{&frame, &assigned, frames_.size(), promise->place, promise.get()};
    const ScopedValue guard(speculation_, &speculation);
    const bool is_watched = code.hints.holds(promise->place, Fact::is_watched);
    const ScopedValue warnings(code.warnings, is_watched ? Warnings::give_up : code.warnings);
    const Text first_block = must_wait(*promise) ? present_block() : "";
    const Drawn drawn = force_and_count(promise);
    promise->is_early = true;
    if (drawn == Drawn::nothing) continue;
    if (first_block.empty()) throw Restart();
    if (drawn == Drawn::for_others) code.hints.need(promise->place, Fact::stays_in_place);
    promise->first_block = first_block;
    promise->end_block = present_block();
    promise->is_done = code.counter();
    borrowers.push_back(promise);
  }
  for (const PromisePtr& promise : borrowers) promise->draws_when_borrowed = code.draws;
  if (!borrowers.empty()) code.line("call->block = ", borrowers[0]->first_block, ";");
}

Translator::Drawn Translator::force_and_count(const PromisePtr& promise) {
  const int before = draws();
  const Index existing = promise_count_;
  const Index outer = std::exchange(oldest_drawing_, existing + 1);
  force(promise);
  const bool for_others = oldest_drawing_ <= existing;
  oldest_drawing_ = std::min({oldest_drawing_, outer, draws() != before ? promise->serial : outer});
  return draws() == before ? Drawn::nothing : for_others ? Drawn::for_others : Drawn::for_itself;
}

Value Translator::force_speculatively(const PromisePtr& promise,
                                      const std::function<Text()>& is_needed) {
  if (!promise) return force(promise);
  Speculation speculation = speculation_ != nullptr ? *speculation_ : Speculation{};
  speculation.frames = frames_.size();
  speculation.promise = promise->is_kept ? nullptr : promise.get();
  const ScopedValue<const Speculation*> guard(speculation_, &speculation);
  const Text first_block = must_wait(*promise) ? present_block() : "";
  const Drawn drawn = force_and_count(promise);
  if (drawn == Drawn::for_others) {
    code.require(is_needed(), "no element takes the branch that first uses a random argument",
                 "force() that argument beforehand");
  } else if (drawn == Drawn::for_itself) {
    if (first_block.empty()) throw Restart();
    code.line("if (!", is_needed(), ") call->block = ", first_block, ";");
  }
  return force(promise);
}

// Does nothing if the speculation is a branch of ifelse().
void Translator::keep_in_place() const {
  if (speculation_->place != 0) code.hints.need(speculation_->place, Fact::stays_in_place);
}

bool Translator::may_draw(const PromisePtr& promise) const {
  return promise && !promise->is_default && code.hints.holds(promise->place, Fact::draws);
}

}  // namespace gpufuse::translate
