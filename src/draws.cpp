// Exports: the host's twin of translate/random.cpp, for calls of a compiled function that R makes.
#include <algorithm>
#include <cmath>

#include "bridge/turns/streams.h"
#include "gpufuse_types.h"

using namespace gpufuse;

namespace {

using turns::streams;

// As Code::reserve_draws() does. Returns the index of the first value.
std::uint64_t reserve_draws(Index count) {
  turns::Stream& stream = streams().at(streams().size() - 1);
  const std::uint64_t first = stream.block;
  stream.block += (count + 1) / 2;
  if (stream.block > stream.end) throw Error("size", "one call may draw 2^33 random values.");
  return 2 * first;
}

Index count_of(SEXP x, const char* otherwise) {
  const double count = Rf_isVectorAtomic(x) && XLENGTH(x) == 1 ? Rf_asReal(x) : -1;
  if (!(count >= 0 && count <= 0x1p52)) throw Error("base", otherwise);
  return static_cast<Index>(count);
}

std::vector<double> parameter_of(SEXP x) {
  if (!Rf_isNumeric(x)) throw Error("base", "invalid arguments");
  return XLENGTH(x) == 0 ? std::vector<double>{R_NaN} : Rcpp::as<std::vector<double>>(x);
}

SEXP integers_if_they_fit(SEXP doubles) {
  const double* values = REAL(doubles);
  const bool fit =
      std::none_of(values, values + XLENGTH(doubles), [](double x) { return x > INT_MAX; });
  return fit ? Rf_coerceVector(doubles, INTSXP) : doubles;
}

}  // namespace

// Starts the random numbers of a call. `number` counts from 1.
// [[Rcpp::export(rng = false)]]
void cpp_enter_stream(const std::vector<double>& stream, double number) {
  streams().emplace_back(stream_key_of(stream),
                         first_call_of(stream) + static_cast<Index>(number) - 1);
}

// [[Rcpp::export(rng = false)]]
void cpp_leave_stream() {
  if (!streams().empty()) streams().pop_back();
}

// Leaves the rest of the call to R's own generator.
// [[Rcpp::export(rng = false)]]
void cpp_abandon_stream() {
  if (!streams().empty()) streams().back().in_use = false;
}

// [[Rcpp::export(rng = false)]]
bool cpp_in_stream() { return turns::is_in_stream(); }

// [[Rcpp::export(rng = false)]]
SEXP cpp_draw(const std::string& name, SEXP n, SEXP parameters) {
  const Index length =
      Rf_isVector(n) && XLENGTH(n) != 1 ? XLENGTH(n) : count_of(n, "invalid arguments");
  std::vector<std::vector<double>> values;
  for (SEXP x : elements_of(parameters)) values.push_back(parameter_of(x));
  const Rcpp::Shield<SEXP> result(allocate_vector(Type::float64, length));
  const std::uint64_t first = reserve_draws(length);
  if (generate_on_host(name, streams().back().key, values, false, REAL(result), length, first)) {
    warn("NAs produced");
  }
  return draws_counts(name) ? integers_if_they_fit(result) : static_cast<SEXP>(result);
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_draw_sample(SEXP n, SEXP size, SEXP replace) {
  const Index population = count_of(n, "invalid first argument");
  const Index length = count_of(size, "invalid 'size' argument");
  const int replaces = Rf_xlength(replace) == 1 ? Rf_asLogical(replace) : NA_LOGICAL;
  if (replaces == NA_LOGICAL) throw Error("base", "invalid 'replace' argument");
  if (population == 0 && length > 0) throw Error("base", "invalid first argument");
  if (replaces == 0 && length > population) {
    throw Error("base", "cannot take a sample larger than the population when 'replace = FALSE'");
  }
  const Rcpp::Shield<SEXP> result(allocate_vector(Type::float64, length));
  const std::uint64_t first = reserve_draws(replaces != 0 ? length : 1);
  sample_in_stream(streams().back().key, first, population, replaces != 0, REAL(result), length);
  return population <= INT_MAX ? Rf_coerceVector(result, INTSXP) : static_cast<SEXP>(result);
}
