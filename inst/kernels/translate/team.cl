// With GF_TEAM, a whole work-group makes one call. Every work-item runs the whole function, except
// that they divide the loops of long reductions among them and merge their accumulators afterwards.
// They therefore agree on every branch.
//
// The translator defines GF_EACH_ACCUMULATOR(visit) as visit(Type, name) for each accumulator that
// the function uses.

#if GF_TEAM
#define GF_LANE ((int)get_local_id(0))
#define GF_LANES GF_GROUP
#define GF_TEAM_MEMORY GF_SHARED Team gf_team
#define GF_TEAM_PARAMS , GF_LOCAL Team* gf_team
#define GF_TEAM_ARGS , &gf_team
// Gives every work-item the whole team's accumulator and count, and the fault of any that gave up.
#define GF_TEAM_MERGE(name, acc, count) name##_of_team(&acc, &count, &fault, gf_team->name##s)

// A work-item's share of a reduction. Merges take turns with one block of local memory.
#define GF_SHARE_TYPE(Type, name) \
  typedef struct {                \
    Type acc;                     \
    int count;                    \
    int fault;                    \
  } Type##Share;
#define GF_SHARE_ARRAY(Type, name) Type##Share name##s[GF_GROUP];
GF_EACH_ACCUMULATOR(GF_SHARE_TYPE)
typedef union {
  int unused;
  GF_EACH_ACCUMULATOR(GF_SHARE_ARRAY)
} Team;

// Two rounds of short serial merges need fewer barriers than a tree. PoCL crashes unless the
// function that takes local memory is inlined.
#define GF_MERGERS (GF_GROUP < 16 ? GF_GROUP : 16)
#define GF_MERGE_FUNCTIONS(Type, name)                                                            \
  GF_FN Type##Share name##_merge_shares(Type##Share a, Type##Share b) {                           \
    const Type##Share both = {name##_merge(a.acc, b.acc), a.count + b.count,                      \
                              max(a.fault, b.fault)};                                             \
    return both;                                                                                  \
  }                                                                                               \
  GF_FN __attribute__((always_inline)) void name##_of_team(Type* acc, int* count, int* fault,     \
                                                           GF_LOCAL Type##Share* shares) {        \
    Type##Share own = {*acc, *count, *fault};                                                     \
    shares[GF_LANE] = own;                                                                        \
    gf_barrier();                                                                                 \
    if (GF_LANE < GF_MERGERS) {                                                                   \
      _Pragma("unroll 2") for (int i = GF_LANE + GF_MERGERS; i < GF_GROUP; i += GF_MERGERS) own = \
          name##_merge_shares(own, shares[i]);                                                    \
      shares[GF_LANE] = own;                                                                      \
    }                                                                                             \
    gf_barrier();                                                                                 \
    own = shares[0];                                                                              \
    for (int i = 1; i < GF_MERGERS; ++i) own = name##_merge_shares(own, shares[i]);               \
    gf_barrier();                                                                                 \
    *acc = own.acc;                                                                               \
    *count = own.count;                                                                           \
    *fault = own.fault;                                                                           \
  }
GF_EACH_ACCUMULATOR(GF_MERGE_FUNCTIONS)
#else
#define GF_LANE 0
#define GF_LANES 1
#define GF_TEAM_MEMORY
#define GF_TEAM_PARAMS
#define GF_TEAM_ARGS
#define GF_TEAM_MERGE(name, acc, count)
#endif

#define GF_SHARED_LOOP(i, length) \
  for (i = GF_LANE; (u32)i < (u32)(length); i = (int)((u32)i + GF_LANES))
