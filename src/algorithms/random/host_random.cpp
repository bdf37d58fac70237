#include "algorithms/random/host_random.h"

#include <atomic>
#include <climits>
#include <map>

#include "algorithms/random/host_dialect.h"
#include "backend/error.h"
#include "memory/host.h"
#include "memory/workers.h"

namespace gpufuse {
namespace dialect {

#include "random/derived.cl"
#include "random/sample.cl"

namespace {

struct Draw {
  i64 index;
  u64 key;
  real a, b;
};
using Generator = real (*)(const Draw&);

Generator generator_named(const std::string& name) {
  static const std::map<std::string, Generator> generators = {
      {"runif", [](const Draw& d) { return gf_runif(d.index, d.key, d.a, d.b); }},
      {"runif_float",
       [](const Draw& d) {
         return gf_runif_float(d.index, d.key, static_cast<float>(d.a), static_cast<float>(d.b));
       }},
      {"rexp", [](const Draw& d) { return gf_rexp(d.index, d.key, d.a); }},
      {"rnorm", [](const Draw& d) { return gf_rnorm(d.index, d.key, d.a, d.b); }},
      {"rlnorm", [](const Draw& d) { return gf_rlnorm(d.index, d.key, d.a, d.b); }},
      {"rgamma",
       [](const Draw& d) { return gf_rgamma(d.index, d.key, d.a, d.b, gf_gamma_spread(d.a)); }},
      {"rchisq",
       [](const Draw& d) { return gf_rchisq(d.index, d.key, d.a, gf_gamma_spread(d.a / 2)); }},
      {"rbeta",
       [](const Draw& d) {
         return gf_rbeta(d.index, d.key, d.a, d.b, gf_gamma_spread(d.a), gf_gamma_spread(d.b));
       }},
      {"rt", [](const Draw& d) { return gf_rt(d.index, d.key, d.a, gf_gamma_spread(d.a / 2)); }},
      {"rpois",
       [](const Draw& d) { return gf_rpois(d.index, d.key, d.a, gf_rpois_constant(d.a)); }},
      {"rbinom",
       [](const Draw& d) {
         return gf_rbinom(d.index, d.key, d.a, d.b, gf_rbinom_constant(d.a, d.b));
       }},
      {"rlogis", [](const Draw& d) { return gf_rlogis(d.index, d.key, d.a, d.b); }},
      {"rcauchy", [](const Draw& d) { return gf_rcauchy(d.index, d.key, d.a, d.b); }},
      {"rweibull", [](const Draw& d) { return gf_rweibull(d.index, d.key, d.a, d.b); }},
      {"rgeom", [](const Draw& d) { return gf_rgeom(d.index, d.key, d.a); }},
      {"rf", [](const Draw& d) { return gf_rf(d.index, d.key, d.a, d.b); }},
      {"rnbinom", [](const Draw& d) { return gf_rnbinom(d.index, d.key, d.a, d.b); }},
      {"rnbinom_mu", [](const Draw& d) { return gf_rnbinom_mu(d.index, d.key, d.a, d.b); }},
      {"rnchisq", [](const Draw& d) { return gf_rnchisq(d.index, d.key, d.a, d.b); }},
  };
  const auto found = generators.find(name);
  if (found == generators.end())
    throw Error("argument", text("there is no generator `", name, "`."));
  return found->second;
}

}  // namespace
}  // namespace dialect

namespace {

// Each value depends only on its position, so threads can share a long draw.
template <typename Draw>
void draw_each(Index length, Draw draw) {
  constexpr Index kChunk = 1 << 13;
  const auto draw_run = [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) draw(static_cast<Index>(i));
  };
  if (length <= kChunk) return draw_run(0, length);
  share_chunks(length, kChunk, host::threads(), draw_run);
}

}  // namespace

bool generate_on_host(const std::string& name, std::uint64_t key,
                      const std::vector<std::vector<double>>& parameters, bool as_float,
                      double* out, Index length, std::uint64_t first) {
  const auto generator =
      dialect::generator_named(as_float && name == "runif" ? "runif_float" : name);
  const auto at = [as_float](const std::vector<double>& values, Index i) -> double {
    const double value = values[values.size() == 1 ? 0 : i % values.size()];
    return as_float ? static_cast<float>(value) : value;
  };
  std::atomic<bool> invalid = false;
  draw_each(length, [&](Index i) {
    out[i] = generator(
        {static_cast<Index>(first + i), key, at(parameters.front(), i), at(parameters.back(), i)});
    if (std::isnan(out[i])) invalid = true;
  });
  return invalid;
}

bool draws_counts(const std::string& name) {
  return name == "rpois" || name == "rbinom" || name == "rgeom" || name == "rnbinom";
}

Index shuffle_side(Index population) { return dialect::gf_shuffle_side(population); }

void sample_on_host(std::uint64_t key, Index population, bool replace, double* out, Index length) {
  const auto side = static_cast<std::uint32_t>(shuffle_side(population));
  draw_each(length, [&](Index i) {
    out[i] = 1 + static_cast<double>(replace ? dialect::gf_random_below(key, i, population)
                                             : dialect::gf_shuffled(key, i, population, side));
  });
}

void sample_in_stream(std::uint64_t key, std::uint64_t first, Index population, bool replace,
                      double* out, Index length) {
  static_assert(kLongestSwapped == GF_LONGEST_SWAPPED);
  const std::uint64_t own_key = dialect::gf_random_bits(key, static_cast<Index>(first));
  if (population > INT_MAX) return sample_on_host(own_key, population, replace, out, length);
  const std::uint32_t side = dialect::gf_shuffle_side(population);
  for (Index i = 0; i < length; ++i) {
    out[i] = replace ? dialect::gf_resampled(key, static_cast<Index>(first + i),
                                             static_cast<int>(population))
                     : static_cast<int>(dialect::gf_permuted(own_key, i, population, side));
    ++out[i];
  }
}

std::array<std::uint32_t, 4> philox_on_host(const std::array<std::uint32_t, 6>& counter_and_key) {
  const auto& words = counter_and_key;
  const auto pair = [&](int low) { return std::uint64_t{words[low + 1]} << 32 | words[low]; };
  const auto word = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
  const dialect::GfBlock block = dialect::gf_philox(pair(4), pair(0), words[2], words[3]);
  return {word(block.first), word(block.first >> 32), word(block.second), word(block.second >> 32)};
}

}  // namespace gpufuse
