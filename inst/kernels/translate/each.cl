// Calls a translated function for each item from `first` up to `end`.
//
// status[0] counts the calls that gave up. status[1] is INT_MAX less the first item that ran out of
// steps, or 0, and status[2] is the widest result type. The next GF_WARNING_KINDS words are as
// status[1], for the first item with each kind of warning. Then come the item, fault and detail of
// up to `most_listed` calls that gave up.
//
// The kernel has the name GF_EACH, and GF_CALLERS work-items in a work-group. With GF_SPANS, the
// scratch holds what the work-groups store between stages, and only the last stage reports.
GF_KERNEL_OF(GF_CALLERS)
void GF_EACH(i64 first, i64 end, i64 callers, i64 first_call, u64 key,
             GF_GLOBAL GF_RESULT* restrict out, GF_GLOBAL i64* scratch,
             volatile GF_GLOBAL int* status, volatile GF_GLOBAL int* warnings, int parts, int stage,
             int is_last_stage, int most_listed, int capacity, int steps,
             int width GF_INPUT_PARAMS GF_USER_PARAMS) {
  GF_TEAM_MEMORY;
#if GF_SPANS
  const i64 caller = (u32)get_group_id(0) / parts;
  const Part gf_part = {(int)(get_group_id(0) - caller * parts), parts, stage,
                        scratch + caller * capacity};
#else
  const i64 caller = GF_TEAM ? (i64)get_group_id(0) : (i64)get_global_id(0);
#endif
  i64 item = first + caller;
#if !GF_TEAM
  if (caller >= callers) return;
  for (; item < end; item += callers)
#endif
  {
#if GF_STOPS_EARLY
    if (item > GF_INT_MAX - status[1]) return;
#endif
    Call call = gf_call(scratch, caller, callers, capacity, steps, width);
    gf_start_stream(&call, key, first_call + item);
    gf_user(&call GF_TEAM_ARGS, item, out GF_INPUT_ARGS GF_USER_ARGS);
    if (GF_SPANS && !is_last_stage) return;
    if (call.fault == 0) {
      gf_report(warnings, call.flags);
      if (GF_TYPE_VARIES && call.type > status[2])
        atomic_max((GF_GLOBAL int*)status + 2, call.type);
      for (int kind = 0; call.warned >> kind != 0; ++kind) {
        if ((call.warned >> kind & 1) && GF_INT_MAX - item > status[3 + kind])
          atomic_max((GF_GLOBAL int*)status + 3 + kind, GF_INT_MAX - (int)item);
      }
    } else if (GF_LANE == 0 || call.is_divided) {
      const i64 place = (u32)atomic_add((GF_GLOBAL int*)status, 1);
      if (place < most_listed) {
        volatile GF_GLOBAL int* listed = status + 3 + GF_WARNING_KINDS + 3 * place;
        listed[0] = (int)item, listed[1] = call.fault, listed[2] = call.detail;
      }
      if (call.steps < 0) atomic_max((GF_GLOBAL int*)status + 1, GF_INT_MAX - (int)item);
    }
  }
}
