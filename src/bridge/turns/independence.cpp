#include "bridge/turns/independence.h"

#include <cstring>

namespace gpufuse::turns {
namespace {

bool is_subscripted(SEXP code) {
  return TYPEOF(code) == LANGSXP && (CAR(code) == R_BracketSymbol || CAR(code) == R_Bracket2Symbol);
}

// The name in `x$name` or `x[["name"]]`, or null.
SEXP field_of(SEXP code) {
  if (TYPEOF(code) != LANGSXP || Rf_length(code) != 3 || TYPEOF(CADR(code)) != SYMSXP)
    return nullptr;
  SEXP name = CADDR(code);
  const bool names = CAR(code) == R_DollarSymbol
                         ? TYPEOF(name) != LANGSXP
                         : CAR(code) == R_Bracket2Symbol && Rf_isString(name);
  return names ? variable_of(name) : nullptr;
}

class Prover {
 public:
  Prover(SEXP variable, SEXP body) : variable_(variable), body_(body) {}

  Independence prove() {
    const Rcpp::Shield<SEXP> parameters(Rf_cons(R_MissingArg, R_NilValue));
    SET_TAG(parameters, variable_);
    out_.usage = usage_of(parameters, body_);
    check_variables(*out_.usage);
    if (out_.reason.empty()) find_results(body_);
    if (out_.reason.empty()) check_uses(body_, false);
    if (out_.results.empty()) refuse("it fills no result by its index");
    return std::move(out_);
  }

 private:
  void refuse(const std::string& reason) {
    if (out_.reason.empty()) out_.reason = reason;
  }

  void refuse_use(SEXP variable) {
    refuse(text("a turn may use what another has assigned to `", name_of(variable), "`"));
  }

  void check_variables(const Usage& usage) {
    if (usage.is_too_large) refuse("its code is too large");
    if (usage.frame_function != nullptr)
      refuse(text("it uses `", name_of(usage.frame_function), "`"));
    if (usage.assigned.has(variable_)) refuse("it assigns to its own index");
    for (const Use& use : usage.uses) {
      if (use.how != Use::How::read || !usage.assigned.has(use.name)) continue;
      if (usage.replaced.has(use.name)) refuse_use(use.name);
      results_.add(use.name);
    }
  }

  // Sums and products of the index, numbers, and variables that the loop leaves alone.
  bool is_arithmetic(SEXP code, bool& has_index) const {
    static const Symbols operators{"+", "-", "*", "("};
    has_index = has_index || code == variable_;
    if (TYPEOF(code) == SYMSXP) return code != R_MissingArg && !out_.usage->assigned.has(code);
    if (TYPEOF(code) != LANGSXP) return Rf_isNumeric(code) && XLENGTH(code) == 1;
    for (SEXP rest = CDR(code); !Rf_isNull(rest); rest = CDR(rest)) {
      if (!is_arithmetic(CAR(rest), has_index)) return false;
    }
    return operators.has(CAR(code));
  }

  // `code` as a subscripted result, whose `position` is null if it is not that.
  Filled part_of_result(SEXP code) const {
    if (!is_subscripted(code)) return {};
    SEXP field = field_of(CADR(code));
    Filled part{field != nullptr ? CADR(CADR(code)) : CADR(code), field};
    if (!results_.has(part.variable)) return {};
    for (SEXP rest = CDDR(code); !Rf_isNull(rest); rest = CDR(rest), ++part.rank) {
      if (!Rf_isNull(TAG(rest)) || CAR(rest) == R_DotsSymbol) return {};
      bool has_index = false;
      if (part.position != nullptr || !is_arithmetic(CAR(rest), has_index) || !has_index) continue;
      part.position = CAR(rest);
      part.side = part.rank;
    }
    return part;
  }

  Filled* known_result(const Filled& part) {
    for (Filled& known : out_.results) {
      if (known.variable == part.variable && known.field == part.field) return &known;
    }
    return nullptr;
  }

  void find_results(SEXP code) {
    if (TYPEOF(code) != LANGSXP) return;
    const Filled part = is_assignment(code) ? part_of_result(CADR(code)) : Filled{};
    if (part.position != nullptr && known_result(part) == nullptr) out_.results.push_back(part);
    for (; !Rf_isNull(code); code = CDR(code)) find_results(CAR(code));
  }

  // Whether reading this field, or all of the variable if that is null, could see a result. `$`
  // also matches the start of a name.
  bool overlaps(SEXP variable, SEXP field) const {
    return std::any_of(out_.results.begin(), out_.results.end(), [&](const Filled& result) {
      return result.variable == variable && (field == nullptr || result.field == nullptr ||
                                             std::strncmp(name_of(field), name_of(result.field),
                                                          std::strlen(name_of(field))) == 0);
    });
  }

  // Checks `code` if it is a turn's own part of a result.
  bool check_own_part(SEXP code, bool is_target, bool is_elsewhere) {
    const Filled part = part_of_result(code);
    Filled* known = part.position != nullptr ? known_result(part) : nullptr;
    if (known == nullptr) return false;
    const auto is_another = [&](const Filled& other) {
      return other.variable == part.variable && (other.field == nullptr) != (part.field == nullptr);
    };
    if (is_elsewhere || part.side != known->side || part.rank != known->rank ||
        R_compute_identical(part.position, known->position, 16) == FALSE ||
        std::any_of(out_.results.begin(), out_.results.end(), is_another)) {
      refuse_use(part.variable);
    }
    known->is_read = known->is_read || !is_target;
    for (SEXP rest = CDDR(code); !Rf_isNull(rest); rest = CDR(rest)) check_uses(CAR(rest), false);
    return true;
  }

  // `is_elsewhere` says that R evaluates the code among other variables, which may hide the index.
  void check_uses(SEXP code, bool is_elsewhere) {
    static const Symbols shapes{"length", "nrow", "ncol", "NROW", "NCOL", "dim"};
    static const Symbols scopes{"function", "~",         "with", "local", "transform",
                                "subset",   "replicate", "lm",   "glm"};
    if (results_.has(code)) refuse_use(code);
    if (TYPEOF(code) != LANGSXP && TYPEOF(code) != LISTSXP) return;
    if (is_assignment(code) && results_.has(variable_of(CADR(code)))) {
      if (!check_own_part(CADR(code), true, is_elsewhere)) refuse_use(variable_of(CADR(code)));
      return check_uses(CADDR(code), is_elsewhere);
    }
    if (check_own_part(code, false, is_elsewhere)) return;
    if (SEXP field = field_of(code)) {
      if (overlaps(CADR(code), field)) refuse_use(CADR(code));
      return;
    }
    if (TYPEOF(code) == LANGSXP && CAR(code) == R_DollarSymbol)
      return check_uses(CADR(code), is_elsewhere);
    if (shapes.has(CAR(code)) && Rf_length(code) == 2 && results_.has(CADR(code))) {
      out_.reads_shape = true;
      return;
    }
    SEXP head = CAR(code);
    const bool is_qualified = TYPEOF(head) == LANGSXP && CAR(head) == R_DoubleColonSymbol;
    is_elsewhere = is_elsewhere || scopes.has(is_qualified ? CADDR(head) : head);
    // A call skips a variable that holds no function.
    if (TYPEOF(code) == LANGSXP && TYPEOF(head) == SYMSXP) code = CDR(code);
    for (; !Rf_isNull(code); code = CDR(code)) check_uses(CAR(code), is_elsewhere);
  }

  SEXP variable_;
  SEXP body_;
  Symbols results_;
  Independence out_;
};

}  // namespace

std::shared_ptr<const Independence> independence_of(SEXP loop) {
  static auto& cache = *new CodeCache<Independence>;
  return cache.get(CADR(loop), CADDDR(loop),
                   [&] { return Prover(CADR(loop), CADDDR(loop)).prove(); });
}

}  // namespace gpufuse::turns
