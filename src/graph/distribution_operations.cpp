// Rows of the operation table: probability distributions, beta functions and binomial coefficients.
//
// The operands are those of stats' function: the point, the parameters in order, and then as
// literals `log`, or `lower.tail` and `log.p`. The other ways to state a parameter are families of
// their own, "gamma_scale" and "nbinom_mu".
#include "graph/operation.h"

namespace gpufuse {
namespace {

using Texts = std::vector<std::string>;

struct Function {
  int cost;
  Texts prepare;
  bool warns = false;  // whether it takes `flags`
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
  call += function.warns ? ", &flags)" : ")";
  const char* second = family.parameters == 2 ? "$2" : "0";
  return Operation(prefix + family.name, Rule::floating, function.cost,
                   text("gf_checked(", call, ", $0, $1, ", second, ", &flags)"))
      .preparing(joined(family.derived, function.prepare))
      .from(family.file);
}

class Rows {
 public:
  void add(const Operation& operation) { rows_.push_back(operation); }
  void add(const Family& family, const Function& density, const Function& probability,
           const Function& quantile) {
    add(row("d", family, 1, density));
    add(row("p", family, 2, probability));
    add(row("q", family, 2, quantile));
  }
  std::vector<Operation> take() { return std::move(rows_); }

 private:
  std::vector<Operation> rows_;
};

// The parameters in prepared expressions, where a float must be widened first.
const std::string kA = "(real)$1";
const std::string kB = "(real)$2";

std::string of(const std::string& function, const std::string& arguments) {
  return text(function, "(", arguments, ")");
}

void add_closed_forms(Rows& rows) {
  const Texts scale = {"1 / " + kB};
  const Texts scale_and_log = {"1 / " + kB, of("log", kB)};
  // These two check their own results, which spares them two comparisons an element.
  rows.add(
      Operation("dnorm", Rule::floating, 50, "gf_dnorm($0, $1, $2, $3, $p0, $p1, &flags, GF_FAST)")
          .preparing({"gf_inverse_sd($2)", of("log", kB)})
          .from("distributions/norm.cl"));
  rows.add(
      Operation("pnorm", Rule::floating, 70, "gf_pnorm($0, $1, $2, $3, $4, $p0, &flags, GF_FAST)")
          .preparing({"gf_inverse_sd($2)"})
          .from("distributions/norm.cl"));
  rows.add(Operation("prepared_dnorm", Rule::floating, 50,
                     "gf_prepared_dnorm($0, $1, $2, $3, $4, $5, GF_FAST)")
               .from("distributions/norm.cl"));
  rows.add(Operation("standard_pnorm", Rule::floating, 65, "gf_standard_pnorm($0, $1, $2, GF_FAST)")
               .from("distributions/norm.cl"));
  rows.add(row("q", family("norm", 2, "qnorm"), 2, {170, {}}));
  rows.add(family("lnorm", 2, "lnorm"), {90, scale_and_log}, {110, {"gf_inverse_sd($2)"}},
           {190, {}});
  rows.add(family("unif", 2, "unif"), {5, {"gf_uniform_density($1, $2, $3)"}}, {20, {}}, {5, {}});
  rows.add(family("exp", 1, "weibull"), {25, {of("log", kA)}}, {35, {}}, {40, {"1 / " + kA}});
  rows.add(family("weibull", 2, "weibull"), {170, {"1 / " + kB, "gf_weibull_height($1, $2, $3)"}},
           {170, scale}, {170, {"1 / " + kA}});
  rows.add(family("logis", 2, "logis"), {50, scale_and_log}, {45, scale}, {50, {}});
  rows.add(family("cauchy", 2, "cauchy"), {25, scale}, {60, scale}, {70, {}});
}

void add_gamma(Rows& rows, const std::string& name, int parameters, const std::string& shape,
               const std::string& scale, const Texts& derived = {}) {
  const std::string term = of("gf_poisson_term", shape);
  const Texts density = {"1 / " + scale, of("log", scale),
                         of("gf_poisson_term", of("gf_gamma_count", shape)), of("log", shape)};
  rows.add({name, "gamma", "distributions/gamma.cl", parameters, {shape, scale}, derived},
           {170, density}, {600, {term}}, {2500, {term, of("gf_lgamma1p", shape)}});
}

// A family that is a transformed beta distribution with shapes a and b.
void add_beta(Rows& rows, const Family& family, const std::string& a, const std::string& b,
              const Function& density) {
  const auto shapes = [&](const std::string& lead) -> Texts {
    return {of("gf_binomial_term", a + ", " + b), of(lead, a + ", " + b), of(lead, b + ", " + a)};
  };
  rows.add(family, density, {1500, shapes("gf_series_lead")}, {5000, shapes("gf_log_a_beta")});
}

void add_gamma_and_beta(Rows& rows) {
  const std::string half_a = "0.5 * " + kA;
  const std::string half_b = "0.5 * " + kB;
  add_gamma(rows, "gamma", 2, kA, "$p0", {"1 / " + kB});
  add_gamma(rows, "gamma_scale", 2, kA, kB);
  add_gamma(rows, "chisq", 1, half_a, "(real)2");
  add_beta(rows, family("beta", 2, "beta"), kA, kB, {170, {"gf_dbeta_constant($1, $2)"}});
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
  rows.add(family("pois", 1, "pois"), {100, {of("log", kA)}, true}, {700, {}}, {2500, {}});
  rows.add(family("geom", 1, "geom"), {35, joined({of("log", kA)}, fail), true}, {40, fail},
           {55, fail});
  rows.add(family("binom", 2, "binom"), {200, joined(logs, {"gf_poisson_term(rint($1))"}), true},
           {1500, logs, true}, {5000, logs});
  rows.add(family("nbinom", 2, "nbinom"), {250, joined(logs, factorial), true}, {1500, logs},
           {5000, logs});
  rows.add(family("nbinom_mu", 2, "nbinom"), {250, joined(by_mean, factorial), true},
           {1500, by_mean}, {5000, by_mean});
}

}  // namespace

std::vector<Operation> distribution_operations() {
  Rows rows;
  add_closed_forms(rows);
  add_gamma_and_beta(rows);
  add_discrete(rows);
  for (const std::string name : {"beta", "lbeta", "choose", "lchoose"}) {
    const bool rounds = name.find("choose") != std::string::npos;
    rows.add(row("", {name, name, "math/beta-function.cl", 1, {"$1"}, {}}, 0, {300, {}, rounds}));
  }
  return rows.take();
}

}  // namespace gpufuse
