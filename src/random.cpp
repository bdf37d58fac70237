// Exports: random values, as lazy nodes or computed on the host.
#include <algorithm>
#include <cmath>

#include "algorithms/random/host_random.h"
#include "gpufuse_types.h"

using namespace gpufuse;

namespace {

std::vector<NodePtr> positions_and_key(Index length, const std::vector<double>& seed) {
  return {positions(length), index_constant(static_cast<Index>(key_of(seed)))};
}

double* values_of(SEXP vector) { return static_cast<double*>(host_array(vector).data); }

}  // namespace

// A generator's row of the operation table. No parameter is empty.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_generate(const std::string& name, Index length, const std::vector<double>& seed,
                     SEXP parameters, const std::string& type) {
  const bool as_float = type == "float";
  std::vector<NodePtr> operands = positions_and_key(length, seed);
  for (SEXP x : elements_of(parameters)) {
    const NodePtr node = convert(node_of(x, as_float), as_float ? Type::float32 : Type::float64);
    operands.push_back(node->length == 1 ? node : recycle(node, length));
  }
  std::vector<std::vector<double>> constants;
  for (auto each = operands.begin() + 2; each != operands.end(); ++each) {
    if ((*each)->is_constant()) constants.push_back({(*each)->value});
  }
  const bool all_alike = constants.size() + 2 == operands.size();
  const NodePtr values = map(name, std::move(operands));
  // Then one draw tells whether the parameters are valid, and no kernel need look for warnings.
  if (all_alike && length > 0) {
    double draw = 0;
    if (generate_on_host(name, 0, constants, as_float, &draw, 1)) warn("NAs produced");
    values->warnings.reset();
  }
  return convert(values, type_named(type));
}

// The same values as plain doubles.
// [[Rcpp::export(rng = false)]]
SEXP cpp_generate_on_host(const std::string& name, Index length, const std::vector<double>& seed,
                          const std::vector<std::vector<double>>& parameters, bool as_float) {
  const Rcpp::Shield<SEXP> result(allocate_vector(Type::float64, length));
  if (generate_on_host(name, key_of(seed), parameters, as_float, values_of(result), length)) {
    warn("NAs produced");
  }
  return result;
}

// Numbers from 1 to `population`.
// [[Rcpp::export(rng = false)]]
NodePtr cpp_sample(Index population, Index length, bool replace, const std::vector<double>& seed,
                   const std::string& type) {
  std::vector<NodePtr> operands = positions_and_key(length, seed);
  operands.push_back(index_constant(population));
  if (!replace) operands.push_back(index_constant(shuffle_side(population)));
  return convert(map(replace ? "draw" : "deal", std::move(operands)), type_named(type));
}

// [[Rcpp::export(rng = false)]]
SEXP cpp_sample_on_host(Index population, Index length, bool replace,
                        const std::vector<double>& seed) {
  const Rcpp::Shield<SEXP> result(allocate_vector(Type::float64, length));
  sample_on_host(key_of(seed), population, replace, values_of(result), length);
  return result;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_philox(const std::vector<double>& counter_and_key) {
  std::array<std::uint32_t, 6> words{};
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = static_cast<std::uint32_t>(counter_and_key.at(i));
  }
  const std::array<std::uint32_t, 4> block = philox_on_host(words);
  return {block.begin(), block.end()};
}
