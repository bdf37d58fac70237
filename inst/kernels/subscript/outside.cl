// Copies the `count` elements that lie outside `runs` runs of length `run`. The first run starts at
// `start`, and `gap` elements lie between two.

GF_KERNEL void copy_outside(i64 count, i64 start, i64 run, i64 gap, i64 runs,
                            const GF_GLOBAL GF_VALUE* restrict from,
                            GF_GLOBAL GF_VALUE* restrict to) {
  const i64 rank = get_global_id(0);
  if (rank >= count) return;
  const i64 past = rank - start;
  const i64 skipped = past < 0 ? 0 : past >= gap * (runs - 1) ? runs : past / gap + 1;
  to[rank + run * skipped] = from[rank + run * skipped];
}
