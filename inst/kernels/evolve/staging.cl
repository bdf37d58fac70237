// Children are made in local memory, and then written with neighbouring items on neighbouring
// genes. If each item wrote its own, a GPU would make a transaction for every gene.

// Odd, so that the items' genomes start in different banks.
#define GF_STRIDE (GF_GENES | 1)

typedef struct {
  Gene genes[GF_LOCAL_SIZE * GF_STRIDE];
  int is_made[GF_LOCAL_SIZE];
} Stage;

// Every item of the work-group must call this. `children` is where the first item's child goes.
GF_FN void store_children(GF_LOCAL Stage* stage, int is_made, GF_GLOBAL Gene* children) {
  stage->is_made[get_local_id(0)] = is_made;
  gf_barrier();
#pragma unroll 2
  for (int turn = 0; turn < GF_GENES; ++turn) {
    const u32 at = turn * GF_LOCAL_SIZE + get_local_id(0);
    const u32 owner = at / GF_GENES;
    const Gene gene = stage->genes[at + owner * (GF_STRIDE - GF_GENES)];
    if (stage->is_made[owner]) children[at] = gene;
  }
  gf_global_barrier();
}
