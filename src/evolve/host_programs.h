// The kernels of inst/kernels/evolve, compiled for the host.
#pragma once

#include "evolve/workspace.h"

namespace gpufuse::evolve {

// breed.cl and vary.cl, for each kind of genome.
const HostProgram& real_breeding_on_host();
const HostProgram& binary_breeding_on_host();
const HostProgram& permutation_breeding_on_host();
// statistics.cl, cmaes.cl and nsga2.cl.
const HostProgram& searches_on_host();

}  // namespace gpufuse::evolve
