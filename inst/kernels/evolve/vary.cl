// The crossover or the mutation alone, for a search whose other operators are written in R.

// A work-item for each of `count` genomes. It crosses its own with that of `mates`, or without
// `mates` mutates it.
GF_KERNEL void vary(int count, u64 key, real elapsed, const GF_GLOBAL real* bounds,
                    const GF_GLOBAL Gene* genomes, const GF_GLOBAL Gene* mates,
                    GF_GLOBAL Gene* children) {
  const i64 item = get_global_id(0), at = item * GF_GENES;
  if (item >= count) return;
  Random r = random_for(key, (int)item, 0);
  if (mates) {
    GF_CROSS(&r, children + at, genomes + at, mates + at, bounds);
  } else {
    for (int g = 0; g < GF_GENES; ++g) children[at + g] = genomes[at + g];
    GF_MUTATE(&r, children + at, bounds, elapsed);
  }
}
