#include "bridge/syntax.h"

#include <Rversion.h>

#include <map>

#if R_VERSION < R_Version(4, 5, 0)
#define R_ClosureFormals FORMALS
#define R_ClosureBody BODY
#define R_ClosureEnv CLOENV
#define R_ParentEnv ENCLOS
#endif

namespace gpufuse {
namespace {

using translate::Syntax;

constexpr std::size_t kMaxRemembered = 512;
// Code that a program built can share its parts, and so be far larger as a tree than in memory.
constexpr int kMaxNodes = 500000;

std::string shown(SEXP code) {
  const Rcpp::Shield<SEXP> quoted(Rf_lang2(Rf_install("quote"), code));
  const Rcpp::Shield<SEXP> call(Rf_lang2(Rf_install("show_code"), quoted));
  const Rcpp::Shield<SEXP> result(eval_in_package(call));
  return Rf_translateChar(STRING_ELT(result, 0));
}

Syntax convert(SEXP code, int depth, int& nodes);

void add_parts(Syntax& syntax, SEXP pairs, int depth, int& nodes) {
  for (; !Rf_isNull(pairs); pairs = CDR(pairs)) {
    syntax.parts.push_back(convert(CAR(pairs), depth + 1, nodes));
    if (!Rf_isNull(TAG(pairs)))
      syntax.parts.back().tag = Rf_translateCharUTF8(PRINTNAME(TAG(pairs)));
  }
}

void make_function(Syntax& syntax, SEXP parameters, SEXP body, int depth, int& nodes) {
  syntax.kind = Syntax::Kind::function;
  add_parts(syntax, parameters, depth, nodes);
  syntax.parts.push_back(convert(body, depth + 1, nodes));
}

Syntax convert(SEXP code, int depth, int& nodes) {
  if (++nodes > kMaxNodes) {
    throw Declined(text("the function is too large to compile: the limit is ", kMaxNodes,
                        " names, constants and calls"));
  }
  Syntax syntax;
  syntax.show = [code] { return shown(code); };
  const bool is_single = Rf_isVectorAtomic(code) && XLENGTH(code) == 1 && !Rf_isObject(code) &&
                         Rf_isNull(Rf_getAttrib(code, R_NamesSymbol)) && !Rf_isArray(code);
  if (depth > translate::kMaxNesting) {
    syntax.kind = Syntax::Kind::too_deep;
  } else if (Rf_isNull(code)) {
    syntax.kind = Syntax::Kind::null;
  } else if (TYPEOF(code) == SYMSXP) {
    syntax.kind = code == R_MissingArg ? Syntax::Kind::empty : Syntax::Kind::symbol;
    syntax.name = Rf_translateCharUTF8(PRINTNAME(code));
  } else if (TYPEOF(code) == LANGSXP && CAR(code) == Rf_install("function")) {
    if (Rf_length(code) > 2 && Rf_isList(CADR(code)))
      make_function(syntax, CADR(code), CADDR(code), depth, nodes);
  } else if (TYPEOF(code) == LANGSXP) {
    syntax.kind = Syntax::Kind::call;
    add_parts(syntax, code, depth, nodes);
  } else if (is_single && TYPEOF(code) == STRSXP && STRING_ELT(code, 0) != NA_STRING) {
    syntax.kind = Syntax::Kind::string;
    syntax.name = Rf_translateCharUTF8(STRING_ELT(code, 0));
  } else if (is_single && (Rf_isReal(code) || Rf_isInteger(code) || Rf_isLogical(code))) {
    syntax.kind = Syntax::Kind::number;
    syntax.type = Rf_isReal(code)      ? Type::float64
                  : Rf_isLogical(code) ? Type::logical
                                       : Type::integer;
    syntax.number = Rf_asReal(code);
  }
  return syntax;
}

// Holds the R code, whose addresses are its key and which messages quote.
struct Tree {
  Rcpp::RObject parameters;
  Rcpp::RObject body;
  Syntax syntax;
};

}  // namespace

std::shared_ptr<const Syntax> syntax_of(SEXP closure) {
  static auto& trees = *new std::map<std::pair<SEXP, SEXP>, std::shared_ptr<Tree>>;
  const std::pair key(R_ClosureFormals(closure), R_ClosureExpr(closure));
  if (trees.size() >= kMaxRemembered) trees.clear();
  if (trees.count(key) == 0) {
    auto tree = std::make_shared<Tree>();
    tree->parameters = key.first;
    tree->body = key.second;
    int nodes = 0;
    make_function(tree->syntax, key.first, key.second, 0, nodes);
    trees[key] = std::move(tree);
  }
  const std::shared_ptr<Tree>& tree = trees[key];
  return {tree, &tree->syntax};
}

SEXP environment_of(SEXP closure) { return R_ClosureEnv(closure); }
SEXP formals_of(SEXP closure) { return R_ClosureFormals(closure); }
SEXP code_of(SEXP closure) { return R_ClosureBody(closure); }
SEXP parent_of(SEXP environment) { return R_ParentEnv(environment); }

bool is_in_package(SEXP environment, std::string_view package) {
  SEXP home = Rf_topenv(R_NilValue, environment);
  return R_IsNamespaceEnv(home) != FALSE &&
         CHAR(STRING_ELT(R_NamespaceEnvSpec(home), 0)) == package;
}

SEXP symbol_of(const std::string& name) {
  return Rf_installTrChar(Rcpp::Shield<SEXP>(Rf_mkCharCE(name.c_str(), CE_UTF8)));
}

}  // namespace gpufuse
