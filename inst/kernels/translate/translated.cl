// What translated R functions rely on. src/translate/compiled.h says how a kernel embeds one.
#include "core/fused.cl"

// Accumulators that compare values get reals.
#define GF_VALUE real
#define GF_FLOATING 1

// A kernel that does not report `warned` has such calls give up.
#ifndef GF_NOTES_WARNINGS
#define GF_NOTES_WARNINGS 0
#endif

// The state of one call.
typedef struct {
  GF_GLOBAL i64* scratch;
  i64 stride;
  int capacity;
  int used;
  int steps;
  int width;
  int fault;   // the number of the check that failed, from 1
  int detail;  // the cells or the width that would have been needed
  int flags;
  int type;
  int warned;      // a bit for each kind of warning that R would have raised
  int is_divided;  // whether a team's work-items have parted, so that each may give up alone
  u64 key;
  u64 block;  // the next of Philox's blocks that no draw has taken
} Call;

GF_FN Call gf_call(GF_GLOBAL i64* scratch, i64 caller, i64 callers, int capacity, int steps,
                   int width) {
  // On a GPU, neighbouring work-items have neighbouring cells, so that their accesses coalesce.
  const int is_together = GF_CPU || GF_TEAM;
  const i64 first = capacity == 0 ? 0 : is_together ? caller * capacity : caller;
  const Call call = {scratch + first, is_together ? 1 : callers, capacity, 0, steps, width};
  return call;
}

// Each call has 2^32 blocks of random bits to itself.
GF_FN void gf_start_stream(Call* call, u64 key, i64 number) {
  call->key = key;
  call->block = (u64)number << 32;
}

#define GF_GIVE_UP(check, label) \
  {                              \
    fault = check;               \
    goto label;                  \
  }

// A vector's cells in the scratch. Nothing is freed, but a span is reused while it is large enough.
typedef struct {
  int start;
  int size;
} Span;

#define GF_CELL(span, i) call->scratch[((span).start + (i)) * call->stride]

GF_FN int gf_reserve(Call* call, Span* span, int length, int kept) {
  if (length <= span->size) return 1;
  const i64 size = max((i64)length, (i64)span->size * 2);
  if (call->used + size > call->capacity) {
    call->detail = (int)min(call->used + size, (i64)GF_INT_MAX);
    return 0;
  }
  const Span larger = {call->used, (int)size};
  for (int i = 0; i < kept; ++i) GF_CELL(larger, i) = GF_CELL(*span, i);
  *span = larger;
  call->used += larger.size;
  return 1;
}

// A subscript as a position from 0. NA gives -1, and anything below 1 gives -2.
GF_FN int gf_position(real x) {
  return x >= 1 && x < GF_INT_MAX ? (int)x - 1 : x < 1 ? -2 : x == x ? GF_INT_MAX - 1 : -1;
}
GF_FN int gf_whole_position(int x) { return x > 0 ? x - 1 : x == GF_NA_INT ? -1 : -2; }

GF_FN int gf_is_run(real from, real to) {
  return from == floor(from) && fabs(from) < 0x1p30f && fabs(to) < 0x1p30f;
}
// With the fuzz that R's `:` allows.
GF_FN int gf_run_length(real from, real to) { return (int)(fabs(to - from) + 1 + 0x1p-23f); }

GF_FN int gf_recycled(int i, int length) { return i < length ? i : (int)((u32)i % (u32)length); }
GF_FN int gf_longer(int a, int b) { return a == 0 || b == 0 ? 0 : max(a, b); }
GF_FN void gf_check_recycling(int a, int b, int* flags) {
  if (a != b && a > 1 && b > 1 && max(a, b) % min(a, b) != 0) *flags |= GF_WARN_RECYCLING;
}

// The result of arithmetic on integers that were held as doubles.
GF_FN real gf_as_if_integer(real x, int* flags) {
  if (fabs(x) <= GF_INT_MAX) return x + 0;
  if (fabs(x) < GF_INF) *flags |= GF_WARN_INTEGER_OVERFLOW;
  return GF_NA;
}
