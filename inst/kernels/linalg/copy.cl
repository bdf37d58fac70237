// Copies a matrix of `number`s, or only its part above the diagonal, in tiles of 32 x 32. They pass
// through local memory, so that a transposed source is read along its cache lines too.

GF_KERNEL void copy(i64 rows, i64 cols, int only_above, const GF_GLOBAL number* from,
                    i64 from_offset, i64 from_down, i64 from_across, GF_GLOBAL number* to,
                    i64 to_offset, i64 to_stride) {
  GF_SHARED number tile[32][33];
  const u32 tiles_down = (u32)((rows + 31) / 32);
  const i64 top = (i64)((u32)get_group_id(0) % tiles_down) * 32;
  const i64 left = (i64)((u32)get_group_id(0) / tiles_down) * 32;
  const int item = get_local_id(0);
#define GF_COPIED(i, j) (top + i < rows && left + j < cols && (!only_above || top + i < left + j))

  for (int pass = 0; pass < 32 * 32 / GF_GROUP; ++pass) {
    const int e = item + pass * GF_GROUP;
    const int i = from_down == 1 ? e % 32 : e / 32;
    const int j = from_down == 1 ? e / 32 : e % 32;
    tile[j][i] =
        GF_COPIED(i, j) ? from[from_offset + (top + i) * from_down + (left + j) * from_across] : 0;
  }
  gf_barrier();
  for (int pass = 0; pass < 32 * 32 / GF_GROUP; ++pass) {
    const int i = (item + pass * GF_GROUP) % 32;
    const int j = (item + pass * GF_GROUP) / 32;
    if (GF_COPIED(i, j)) to[to_offset + top + i + (left + j) * to_stride] = tile[j][i];
  }
}
