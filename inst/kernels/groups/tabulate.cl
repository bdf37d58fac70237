// Adds to counts[b - 1] the number of elements that equal b, for b from 1 to `bins`.
//
// With GF_SHARED_BINS above 0, a work-group counts in local memory first. It keeps 2^copy_bits
// copies of each bin there, so that neighbouring work-items seldom contend. With 0, there are
// too many bins for that, and it counts some of them there.
#include "core/slots.cl"

GF_KERNEL void tabulate(GF_PARAMS, i64 length, int bins, int copy_bits, GF_GLOBAL int* counts) {
  const int item = get_local_id(0);
#if GF_SHARED_BINS
  GF_SHARED int shared[GF_SHARED_BINS];
  const int copies = 1 << copy_bits;
  for (int i = item; i < bins * copies; i += GF_GROUP) shared[i] = 0;
#else
  GF_SHARED u32 owners[GF_SLOTS];
  GF_SHARED int shared[GF_SLOTS];
  for (int slot = item; slot < GF_SLOTS; slot += GF_GROUP) owners[slot] = shared[slot] = 0;
#endif
  gf_barrier();

  const i64 step = get_num_groups(0) * (i64)(GF_GROUP * GF_UNROLL);
  for (i64 first = get_group_id(0) * (i64)(GF_GROUP * GF_UNROLL) + item; first < length;
       first += step) {
    Inputs inputs[GF_UNROLL];
#pragma unroll
    for (int k = 0; k < GF_UNROLL; ++k) {
      inputs[k] = gf_fetch(GF_ARGS, min(first + k * GF_GROUP, length - 1), 0);
    }
#pragma unroll
    for (int k = 0; k < GF_UNROLL; ++k) {
      const i64 i = first + k * GF_GROUP;
      const int bin = i < length ? gf_compute(GF_ARGS, inputs[k], i, 0).v0 : 0;
      if (bin < 1 || bin > bins) continue;
#if GF_SHARED_BINS
      atomic_add(shared + (bin - 1) * copies + (item & (copies - 1)), 1);
#else
      if (owns_slot(owners, bin - 1)) {
        atomic_add(shared + slot_of(bin - 1), 1);
      } else {
        atomic_add(counts + (bin - 1), 1);
      }
#endif
    }
  }

  gf_barrier();
#if GF_SHARED_BINS
  for (int bin = item; bin < bins; bin += GF_GROUP) {
    int count = 0;
    for (int copy = 0; copy < copies; ++copy) count += shared[bin * copies + copy];
    if (count > 0) atomic_add(counts + bin, count);
  }
#else
  for (int slot = item; slot < GF_SLOTS; slot += GF_GROUP) {
    if (owners[slot] != 0) atomic_add(counts + key_in_slot(owners, slot), shared[slot]);
  }
#endif
}
