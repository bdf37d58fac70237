// Many generations of a small search in one launch, since a launch takes as long as a generation.
//
// A generation is `groups` shares of work, and work-groups take numbered tickets for them. A share
// waits until those of the generation before are done. Their tickets are held by work-groups that
// have started, which a device with forward progress never suspends for good. After the last
// generation, a share for each run finds its statistics.

// After this the work-group sees all that was written before the counted shares ended.
GF_FN int shares_done(GF_GLOBAL int* count) {
  int done;
  asm volatile("ld.acquire.gpu.s32 %0, [%1];" : "=r"(done) : "l"(count) : "memory");
  return done;
}

GF_FN void end_share(GF_GLOBAL int* count) {
  asm volatile("red.release.gpu.add.s32 [%0], 1;" ::"l"(count) : "memory");
}

// `counts` is zero. Its first word counts the tickets, and word 32, in another cache line, the
// shares that are done. The last work-item, which does not breed, keeps both.
GF_KERNEL_OF(GF_LOCAL_SIZE)
void breed(GF_BREED_PARAMS, int generations, int groups, GF_GLOBAL int* counts GF_USER_PARAMS) {
  GF_SHARED int ticket;
  GF_SHARED GenerationStats shared[GF_LOCAL_SIZE];
  const int leads = get_local_id(0) == GF_LOCAL_SIZE - 1;
  const int first_slot = slot, shares = generations * groups + runs;
  int next = leads ? atomic_add(counts, 1) : 0;
  for (int has_worked = 0;; has_worked = 1) {
    if (leads) ticket = next;
    gf_global_barrier();
    if (leads && has_worked) end_share(counts + 32);
    if (ticket >= shares) return;
    const int turn = ticket / groups, group = ticket % groups;
    // The others start their random numbers while the last one waits.
    Random random = {0, 0, 0, 0};
    if (get_local_id(0) < GF_BREEDERS) {
      random = random_for(key, first_item + (int)GF_CALLER, generation + turn);
    }
    while (leads && shares_done(counts + 32) < turn * groups) continue;
    gf_global_barrier();
    // Taken before the wait, two tickets could be for one generation, time after time.
    if (leads) next = atomic_add(counts, 1);
    const int swaps = turn & 1;
    slot = first_slot + turn;
    breed_in_group(group, shared, random, generation + turn, count, island_size, islands,
                   swaps ? children : parents, swaps ? fitness : parent_fitness,
                   swaps ? (GF_GLOBAL Gene*)parents : children,
                   swaps ? (GF_GLOBAL real*)parent_fitness : fitness, is_new, progress,
                   GF_RULE_ARGS, fault, GF_HISTORY_ARGS, callers, scratch, warnings, capacity,
                   steps GF_USER_ARGS);
  }
}
