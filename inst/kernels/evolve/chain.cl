// Many generations of a small search in one launch, since a launch takes as long as a generation.
//
// A generation is `groups` shares of work, and work-groups take numbered tickets for them. A share
// waits until those of the generation before are done. Their tickets are held by work-groups that
// have started, which a device with forward progress never suspends for good.

// Orders this work-group's reads and writes for the whole device, and empties its cache.
#define GF_DEVICE_FENCE asm volatile("fence.acq_rel.gpu;" ::: "memory")

// `counts` is zero. Its first word counts the tickets, and word 32, in another cache line, the
// shares that are done.
GF_KERNEL_OF(GF_LOCAL_SIZE)
void breed(GF_BREED_PARAMS, int generations, int groups, GF_GLOBAL int* counts GF_USER_PARAMS) {
  GF_SHARED int ticket;
  const int leads = get_local_id(0) == 0;
  const int first_slot = slot;
  int next = leads ? atomic_add(counts, 1) : 0;
  for (;;) {
    if (leads) {
      ticket = next;
      if (next < generations * groups) {
        const int due = next / groups * groups;
        next = atomic_add(counts, 1);
        while (((volatile GF_GLOBAL int*)counts)[32] < due) continue;
        GF_DEVICE_FENCE;
      }
    }
    gf_global_barrier();
    const int turn = ticket / groups, group = ticket % groups;
    if (turn >= generations) return;
    const int swaps = turn & 1;
    slot = first_slot + turn;
    breed_in_group(
        group, generation + turn, count, island_size, islands, swaps ? children : parents,
        swaps ? fitness : parent_fitness, swaps ? (GF_GLOBAL Gene*)parents : children,
        swaps ? (GF_GLOBAL real*)parent_fitness : fitness, is_new, progress, GF_RULE_ARGS, fault,
        GF_HISTORY_ARGS, callers, scratch, warnings, capacity, steps GF_USER_ARGS);
    gf_global_barrier();
    if (leads) {
      GF_DEVICE_FENCE;
      atomic_add(counts + 32, 1);
    }
  }
}
