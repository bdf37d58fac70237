// Calls a translated function for each item from `first` up to `end`.
//
// status[0] is INT_MAX less the first item that gave up, or 0. The next two are a fault and its
// detail, which belong together only if there is one item. status[3] is the widest result type.
#if GF_TEAM
#define each each_in_teams  // as gpu_profile() shows it
#endif
GF_KERNEL void each(i64 first, i64 end, i64 callers, GF_GLOBAL GF_RESULT* restrict out,
                    GF_GLOBAL i64* scratch, volatile GF_GLOBAL int* status,
                    volatile GF_GLOBAL int* warnings, int capacity, int steps,
                    int width GF_INPUT_PARAMS GF_USER_PARAMS) {
  GF_TEAM_MEMORY;
  const i64 caller = get_global_id(0);
  i64 item = first + (GF_TEAM ? (i64)get_group_id(0) : caller);
#if !GF_TEAM
  if (caller >= callers) return;
  for (; item < end; item += callers)
#endif
  {
#if GF_STOPS_EARLY
    if (item > GF_INT_MAX - status[0]) return;
#endif
    Call call = gf_call(scratch, caller, callers, capacity, steps, width);
    gf_user(&call GF_TEAM_ARGS, item, out GF_INPUT_ARGS GF_USER_ARGS);
    if (call.fault != 0) {
      atomic_max((GF_GLOBAL int*)status, GF_INT_MAX - (int)item);
      status[1] = call.fault;
      status[2] = call.detail;
      return;
    }
    gf_report(warnings, call.flags);
    if (GF_TYPE_VARIES && call.type > status[3]) atomic_max((GF_GLOBAL int*)status + 3, call.type);
  }
}
