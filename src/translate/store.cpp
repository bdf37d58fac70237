#include "translate/store.h"

#include "translate/accumulator.h"

namespace gpufuse::translate {
namespace {

// 4 kB a thread. Beyond this, GPUs reserve more memory for stacks than the scratch would take.
constexpr Index kMaxPrivateCells = 512;
// An element that costs more is not computed twice, if its vector is short.
constexpr int kCheap = 8;
// Keeps the source from doubling with each line such as `a <- a[-1] + a[-n]`.
constexpr int kMaxElementStatements = 60;

}  // namespace

Store::Store(Code& code, Type type, Index most, Index most_private)
    : code_(code), type_(type), is_small_(most <= kShort * kShort) {
  in_scratch_ = most > most_private || (most > 1 && code.private_cells + most > kMaxPrivateCells);
  if (in_scratch_) {
    code.uses_scratch = code.sharing.team_needs_scratch = true;
    name_ = code.variable("Span", " = {0, 0}");
  } else {
    if (most > 1) code.private_cells += most;
    name_ = code.variable(about(type).c_name, text("[", std::max<Index>(most, 1), "]"));
  }
}

void Store::reserve(const Extent& length, const Text& kept) {
  if (!in_scratch_) return;
  code_.sharing.forbids_team |= kept != "0";
  code_.require(text("gf_reserve(call, &", name_, ", ", length.code, ", ", kept, ")"), "",
                Fault::Kind::scratch);
}

Text Store::cell(const Text& i) const {
  return in_scratch_ ? text("GF_CELL(", name_, ", ", i, ")") : text(name_, "[", i, "]");
}

void Store::set(const Text& i, const Text& element) {
  if (!in_scratch_ || !is_small_ || code_.in_shared_loop) {
    code_.sharing.forbids_team |= in_scratch_;
    return put(i, element);
  }
  code_.sharing.writes_in_step = true;
  const Text value = code_.let(type_, element);
  code_.line("GF_TEAM_BARRIER;");
  put(i, value);
  code_.line("GF_TEAM_BARRIER;");
}

void Store::put(const Text& i, const Text& element) {
  const bool as_bits = in_scratch_ && type_ == Type::float64;
  code_.line(cell(i), " = ", as_bits ? text("gf_double_bits((real)", element, ")") : element, ";");
}

Text Store::get(const Text& i) const {
  if (!in_scratch_) return code_.let(type_, cell(i));
  return code_.let(type_,
                   text(type_ == Type::float64 ? "gf_bits_double(" : "(int)(", cell(i), ")"));
}

void Store::fill(const Value& value) {
  const Value source = converted(code_, unclassed(value), type_);
  reserve(source.length);
  const auto turn = [&](const Text& i) { put(i, source.at(i)); };
  in_scratch_ ? shared_writes(code_, source.length, turn) : code_.loop(source.length, turn);
}

Value Store::view(const Extent& length) {
  const auto element = [self = shared_from_this(), version = version_](const Text& i) {
    if (self->version_ != version) self->code_.refuse("a vector changes while it is being used");
    return self->get(i);
  };
  Value value = lazy(code_, type_, length, {}, 1, element);
  if (is_variable && value.statements > 0) value.reads = {this};
  return value;
}

bool reads_nonlocal(const Value& value) {
  return std::any_of(value.reads.begin(), value.reads.end(),
                     [](const Store* store) { return store->is_nonlocal; });
}

Value materialised(Code& code, const Value& value) {
  if (value.kind == Value::Kind::list) return copy_of_list(code, value);
  if (value.kind != Value::Kind::numbers || value.statements == 0 || value.known) return value;
  const auto store = std::make_shared<Store>(code, value.type, value.length.most);
  store->fill(value);
  Value copy = store->view(value.length);
  copy.runtime_type = value.runtime_type;
  copy.maybe_null = value.maybe_null;
  copy.layout = value.layout;
  copy.positive = value.positive;
  copy.at_most = value.at_most;
  copy.null_state = value.null_state;
  copy.origin = value.origin;
  if (value.negated) copy.negated = std::make_shared<Value>(snapshot(code, *value.negated));
  return copy;
}

Value snapshot(Code& code, const Value& value) {
  return value.reads.empty() ? value : materialised(code, value);
}

Value stored_if_costly(Code& code, const Value& value) {
  const bool is_short = value.length.most <= kShort;
  const bool copy = value.statements > kMaxElementStatements ||
                    (is_short && (value.cost > kCheap || value.loops));
  return copy ? materialised(code, value) : value;
}

}  // namespace gpufuse::translate
