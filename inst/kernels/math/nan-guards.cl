// PoCL's exponentials convert their argument to an integer. Where the compiler can see that it is
// NaN, as after an inlined `return GF_NAN`, the result is undefined and the store is dropped.
#if (GF_CPU || defined(POCL_DEVICE_ADDRESS_BITS)) && defined(__clang__)

#define GF_GUARD_OF(type, name, plain) \
  GF_FN __attribute__((overloadable)) type name(type x) { return x != x ? x : plain(x); }
#if GF_FP64
#define GF_GUARD(name, plain) GF_GUARD_OF(float, name, plain) GF_GUARD_OF(double, name, plain)
#else
#define GF_GUARD(name, plain) GF_GUARD_OF(float, name, plain)
#endif

GF_GUARD(gf_guarded_exp, exp)
#undef exp
#define exp gf_guarded_exp

GF_GUARD(gf_guarded_expm1, expm1)
#undef expm1
#define expm1 gf_guarded_expm1

GF_GUARD(gf_guarded_exp2, exp2)
#undef exp2
#define exp2 gf_guarded_exp2

GF_GUARD(gf_guarded_sinh, sinh)
#undef sinh
#define sinh gf_guarded_sinh

GF_GUARD(gf_guarded_tanh, tanh)
#undef tanh
#define tanh gf_guarded_tanh

#endif
