// Where a subscript repeats a position, R keeps the last value. `last` starts as zeros, and ends
// with the rank, from 1, of the last element that names each position.

GF_KERNEL void find_last(GF_PARAMS, i64 length, GF_GLOBAL int* last) {
  // Going backwards, most repeats see a later rank in place and spare the atomic.
  const i64 rank = length - (i64)get_global_id(0);
  if (rank < 1) return;
  const i64 position = GF_VALUES_AT(rank - 1, 0).v0;
  if (position >= 0 && last[position] < rank) atomic_max(last + position, (int)rank);
}
