// With GF_TEAM, a whole work-group makes one call. Every work-item runs the whole function, except
// that they divide the loops of long reductions among them and merge their accumulators afterwards.
// They therefore agree on every branch.
//
// The translator defines GF_ACCUMULATORS as a field for each accumulator that the function uses.

#if GF_TEAM
// A work-item's share of a reduction.
#define GF_SHARE(Type) \
  struct {             \
    Type acc;          \
    int count;         \
    int fault;         \
  }
typedef GF_SHARE(union {
  i64 aligned;
  GF_ACCUMULATORS
}) AnyShare;

#define GF_LANE ((int)get_local_id(0))
#define GF_LANES GF_GROUP
#define GF_TEAM_MEMORY GF_SHARED AnyShare gf_team[GF_GROUP]
#define GF_TEAM_PARAMS , GF_LOCAL AnyShare* gf_team
#define GF_TEAM_ARGS , gf_team

#define GF_MERGERS (GF_GROUP < 16 ? GF_GROUP : 16)
#define GF_ABSORB(name, a, b) \
  a.acc = name##_merge(a.acc, b.acc), a.count += b.count, a.fault = max(a.fault, b.fault)
// Gives every work-item the whole team's accumulator and count, and the fault of any that gave up.
// Two rounds of short serial merges need fewer barriers than a tree.
#define GF_TEAM_MERGE(Type, name, accumulator, elements)                                    \
  {                                                                                         \
    typedef GF_SHARE(Type) Share;                                                           \
    GF_LOCAL Share* shares = (GF_LOCAL Share*)gf_team;                                      \
    Share own = {accumulator, elements, fault};                                             \
    shares[GF_LANE] = own;                                                                  \
    gf_barrier();                                                                           \
    if (GF_LANE < GF_MERGERS) {                                                             \
      _Pragma("unroll 2") for (int i = GF_LANE + GF_MERGERS; i < GF_GROUP; i += GF_MERGERS) \
          GF_ABSORB(name, own, shares[i]);                                                  \
      shares[GF_LANE] = own;                                                                \
    }                                                                                       \
    gf_barrier();                                                                           \
    own = shares[0];                                                                        \
    for (int i = 1; i < GF_MERGERS; ++i) GF_ABSORB(name, own, shares[i]);                   \
    gf_barrier();                                                                           \
    accumulator = own.acc, elements = own.count, fault = own.fault;                         \
  }
#else
#define GF_LANE 0
#define GF_LANES 1
#define GF_TEAM_MEMORY
#define GF_TEAM_PARAMS
#define GF_TEAM_ARGS
#define GF_TEAM_MERGE(Type, name, accumulator, elements)
#endif

#define GF_SHARED_LOOP(i, length) \
  for (i = GF_LANE; (u32)i < (u32)(length); i = (int)((u32)i + GF_LANES))
