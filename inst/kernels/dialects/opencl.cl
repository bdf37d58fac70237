// Goes before every user's kernel on OpenCL.
//
// The files of this folder define gpufuse_NAME for each NAME that they supply. The rewriter finds
// those, and renames the user's uses unless the user has declared that name too. A line with `$0`
// is repeated for each word of the latest `#pragma each` lines.

#pragma OPENCL FP_CONTRACT OFF
#if GPUFUSE_FP64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
