// Classifies calls of primitives. A primitive is a function without a body that stands for an operation which OpenCL C
// cannot express, such as a barrier. The lane primitives are those that involve the other lanes of a sub-group:
// ballots, shuffles, reductions and scans.
#pragma once

#include "compiler/ir/build.h"
#include "compiler/target/target.h"
#include "contracts/yield_abi.h"

static inline bool is_barrier(Value value) { return is_call_to(value, BARRIER_PRIMITIVE); }

static inline bool is_lane_primitive(Value value) {
    return is_call_to(value, SUB_GROUP_BARRIER_PRIMITIVE) || is_call_to(value, RECONVERGE_PRIMITIVE) ||
           is_call_to(value, BALLOT_PRIMITIVE) || call_suffix(value, SHUFFLE_PREFIX) ||
           call_suffix(value, REDUCE_PREFIX) || call_suffix(value, SCAN_PREFIX);
}

static inline bool is_lock_step(Value value) { return is_call_to(value, LOCK_STEP_PRIMITIVE); }

static inline bool concerns_sub_groups(Value value) {
    return is_lane_primitive(value) || is_call_to(value, LANE_PRIMITIVE) || is_call_to(value, SUB_GROUP_ID_PRIMITIVE);
}

static inline bool is_rsqrt_estimate(Value value) { return is_call_to(value, RSQRT_ESTIMATE_PRIMITIVE); }

static inline Value build_ballot(Builder b, Value vote) {
    return build_call_by_name(b, BALLOT_PRIMITIVE, integer_type(b, 64), &vote, 1);
}

// A barrier that orders no memory beyond what one thread does anyway.
static inline void build_barrier(Builder b) {
    build_call_by_name(b, BARRIER_PRIMITIVE, LLVMVoidTypeInContext(LLVMGetBuilderContext(b)),
                       (Value[]){constant32(b, 0)}, 1);
}

// Calls a primitive that computes nothing, and only requires that work-items are together at this point.
void build_convergence_point(Builder b, const char *name);

// For a lane primitive that the driver carries out: what it does, and its value as 64 bits.
WeftLaneCallKind lane_call_kind_of(Value primitive);
WeftLaneType lane_type_of(Type type);
Value build_lane_bits(Builder b, Value value);
Value build_from_lane_bits(Builder b, Value bits, Type type);
