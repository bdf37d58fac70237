// Merges the accumulators of one more chunk into those of the chunks before it, and after the last
// writes the outputs. It needs the same definitions as reduce.cl. An accumulator that keeps
// positions defines GF_MOVE(acc, by), which adds the number of elements that came before the chunk.

#ifndef GF_MOVE
#define GF_MOVE(acc, by)
#endif

GF_KERNEL void merge_chunk(i64 kept, i64 before, i64 count, int finish,
                           const GF_GLOBAL Accumulator* chunk, GF_GLOBAL Accumulator* running,
                           GF_GLOBAL Result* out) {
  const i64 k = (i64)get_group_id(0) * GF_GROUP + get_local_id(0);
  if (k >= kept) return;
  Accumulator acc = chunk[k];
  GF_MOVE(acc, before);
  if (before > 0) acc = acc_merge(running[k], acc);
  running[k] = acc;
  if (finish) acc_finish(acc, count, out + k, kept);
}
