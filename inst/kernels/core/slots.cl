// Atomic updates of one address in global memory take turns, at about a nanosecond each. So a
// work-group keeps GF_SLOTS keys' totals in local memory, each slot for the first key that asks for
// it. A frequent key nearly always is that one.

GF_FN int slot_of(u64 key) { return (int)(key % GF_SLOTS); }

// `owners` start as zeros.
GF_FN int owns_slot(volatile GF_LOCAL u32* owners, u64 key) {
  const u32 mine = (u32)(key / GF_SLOTS) + 1;
  u32 owner = owners[slot_of(key)];
  if (owner == 0) owner = atomic_cmpxchg((GF_LOCAL u32*)owners + slot_of(key), 0u, mine);
  return owner == 0 || owner == mine;
}

// For a slot that has an owner.
GF_FN i64 key_in_slot(GF_LOCAL u32* owners, int slot) {
  return (i64)(owners[slot] - 1) * GF_SLOTS + slot;
}
