// Computes the address that each lane accesses, in the cheapest form: a scalar base and a vector of 32-bit offsets if
// possible, and a vector of 64-bit pointers otherwise.
#pragma once

#include "compiler/fast/widen/lane_loop.h"

// base + lanes * scale. The lanes are signed, and 32 bits wide where that is enough. With no base they are pointers.
typedef struct LaneAddresses {
    Value base;
    Value lanes;
    int64_t scale;
    bool is_near; // lanes * scale is an offset in a small object, and far from overflowing
    Value index;  // the scalar function's value that the lanes hold, if there is one
} LaneAddresses;

// Whether the lanes' addresses are known to be the pointer's stride apart.
bool has_certain_stride(const Divergence *analysis, Value access);
// For an access with a certain stride: where lane 0 would point, even if it is idle.
Value first_address(Widener *w, Value access);

LaneAddresses lane_addresses(Widener *w, Value access);
// Of one of the lanes, or of all.
Value address_from(Widener *w, const LaneAddresses *addresses, Value lanes);
// The lanes whose address is where the pointer's stride would put it, counting from lane 0's.
Value lanes_at_stride(Widener *w, Value access, const LaneAddresses *addresses);
static inline LaneArray lane_loop_addresses(LaneLoop *loop, const LaneAddresses *addresses) {
    return lane_loop_input(loop, addresses->lanes, element_of(LLVMTypeOf(addresses->lanes)));
}
