// With GF_TEAM, a whole work-group makes one call. Every work-item runs the whole function, except
// that they divide its long loops among them and merge their accumulators afterwards. They
// therefore agree on every branch.
//
// With GF_SPANS, several work-groups make one call. They cannot wait for each other, so the kernel
// is launched once for each reduction and once more for the result. Each of these stages runs the
// function from the top. Reductions of earlier stages skip their loops and merge what the
// work-groups stored, and the stage's own reduction stores its share and ends the stage.
//
// The translator defines GF_ACCUMULATORS as a field for each accumulator that the function uses.
#include "translate/lanes.cl"

#if GF_SPANS
// One work-group's part in a call.
typedef struct {
  int number;
  int count;
  int waiting;            // the reductions still to come before this stage's own
  GF_GLOBAL i64* shares;  // what the work-groups store for the next merge
} Part;

#define GF_PART_PARAMS , Part gf_part
#define GF_PART_ARGS , gf_part
#define GF_REDUCES (gf_part.waiting == 0)
#define GF_STORED(part) (*(GF_GLOBAL Share*)(gf_part.shares + (part)*GF_SHARE_CELLS))
#define GF_LOAD_SHARES(name)                                                       \
  for (int part = lane; part < (GF_REDUCES ? 0 : gf_part.count); part += GF_GROUP) \
  GF_ABSORB(name, own, GF_STORED(part))
#define GF_STORE_SHARE                                          \
  if (GF_REDUCES && lane == 0) GF_STORED(gf_part.number) = own; \
  gf_part.shares += gf_part.count * GF_SHARE_CELLS
#define GF_END_REDUCTION \
  if (gf_part.waiting-- == 0) goto done
#else
#define GF_PART_PARAMS
#define GF_PART_ARGS
#define GF_REDUCES 1
#define GF_LOAD_SHARES(name)
#define GF_STORE_SHARE
#define GF_END_REDUCTION
#endif

#if GF_TEAM
// A work-item's share of a reduction.
#define GF_SHARE(Type)           \
  struct {                       \
    Type acc;                    \
    int count;                   \
    unsigned short fault, flags; \
  }
typedef GF_SHARE(union {
  i64 aligned;
  GF_ACCUMULATORS
}) AnyShare;

typedef struct {
  AnyShare shares[GF_GROUP];
#ifdef GF_TEAM_FIELDS
  GF_TEAM_FIELDS
#endif
} Team;

#define GF_TEAM_MEMORY         \
  GF_SHARED Team gf_team_room; \
  GF_LOCAL Team* gf_team = &gf_team_room
#define GF_TEAM_PARAMS , GF_LOCAL Team* gf_team GF_PART_PARAMS
#define GF_TEAM_ARGS , gf_team GF_PART_ARGS

#define GF_MERGERS (GF_GROUP < 16 ? GF_GROUP : 16)
#define GF_ABSORB(name, a, b)                                                 \
  a.acc = name##_merge(a.acc, b.acc), a.count += b.count, a.flags |= b.flags, \
  a.fault = a.fault > b.fault ? a.fault : b.fault
// Gives every work-item the whole team's accumulator and count, and the fault of any that gave up.
// Two rounds of short serial merges need fewer barriers than a tree.
#define GF_TEAM_MERGE(Type, name, accumulator, elements)                                 \
  {                                                                                      \
    typedef GF_SHARE(Type) Share;                                                        \
    GF_LOCAL Share* shares = (GF_LOCAL Share*)gf_team->shares;                           \
    const int lane = get_local_id(0);                                                    \
    Share own = {accumulator, elements, (unsigned short)fault, (unsigned short)flags};   \
    GF_LOAD_SHARES(name);                                                                \
    shares[lane] = own;                                                                  \
    gf_barrier();                                                                        \
    if (lane < GF_MERGERS) {                                                             \
      _Pragma("unroll 2") for (int i = lane + GF_MERGERS; i < GF_GROUP; i += GF_MERGERS) \
          GF_ABSORB(name, own, shares[i]);                                               \
      shares[lane] = own;                                                                \
    }                                                                                    \
    gf_barrier();                                                                        \
    own = shares[0];                                                                     \
    for (int i = 1; i < GF_MERGERS; ++i) GF_ABSORB(name, own, shares[i]);                \
    gf_barrier();                                                                        \
    GF_STORE_SHARE;                                                                      \
    accumulator = own.acc, elements = own.count, fault = own.fault, flags |= own.flags;  \
  }
#else
#define GF_TEAM_MEMORY
#define GF_TEAM_PARAMS
#define GF_TEAM_ARGS
#define GF_TEAM_MERGE(Type, name, accumulator, elements)
#endif
