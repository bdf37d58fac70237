// The kernels that need no choice of genome, on the host.
#include "evolve/host_launch.h"

namespace gpufuse::dialect {
#include "evolve/cmaes.cl"
#include "evolve/nsga2.cl"
#include "evolve/statistics.cl"
}  // namespace gpufuse::dialect

namespace gpufuse::evolve {

const HostProgram& searches_on_host() {
  using namespace dialect;
  static const HostProgram program = {
      GF_ON_HOST(stats_of_parts), GF_ON_HOST(finish_generation), GF_ON_HOST(hinges),
      GF_ON_HOST(copy_rows),      GF_ON_HOST(cma_start),         GF_ON_HOST(cma_draw),
      GF_ON_HOST(cma_sample),     GF_ON_HOST(cma_weigh),         GF_ON_HOST(cma_moments),
      GF_ON_HOST(cma_adapt),      GF_ON_HOST(cma_factorise),     GF_ON_HOST(nsga_breed),
      GF_ON_HOST(nsga_accept),    GF_ON_HOST(nsga_count),        GF_ON_HOST(nsga_discount),
      GF_ON_HOST(nsga_peel),      GF_ON_HOST(nsga_gaps),         GF_ON_HOST(nsga_score),
      GF_ON_HOST(nsga_survive)};
  return program;
}

}  // namespace gpufuse::evolve
