// The total of the elements that one work-item of a scan takes.

// `plain` tells whether the quicker forms of scanners/sum.cl served, which `may_be_plain` allows.
GF_FN State stretch_total(const GF_LOCAL Value0* own, int count, int may_be_plain, int* plain) {
  State state = state_empty();
  *plain = 0;
#if GF_FLOATING_SUM
  if (count == GF_ITEMS && may_be_plain) {
    *plain = 1;
#pragma unroll
    for (int k = 0; k < GF_ITEMS; ++k) {
      state = plain_add(state, own[k]);
      *plain &= is_plain(own[k]);
    }
    if (*plain) return state;
    state = state_empty();
  }
#endif
  for (int k = 0; k < count; ++k) state = state_add(state, own[k]);
  return state;
}
