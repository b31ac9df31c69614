// Calls to the functions of builtins/primitives.h that several passes treat alike.
#pragma once

#include "compiler/ir/build.h"
#include "compiler/target.h"

static inline bool is_barrier(Value value) { return is_call_to(value, "__weft_barrier"); }

static inline bool is_lane_primitive(Value value) {
    return is_call_to(value, "__weft_sub_group_barrier") || is_call_to(value, "__weft_ballot") ||
           call_suffix(value, "__weft_shuffle_") || call_suffix(value, "__weft_reduce_") ||
           call_suffix(value, "__weft_scan_");
}

static inline bool is_estimate(Value value, Estimate *estimate) {
    *estimate = is_call_to(value, "__weft_rsqrt_estimate") ? ESTIMATE_RSQRT : ESTIMATE_RECIPROCAL;
    return *estimate == ESTIMATE_RSQRT || is_call_to(value, "__weft_reciprocal_estimate");
}

static inline Value build_ballot(Builder b, Value vote) {
    return build_call_by_name(b, "__weft_ballot", integer_type(b, 64), &vote, 1);
}
