// Calls to the functions of builtins/primitives.h that several passes treat alike.
#pragma once

#include "compiler/ir/build.h"
#include "compiler/target/target.h"
#include "contracts/yield_abi.h"

// Primitives that only passes call.
// The sub-group meets here, at the start or end of a loop's round. From converge_loops.
#define RECONVERGE_PRIMITIVE "__weft_reconverge"
// The warp meets here. From mark_lock_step and converge_loops.
#define LOCK_STEP_PRIMITIVE "__weft_lock_step"
// The plain executor may run other work-items here. From mark_polls.
#define POLL_PRIMITIVE "__weft_poll"
// WeftScheduler.yield, without its first two arguments. From add_yield_points and make_group_function.
#define YIELD_PRIMITIVE "__weft_yield"

static inline bool is_barrier(Value value) { return is_call_to(value, "__weft_barrier"); }

static inline bool is_lane_primitive(Value value) {
    return is_call_to(value, "__weft_sub_group_barrier") || is_call_to(value, RECONVERGE_PRIMITIVE) ||
           is_call_to(value, "__weft_ballot") || call_suffix(value, "__weft_shuffle_") ||
           call_suffix(value, "__weft_reduce_") || call_suffix(value, "__weft_scan_");
}

static inline bool is_lock_step(Value value) { return is_call_to(value, LOCK_STEP_PRIMITIVE); }

static inline bool concerns_sub_groups(Value value) {
    return is_lane_primitive(value) || is_call_to(value, "__weft_lane") || is_call_to(value, "__weft_sub_group_id");
}

static inline bool is_estimate(Value value, Estimate *estimate) {
    *estimate = is_call_to(value, "__weft_rsqrt_estimate") ? ESTIMATE_RSQRT : ESTIMATE_RECIPROCAL;
    return *estimate == ESTIMATE_RSQRT || is_call_to(value, "__weft_reciprocal_estimate");
}

static inline Value build_ballot(Builder b, Value vote) {
    return build_call_by_name(b, "__weft_ballot", integer_type(b, 64), &vote, 1);
}

// A call of one of the primitives at which work-items only meet.
void build_meeting(Builder b, const char *name);

// For a lane primitive that the driver carries out: what it does, and its value as 64 bits.
WeftLaneCallKind lane_call_kind_of(Value primitive);
WeftLaneType lane_type_of(Type type);
Value build_lane_bits(Builder b, Value value);
Value build_from_lane_bits(Builder b, Value bits, Type type);
