// The code is walked in the order in which R evaluates it, with the set of variables that have
// surely been assigned so far. A name outside that set may come from outside the code.
#include "bridge/turns/usage.h"

#include <optional>
#include <set>
#include <tuple>

#include "bridge/syntax.h"
#include "bridge/turns/independence.h"

namespace gpufuse::turns {
namespace {

// Code that a program built can share its parts, and so be far larger as a tree than in memory.
constexpr int kMostNodes = 500000;
// Longer text is not taken for the name of a function.
constexpr int kLongestWord = 256;

bool is_call_to(SEXP code, const char* name) {
  return TYPEOF(code) == LANGSXP && CAR(code) == Rf_install(name);
}

bool is_qualified(SEXP code) {
  return is_call_to(code, "::") && Rf_length(code) == 3 && TYPEOF(CADR(code)) == SYMSXP &&
         TYPEOF(CADDR(code)) == SYMSXP;
}

SEXP word_of(SEXP code) {
  return TYPEOF(code) == STRSXP && XLENGTH(code) == 1 ? symbol_for(STRING_ELT(code, 0)) : nullptr;
}

class Scanner {
 public:
  Usage scan(SEXP parameters, SEXP body) {
    enter_function(parameters);
    walk(body);
    usage_.always_assigned = sure_;
    if (at_next_) usage_.always_assigned.keep_only(*at_next_);
    for (const auto& [use, in_function] : found_) {
      usage_.uses.push_back({use.name, use.how, use.in_loop || (in_function && loops_function_)});
    }
    return std::move(usage_);
  }

 private:
  using How = Use::How;

  void note(SEXP name, How how) {
    const bool in_function = variables_.size() > 1;
    if (seen_.emplace(name, how, compiled_loops_ > 0, in_function).second)
      found_.emplace_back(Use{name, how, compiled_loops_ > 0}, in_function);
  }

  void use(SEXP symbol, How how) {
    if (symbol == R_MissingArg) return;
    const char* name = name_of(symbol);
    if (name[0] == '.' && name[1] == '.' && std::isdigit(name[2]) != 0) symbol = R_DotsSymbol;
    if (!sure_.has(symbol)) return note(symbol, how);
    if (how == How::read) return;
    if (functions_.has(symbol)) {
      loops_function_ = loops_function_ || compiled_loops_ > 0;
      return;
    }
    usage_.is_indirect = true;
    if (how == How::called) note(symbol, How::called_local);
  }

  void define(SEXP symbol) {
    sure_.add(symbol);
    variables_.back().add(symbol);
    usage_.local.add(symbol);
  }

  void enter_function(SEXP parameters) {
    variables_.emplace_back();
    for (SEXP p = parameters; !Rf_isNull(p); p = CDR(p)) define(TAG(p));
    for (SEXP p = parameters; !Rf_isNull(p); p = CDR(p)) perhaps(CAR(p));
  }

  // Code that R may not evaluate.
  void perhaps(SEXP code) {
    const Symbols before = sure_;
    walk(code);
    sure_ = before;
  }

  void walk(SEXP code) {
    if (++nodes_ > kMostNodes || depth_ > translate::kMaxNesting) {
      usage_.is_too_large = true;
    } else if (TYPEOF(code) == SYMSXP) {
      use(code, How::read);
    } else if (SEXP word = word_of(code)) {
      note(word, How::quoted);
    } else if (is_qualified(code)) {
      note(code, How::read);
    } else if (TYPEOF(code) == LANGSXP) {
      ++depth_;
      call(code);
      --depth_;
    }
  }

  void call(SEXP code) {
    static const Symbols on_frame{"return", "missing", "rm", "remove", "Recall", "match.arg"};
    static const Symbols in_place{"{", "(", "suppressWarnings", "suppressMessages", "invisible"};
    SEXP head = CAR(code);
    SEXP rest = CDR(code);
    const int count = Rf_length(rest);
    if (is_call_to(code, "function") && count >= 2 && Rf_isList(CAR(rest))) return function(rest);
    if (TYPEOF(head) == SYMSXP) {
      use(head, How::called);
    } else if (is_qualified(head)) {
      note(head, How::called);
      head = CADDR(head);
    } else {
      usage_.is_indirect = true;
      walk(head);
    }
    if (on_frame.has(head) && variables_.size() == 1) usage_.frame_function = head;
    if (is_assignment(code)) {
      assignment(CAR(rest), CADR(rest), head == Rf_install("<<-"));
    } else if (head == Rf_install("if") && count == 3) {
      branches(rest);
    } else if (head == Rf_install("for") && count == 3 && TYPEOF(CAR(rest)) == SYMSXP) {
      walk(CADR(rest));
      assign(CAR(rest), true);
      const int compiles = independence_of(code)->reason.empty() ? 1 : 0;
      compiled_loops_ += compiles;
      loop(CDDR(rest));
      compiled_loops_ -= compiles;
    } else if (head == Rf_install("while") || head == Rf_install("repeat")) {
      loop(rest);
    } else if (head == Rf_install("next") || head == Rf_install("break")) {
      jump(head);
    } else if (head == R_DollarSymbol || head == Rf_install("@")) {
      walk(CAR(rest));
    } else if (in_place.has(head)) {
      for (; !Rf_isNull(rest); rest = CDR(rest)) walk(CAR(rest));
    } else {
      arguments(head, rest);
    }
  }

  void function(SEXP parts) {
    const Symbols before = sure_;
    enter_function(CAR(parts));
    walk(CADR(parts));
    variables_.pop_back();
    sure_ = before;
  }

  void branches(SEXP parts) {
    walk(CAR(parts));
    Symbols other = sure_;
    walk(CADR(parts));
    std::swap(sure_, other);
    walk(CADDR(parts));
    sure_.keep_only(other);
  }

  void loop(SEXP parts) {
    ++loops_;
    for (; !Rf_isNull(parts); parts = CDR(parts)) perhaps(CAR(parts));
    --loops_;
  }

  void jump(SEXP head) {
    if (loops_ > 0) return;
    if (head == Rf_install("break") || variables_.size() > 1) {
      usage_.frame_function = head;
      return;
    }
    usage_.has_next = true;
    if (!at_next_) at_next_ = sure_;
    at_next_->keep_only(sure_);
  }

  void arguments(SEXP head, SEXP rest) {
    static const Symbols loops_after_first{"sapply", "vapply", "lapply", "apply", "replicate"};
    static const Symbols loops{"mapply", "Map"};
    static const Symbols callers{
        "sapply",    "vapply",   "lapply",   "apply",     "mapply",
        "Map",       "do.call",  "outer",    "tapply",    "sweep",
        "ave",       "Reduce",   "Filter",   "Vectorize", "Negate",
        "optim",     "optimize", "uniroot",  "optimise",  "integrate",
        "match.fun", "%>%",      "tryCatch", "ode",       "withCallingHandlers"};
    for (SEXP first = rest; !Rf_isNull(rest); rest = CDR(rest)) {
      const int repeats = loops.has(head) || (loops_after_first.has(head) && rest != first) ? 1 : 0;
      SEXP name = TYPEOF(CAR(rest)) == SYMSXP ? CAR(rest) : word_of(CAR(rest));
      compiled_loops_ += repeats;
      if (callers.has(head) && name != nullptr) use(name, How::handed);
      if (callers.has(head) && is_qualified(CAR(rest))) note(CAR(rest), How::handed);
      perhaps(CAR(rest));
      compiled_loops_ -= repeats;
    }
  }

  void assign(SEXP symbol, bool is_whole) {
    define(symbol);
    if (variables_.size() > 1) return;
    usage_.assigned.add(symbol);
    if (is_whole) usage_.replaced.add(symbol);
  }

  void assignment(SEXP target, SEXP value, bool is_outer) {
    SEXP variable = variable_of(target);
    if (variable == nullptr) return perhaps(value);
    const bool is_whole = TYPEOF(target) != LANGSXP;
    if (is_whole && !is_outer && is_call_to(value, "function")) {
      functions_.add(variable);
      define(variable);
    }
    walk(value);
    if (!is_whole) walk(target);
    for (; TYPEOF(target) == LANGSXP; target = CADR(target)) {
      if (TYPEOF(CAR(target)) == SYMSXP)
        use(Rf_install(text(name_of(CAR(target)), "<-").c_str()), How::called);
    }
    if (!is_outer) return assign(variable, is_whole);
    const auto holds = [&](const Symbols& own) { return own.has(variable); };
    if (std::none_of(variables_.begin(), variables_.end() - 1, holds))
      usage_.assigned_outside = variable;
  }

  Usage usage_;
  // Each use, and whether it is in a function that the code defines.
  std::vector<std::pair<Use, bool>> found_;
  std::set<std::tuple<SEXP, How, bool, bool>> seen_;
  Symbols sure_;
  std::optional<Symbols> at_next_;
  // The variables of the code itself, and of each function that the walk is in.
  std::vector<Symbols> variables_;
  // The variables that are assigned a function which is written out, and whether a loop calls one.
  Symbols functions_;
  bool loops_function_ = false;
  int loops_ = 0;
  int compiled_loops_ = 0;
  int depth_ = 0;
  int nodes_ = 0;
};

}  // namespace

std::shared_ptr<const Usage> usage_of(SEXP parameters, SEXP body) {
  static auto& cache = *new CodeCache<Usage>;
  return cache.get(parameters, body, [&] { return Scanner().scan(parameters, body); });
}

std::shared_ptr<const Usage> usage_of(SEXP closure) {
  return usage_of(formals_of(closure), R_ClosureExpr(closure));
}

bool is_assignment(SEXP code) {
  static const Symbols arrows{"<-", "=", "<<-"};
  return TYPEOF(code) == LANGSXP && arrows.has(CAR(code)) && Rf_length(code) == 3;
}

SEXP variable_of(SEXP target) {
  while (TYPEOF(target) == LANGSXP) target = CADR(target);
  return TYPEOF(target) == SYMSXP ? target : word_of(target);
}

SEXP symbol_for(SEXP word) {
  const bool fits = LENGTH(word) > 0 && LENGTH(word) <= kLongestWord;
  return fits && Rf_getCharCE(word) != CE_BYTES ? Rf_installTrChar(word) : nullptr;
}

const char* name_of(SEXP symbol) { return CHAR(PRINTNAME(symbol)); }

}  // namespace gpufuse::turns
