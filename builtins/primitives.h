// Declares the primitives: the few operations that the built-ins need and OpenCL C cannot express, such as reading a
// work-item's id or exchanging values between lanes. They have no bodies in the library. The compiler replaces each
// call, in one way for the fast path and in another for the plain executor.
#pragma once

#include "contracts/kernel_abi.h"
#include "contracts/lane_operation.h"

#define WEFT_CONST __attribute__((const))
#define WEFT_CONVERGENT __attribute__((convergent))

// The work-item's ids and the launch's sizes. The dimension must be 0, 1 or 2.
WEFT_CONST size_t __weft_global_id(uint dimension);
WEFT_CONST size_t __weft_local_id(uint dimension);
WEFT_CONST size_t __weft_group_id(uint dimension);
WEFT_CONST size_t __weft_local_size(uint dimension);
WEFT_CONST size_t __weft_enqueued_local_size(uint dimension);
WEFT_CONST size_t __weft_global_size(uint dimension);
WEFT_CONST size_t __weft_global_offset(uint dimension);
WEFT_CONST size_t __weft_group_count(uint dimension);

// The driver's records of the launch, and of the thread that runs this work-group.
WEFT_CONST const __constant WeftLaunch *__weft_launch(void);
WEFT_CONST __global WeftWorker *__weft_worker(void);

// A work-group barrier.
WEFT_CONVERGENT void __weft_barrier(uint fences);

// WEFT_MAX_WIDTH words of local memory for the work-group functions. One thread runs a work-group, and between two
// barriers its work-items perform any one atomic operation in the order of their linear ids. So the values that an
// atomic operation on one word returns are a scan, and the value that it leaves is a reduction.
WEFT_CONST __local ulong *__weft_collective_slot(void);

// A sub-group is __weft_lane_count() work-items with consecutive linear ids. A work-group's last one may have fewer.
WEFT_CONST uint __weft_lane_count(void);
WEFT_CONST uint __weft_lane(void);
WEFT_CONST uint __weft_sub_group_id(void);
WEFT_CONVERGENT void __weft_sub_group_barrier(void);

// The primitives from here to the scans act on the active lanes, which are those that reach the call together. A ballot
// has a bit set for each active lane that votes true.
WEFT_CONVERGENT ulong __weft_ballot(bool vote);

// Gives the value of another lane, whose number is taken modulo the lane count. An inactive lane's is unspecified.
WEFT_CONVERGENT uint __weft_shuffle_uint(uint value, uint lane);

// Reductions and scans over aligned clusters of `cluster` lanes, or over all lanes if that is 0. Scans are exclusive,
// and give the first lane the operation's identity. The operation is a constant WeftLaneOperation. The cluster size is
// a power of two, and for a scan it must be a constant.
#define WEFT_LANE_PRIMITIVES(type)                                                                                     \
    WEFT_CONVERGENT type __weft_reduce_##type(type value, uint operation, uint cluster);                               \
    WEFT_CONVERGENT type __weft_scan_##type(type value, uint operation, uint cluster);
WEFT_LANE_PRIMITIVES(uint)
WEFT_LANE_PRIMITIVES(ulong)
WEFT_LANE_PRIMITIVES(float)
WEFT_LANE_PRIMITIVES(double)

// The image's format, which is a constant in a variant that is specialised on it. Calls are inlined from the kernel
// downwards, so where a function gets a constant format or sampler, only the path that it takes is copied.
WEFT_CONST uint __weft_image_format(const __global WeftImage *image);

// Whether the processor has an instruction for fma. The compiler turns this into a constant.
WEFT_CONST bool __weft_has_fma(void);

// An estimate of 1 / sqrt(x), with a relative error under 2^-11. It may treat a subnormal argument as zero.
WEFT_CONST float __weft_rsqrt_estimate(float x);
