// Allocates room in the frame, which is a packet's private memory. It holds the private arrays of all the packet's
// lanes, and the values that they keep across barriers. The driver provides frames, so they take no room on a stack.
#pragma once

#include "compiler/fast/scalar/item.h"

// Whether each packet of a tile needs a frame of its own. If a packet always ends before the next begins, they share
// one.
static inline bool keeps_frames(const Job *job) { return job->regions.count > 1 || job->waiting.within_regions; }

static inline uint64_t frame_size(const Job *job) {
    return round_up(job->frame.item_size, MAX(1, job->frame.alignment)) * job->packing.width;
}

// Reserves `size` bytes for each lane, and gives where in the frame the packet's share begins.
static inline uint64_t reserve_in_frame(Job *job, uint64_t size, uint64_t alignment) {
    uint64_t start = round_up(job->frame.item_size, alignment);
    job->frame.item_size = start + size;
    job->frame.alignment = MAX(job->frame.alignment, alignment);
    return start * job->packing.width;
}

// Where this lane's piece lies, when those of a packet are `size` bytes apart.
static inline Value build_lane_address(Builder b, Value start, uint64_t size) {
    Value lane = LLVMGetParam(current_function(b), ITEM_LANE);
    return build_offset(b, start, LLVMBuildNUWMul(b, lane, constant64(b, (int64_t)size), ""));
}

static inline Value build_frame_address(Builder b, uint64_t start) {
    return build_field(b, LLVMGetParam(current_function(b), ITEM_FRAME), (int64_t)start);
}
