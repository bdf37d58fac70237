// Lets the host's compiler read whole kernels. A work-group has one work-item, so barriers do
// nothing, and the work-groups run one after another.
#pragma once

#include <tuple>

#include "algorithms/random/host_dialect.h"
#include "evolve/host_programs.h"
#include "evolve/rules.h"

// NOLINTBEGIN: the names are OpenCL's.
#undef GF_KERNEL_OF
#undef get_group_id
#undef get_global_id
#undef gf_barrier
#undef gf_global_barrier
#define __global
#define __local
#define restrict __restrict
#define GF_KERNEL_OF(size) static inline
#define GF_GROUP 1
#define GF_LOCAL_SIZE 1
#define GF_SAMPLE evolve::kSampleSize
#define GF_GENES (macros->genes)
#define GF_OBJECTIVES (macros->objectives)
#define get_group_id(axis) current_group
#define get_global_id(axis) current_group
#define get_local_id(axis) 0
#define gf_barrier()
#define gf_global_barrier()
#define GF_ON_HOST(kernel) \
  { #kernel, run_on_host < kernel> }

namespace gpufuse::dialect {

// Only R's own thread runs a search.
inline const evolve::Macros* macros = nullptr;
inline Index current_group = 0;

inline int atomic_add(int* total, int more) { return std::exchange(*total, *total + more); }

template <typename T>
T unpacked(const Arguments::Value& value) {
  if (value.size != sizeof(T)) throw Error("internal", "a kernel's argument has the wrong type.");
  return same_bits<T>(value.bits);
}

template <auto kernel, typename... Parameters, std::size_t... k>
void run_groups(void (*)(Parameters...), std::index_sequence<k...>, Index groups,
                const Arguments& arguments) {
  const std::tuple<Parameters...> values{unpacked<Parameters>(arguments.values().at(k))...};
  for (current_group = 0; current_group < groups; ++current_group) kernel(std::get<k>(values)...);
}

template <typename... Parameters>
constexpr auto places_of(void (*)(Parameters...)) {
  return std::index_sequence_for<Parameters...>();
}

template <auto kernel>
void run_on_host(const evolve::Macros& given, Index groups, const Arguments& arguments) {
  macros = &given;
  run_groups<kernel>(kernel, places_of(kernel), groups, arguments);
}

#include "evolve/generation-stats.cl"
#include "evolve/real-genes.cl"
#include "evolve/selection.cl"

}  // namespace gpufuse::dialect
// NOLINTEND
