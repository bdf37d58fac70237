// The genetic algorithm's kernels on the host. Each kind of genome has a namespace, and the
// operators, which a device's source fixes, are operators before each launch.
#include "evolve/host_launch.h"

// NOLINTBEGIN: the kernels' names, and files that are read once for each genome.
#define GF_CHILD
#define GF_PARENT
#define GF_USER_PARAMS
#define GF_OVERLAPS 0
#define GF_STAGED 0
#define GF_CHAINED 0
#define GF_PRIVATE_PARENTS 0
#define GF_BREEDERS 1
#define GF_DIFFERENTIAL (macros->differential)
#define GF_CROWDING (macros->crowding)
#define GF_SELECT operators.select
#define GF_CROSS operators.cross
#define GF_MUTATE operators.mutate
#define GF_NAMED(kind, name) \
  { #name, kind##_##name }
#define GF_BREEDING_ON_HOST(genome)                                                    \
  const HostProgram& genome##_breeding_on_host() {                                     \
    using namespace dialect::genome##_genes;                                           \
    static const HostProgram program = {{"breed", with_operators<breed, operators>},   \
                                        {"accept", with_operators<accept, operators>}, \
                                        {"vary", with_operators<vary, operators>}};    \
    return program;                                                                    \
  }

namespace gpufuse::dialect {
namespace {

template <typename Gene>
struct Operators {
  using Select = int (*)(Random*, Island);
  using Cross = void (*)(Random*, Gene*, const Gene*, const Gene*, const real*);
  using Mutate = void (*)(Random*, Gene*, const real*, real);

  std::map<std::string, Cross> crossovers;
  std::map<std::string, Mutate> mutations;
  std::map<std::string, Select> selections = {
      GF_NAMED(select, crowding), GF_NAMED(select, tournament), GF_NAMED(select, rank),
      GF_NAMED(select, nonlinear_rank), GF_NAMED(select, roulette)};
  Select select = nullptr;
  Cross cross = nullptr;
  Mutate mutate = nullptr;
};

template <auto kernel, auto& chosen>
void with_operators(const evolve::Macros& given, Index groups, const Arguments& arguments) {
  chosen.select = chosen.selections.at(given.selection);
  chosen.cross = chosen.crossovers.at(given.crossover);
  chosen.mutate = chosen.mutations.at(given.mutation);
  run_on_host<kernel>(given, groups, arguments);
}

namespace binary_genes {
using Gene = int;
#include "evolve/binary.cl"
Operators<Gene> operators{{GF_NAMED(cross, uniform), GF_NAMED(cross, one_point)},
                          {GF_NAMED(mutate, flip)}};
#include "evolve/breed.cl"
#include "evolve/vary.cl"
}  // namespace binary_genes

namespace permutation_genes {
using Gene = int;
#include "evolve/permutation.cl"
Operators<Gene> operators{
    {GF_NAMED(cross, order), GF_NAMED(cross, pmx), GF_NAMED(cross, cycle),
     GF_NAMED(cross, position)},
    {GF_NAMED(mutate, inversion), GF_NAMED(mutate, swap), GF_NAMED(mutate, insertion),
     GF_NAMED(mutate, displacement), GF_NAMED(mutate, scramble)}};
#include "evolve/breed.cl"
#include "evolve/vary.cl"
}  // namespace permutation_genes

namespace real_genes {
using Gene = real;
#include "evolve/real.cl"
Operators<Gene> operators{
    {GF_NAMED(cross, blend_line), GF_NAMED(cross, blend), GF_NAMED(cross, sbx),
     GF_NAMED(cross, uniform), GF_NAMED(cross, one_point), GF_NAMED(cross, arithmetic),
     GF_NAMED(cross, local_arithmetic), GF_NAMED(cross, laplace)},
    {GF_NAMED(mutate, uniform), GF_NAMED(mutate, gaussian), GF_NAMED(mutate, polynomial),
     GF_NAMED(mutate, nonuniform), GF_NAMED(mutate, power)}};
#include "evolve/breed.cl"
#include "evolve/vary.cl"
}  // namespace real_genes

}  // namespace
}  // namespace gpufuse::dialect

namespace gpufuse::evolve {

using dialect::with_operators;
GF_BREEDING_ON_HOST(binary)
GF_BREEDING_ON_HOST(permutation)
GF_BREEDING_ON_HOST(real)

}  // namespace gpufuse::evolve
// NOLINTEND
