// How a reduction or a scan combines lanes. This header is read as C and as OpenCL C.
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
