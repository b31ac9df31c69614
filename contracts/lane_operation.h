// The operations by which a reduction or a scan combines the values of lanes. The sub-group built-ins name one, and
// either the compiler or the driver (device/waiting/lane_calls.c) carries it out. This header is read as C and as
// OpenCL C. The numbers are not stored in program binaries, so they may change between releases.
#pragma once

typedef enum WeftLaneOperation {
    WEFT_LANE_ADD,
    WEFT_LANE_MUL,
    WEFT_LANE_MIN, // of signed integers, or of reals
    WEFT_LANE_MAX,
    WEFT_LANE_UNSIGNED_MIN,
    WEFT_LANE_UNSIGNED_MAX,
    WEFT_LANE_AND,
    WEFT_LANE_OR,
    WEFT_LANE_XOR,
} WeftLaneOperation;
