// Rows of the operation table: probability distributions, beta functions and binomial coefficients.
//
// The operands are those of stats' function: the point, the parameters in order, and then as
// literals `log`, or `lower.tail` and `log.p`. The other ways to state a parameter are families of
// their own, "gamma_scale" and "nbinom_mu".
#include <cmath>

#include "graph/operation.h"
#include "memory/host.h"

namespace gpufuse {
namespace {

using Texts = std::vector<std::string>;

struct Function {
  int cost;
  Texts prepare;
  int count = -1;  // the operand that should be whole, if it takes `flags` to warn of that
  std::string convention{};  // a last operand: the running R's answer where its versions differ
};

// The device functions are gf_dSTEM, gf_pSTEM and gf_qSTEM. Each takes the point, the `arguments`,
// the literals and its prepared values.
struct Family {
  std::string name;
  std::string stem;
  std::string file;
  int parameters;
  Texts arguments;
  // Prepared first, for the arguments to use.
  Texts derived;
};

Family family(const std::string& name, int parameters, const std::string& file) {
  const Texts arguments = parameters == 1 ? Texts{"$1"} : Texts{"$1", "$2"};
  return {name, name, text("distributions/", file, ".cl"), parameters, arguments, {}};
}

Texts joined(Texts first, const Texts& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Operation row(const std::string& prefix, const Family& family, int literals,
              const Function& function) {
  std::string call = text("gf_", prefix, family.stem, "($0");
  for (const std::string& argument : family.arguments) call += ", " + argument;
  for (int i = 1; i <= literals; ++i) call += text(", $", family.parameters + i);
  for (std::size_t i = 0; i < function.prepare.size(); ++i) {
    call += text(", $p", family.derived.size() + i);
  }
  if (!function.convention.empty()) call += ", " + function.convention;
  call += function.count >= 0 ? ", &flags)" : ")";
  const char* second = family.parameters == 2 ? "$2" : "0";
  return Operation(prefix + family.name, Rule::floating, function.cost,
                   text("gf_checked(", call, ", $0, $1, ", second, ", &flags)"))
      .preparing(joined(family.derived, function.prepare))
      .counting(function.count)
      .from(family.file);
}

using Rows = std::vector<Operation>;

void add(Rows& rows, const Family& family, const Function& density, const Function& probability,
         const Function& quantile) {
  rows.push_back(row("d", family, 1, density));
  rows.push_back(row("p", family, 2, probability));
  rows.push_back(row("q", family, 2, quantile));
}

// The parameters in prepared expressions, where a float must be widened first.
const std::string kA = "(real)$1";
const std::string kB = "(real)$2";

std::string of(const std::string& function, const std::string& arguments) {
  return text(function, "(", arguments, ")");
}

// With valid parameters a likelihood needs no prologue, and has no warnings to fetch.
std::optional<Constants> is_valid_normal(Type x, const Constants& parameters) {
  const double sd = parameters[1];
  const bool valid = std::fabs(parameters[0]) <= 1e300 && sd >= 1e-200 && sd <= 1e200;
  if (x != Type::float64 || !valid) return std::nullopt;
  return Constants{1 / sd, std::log(sd)};
}

std::optional<Constants> is_standard_normal(Type x, const Constants& parameters) {
  if (x != Type::float64 || parameters[0] != 0 || parameters[1] != 1) return std::nullopt;
  return Constants{};
}

Operation normal(const char* name, int cost, const char* operands) {
  return Operation(name, Rule::floating, cost, text("gf_", name, "(", operands, ", GF_FAST)"))
      .from("distributions/norm.cl");
}

void add_closed_forms(Rows& rows) {
  const Texts scale = {"1 / " + kB};
  const Texts scale_and_log = {"1 / " + kB, of("log", kB)};
  // These two check their own results, which spares them two comparisons an element.
  rows.push_back(
      normal("dnorm", 50, "$0, $1, $2, $3, $p0, $p1, &flags")
          .preparing({"gf_inverse_sd($2)", of("log", kB)})
          .or_cheaper(normal("prepared_dnorm", 50, "$0, $1, $2, $3, $4, $5"), is_valid_normal));
  rows.push_back(normal("pnorm", 70, "$0, $1, $2, $3, $4, $p0, &flags")
                     .preparing({"gf_inverse_sd($2)"})
                     .or_cheaper(normal("standard_pnorm", 65, "$0, $1, $2"), is_standard_normal));
  rows.push_back(row("q", family("norm", 2, "qnorm"), 2, {170, {}}));
  add(rows, family("lnorm", 2, "lnorm"), {90, scale_and_log}, {110, {"gf_inverse_sd($2)"}},
      {190, {}});
  add(rows, family("unif", 2, "unif"), {5, {"gf_uniform_density($1, $2, $3)"}}, {20, {}}, {5, {}});
  add(rows, family("exp", 1, "weibull"), {25, {of("log", kA)}}, {35, {}}, {40, {"1 / " + kA}});
  add(rows, family("weibull", 2, "weibull"), {170, {"1 / " + kB, "gf_weibull_height($1, $2, $3)"}},
      {170, scale}, {170, {"1 / " + kA}});
  add(rows, family("logis", 2, "logis"), {50, scale_and_log}, {45, scale}, {50, {}});
  add(rows, family("cauchy", 2, "cauchy"), {25, scale}, {60, scale}, {70, {}});
}

void add_gamma(Rows& rows, const std::string& name, int parameters, const std::string& shape,
               const std::string& scale, const Texts& derived = {}) {
  const std::string term = of("gf_poisson_term", shape);
  const Texts density = {"1 / " + scale, of("log", scale),
                         of("gf_poisson_term", of("gf_gamma_count", shape)), of("log", shape)};
  add(rows, {name, "gamma", "distributions/gamma.cl", parameters, {shape, scale}, derived},
      {170, density}, {600, {term}}, {2500, {term, of("gf_lgamma1p", shape)}});
}

// See gf_pbeta_outside().
std::string degenerate_beta_table() {
  constexpr double kShapes[][2] = {{0, 0}, {0, 1}, {1, 0}, {HUGE_VAL, HUGE_VAL}};
  unsigned table = 0;
  int shift = 0;
  for (const auto& [a, b] : kShapes) {
    for (const double x : {-1, 0, 1, 2}) {
      table |= static_cast<unsigned>(2 * host::beta_probability(x, a, b)) << shift;
      shift += 2;
    }
  }
  return text(table, "u");
}

// A family that is a transformed beta distribution with shapes a and b.
void add_beta(Rows& rows, const Family& family, const std::string& a, const std::string& b,
              const Function& density, const std::string& convention = "") {
  const auto shapes = [&](const std::string& lead) -> Texts {
    return {of("gf_binomial_term", a + ", " + b), of(lead, a + ", " + b), of(lead, b + ", " + a)};
  };
  add(rows, family, density, {1500, shapes("gf_series_lead"), -1, convention},
      {5000, shapes("gf_log_a_beta")});
}

void add_gamma_and_beta(Rows& rows) {
  const std::string half_a = "0.5 * " + kA;
  const std::string half_b = "0.5 * " + kB;
  add_gamma(rows, "gamma", 2, kA, "$p0", {"1 / " + kB});
  add_gamma(rows, "gamma_scale", 2, kA, kB);
  add_gamma(rows, "chisq", 1, half_a, "(real)2");
  add_beta(rows, family("beta", 2, "beta"), kA, kB, {170, {"gf_dbeta_constant($1, $2)"}},
           degenerate_beta_table());
  add_beta(rows, family("t", 1, "t"), "0.5", half_a, {70, {"1 / " + kA, "gf_dt_constant($1)"}});
  add_beta(rows, family("f", 2, "f"), half_a, half_b,
           {200, {of("gf_binomial_term", half_a + ", " + half_b), "gf_f_log_weight($1, $2)"}});
}

void add_discrete(Rows& rows) {
  const Texts fail = {of("log1p", "-" + kA)};
  const Texts logs = {of("log", kB), of("log1p", "-" + kB)};
  const Texts by_mean = {"gf_share($1, $2)", "gf_share($2, $1)", "gf_log_share($1, $2)",
                         "gf_log_share($2, $1)"};
  const Texts factorial = {"gf_log_factorial($1)", "gf_factorial_remainder($1)"};
  const char* endless = std::isnan(host::binomial_density(1, HUGE_VAL, 0.5)) ? "1" : "0";
  add(rows, family("pois", 1, "pois"), {100, {of("log", kA)}, 0}, {700, {}}, {2500, {}});
  add(rows, family("geom", 1, "geom"), {35, joined({of("log", kA)}, fail), 0}, {40, fail},
      {55, fail});
  add(rows, family("binom", 2, "binom"),
      {200, joined(logs, {"gf_poisson_term(rint($1))"}), 0, endless}, {1500, logs, 1},
      {5000, logs});
  add(rows, family("nbinom", 2, "nbinom"), {250, joined(logs, factorial), 0}, {1500, logs},
      {5000, logs});
  add(rows, family("nbinom_mu", 2, "nbinom"), {250, joined(by_mean, factorial), 0}, {1500, by_mean},
      {5000, by_mean});
}

}  // namespace

std::vector<Operation> distribution_operations() {
  Rows rows;
  add_closed_forms(rows);
  add_gamma_and_beta(rows);
  add_discrete(rows);
  for (const std::string name : {"beta", "lbeta", "choose", "lchoose"}) {
    const bool rounds = name.find("choose") != std::string::npos;
    rows.push_back(row("", {name, name, "math/beta-function.cl", 1, {"$1"}, {}}, 0,
                       {300, {}, rounds ? 1 : -1}));
  }
  return rows;
}

}  // namespace gpufuse
