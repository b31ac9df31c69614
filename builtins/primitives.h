// The few operations that built-ins cannot write in OpenCL C. The compiler gives them their meaning.
#pragma once

#include "contracts/kernel_abi.h"
#include "contracts/lane_operation.h"

#define WEFT_CONST __attribute__((const))
#define WEFT_CONVERGENT __attribute__((convergent))

// Where this work-item is. The dimension must be 0, 1 or 2.
WEFT_CONST size_t __weft_global_id(uint dimension);
WEFT_CONST size_t __weft_local_id(uint dimension);
WEFT_CONST size_t __weft_group_id(uint dimension);
WEFT_CONST size_t __weft_local_size(uint dimension);
WEFT_CONST size_t __weft_enqueued_local_size(uint dimension);
WEFT_CONST size_t __weft_global_size(uint dimension);
WEFT_CONST size_t __weft_global_offset(uint dimension);
WEFT_CONST size_t __weft_group_count(uint dimension);

WEFT_CONST const __constant WeftLaunch *__weft_launch(void);
WEFT_CONST __global WeftWorker *__weft_worker(void);

// One thread runs a work-group, and between two barriers its work-items pass any one atomic operation in the
// order of their linear ids. So an atomic on the collective slot is a scan, and what it leaves is a reduction.
WEFT_CONVERGENT void __weft_barrier(uint fences);
WEFT_CONST __local ulong *__weft_collective_slot(void);

// A sub-group is a run of __weft_lane_count() linear ids; a group's last one may be short.
WEFT_CONST uint __weft_lane_count(void);
WEFT_CONST uint __weft_lane(void);
WEFT_CONST uint __weft_sub_group_id(void);
WEFT_CONVERGENT void __weft_sub_group_barrier(void);

// These act on the lanes that reach them together.
WEFT_CONVERGENT ulong __weft_ballot(bool vote);

// A shuffle from an idle lane gives an unspecified value; the lane is taken modulo the lane count.
WEFT_CONVERGENT uint __weft_shuffle_uint(uint value, uint lane);

// These cover aligned clusters of lanes, or all lanes for cluster 0. Scans are exclusive, and give the first lane the
// operation's identity. The operation is a constant WeftLaneOperation. A cluster is a power of two, and a scan's is
// a constant.
#define WEFT_LANE_PRIMITIVES(type)                                                                                     \
    WEFT_CONVERGENT type __weft_reduce_##type(type value, uint operation, uint cluster);                               \
    WEFT_CONVERGENT type __weft_scan_##type(type value, uint operation, uint cluster);
WEFT_LANE_PRIMITIVES(uint)
WEFT_LANE_PRIMITIVES(ulong)
WEFT_LANE_PRIMITIVES(float)
WEFT_LANE_PRIMITIVES(double)

// The image's format: a constant where the kernel is specialised on it. Calls are inlined from the top down, so
// a function that gets the format or a sampler as a parameter is copied only along the path that it takes.
WEFT_CONST uint __weft_image_format(const __global WeftImage *image);

// Whether fma is one instruction. A constant.
WEFT_CONST bool __weft_has_fma(void);

// An estimate of 1 / sqrt(x), with a relative error under 2^-11. It may treat a subnormal argument as zero.
WEFT_CONST float __weft_rsqrt_estimate(float x);
