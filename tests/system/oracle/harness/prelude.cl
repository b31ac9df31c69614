// The types, functions and macros that every random kernel of the differential test may use.
#include "shared.h"

#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
    uchar tag;
    uint word;
    ushort halves[3];
    uchar bytes[5];
    ulong wide;
    ushort2 pair;
} Record;
typedef struct {
    uchar bytes[3];
} Trio;
typedef struct {
    uchar bytes[7];
} Odd;
typedef union {
    ulong whole;
    ushort half_word;
    Trio trio;
    Odd odd;
} Overlay;

#define ZEROS {{0}}
#define BOTH_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define EXPECT(number, condition) ((condition) ? 0 : (shared->failed_check = (number)))

constant uint primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

static uint bits(float f) { return f != f ? 1 : as_uint(f + 0.0f); }

static uint group_number(void) {
    return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
}

static uint whole_group_size(void) {
    return get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
}

// digest(x) is a uint that depends on all of x, for any scalar or vector. All NaNs count as one.
#define DIGEST(type, value)                                                                                            \
    static __attribute__((overloadable)) uint digest(type x) { return value; }
#define DIGESTS(type, value)                                                                                           \
    DIGEST(type, value)                                                                                                \
    DIGEST(type##2, digest(x.x) * 3 + digest(x.y))                                                                     \
    DIGEST(type##3, digest(x.xy) * 5 + digest(x.z))                                                                    \
    DIGEST(type##4, digest(x.lo) * 5 + digest(x.hi))                                                                   \
    DIGEST(type##8, digest(x.lo) * 7 + digest(x.hi))                                                                   \
    DIGEST(type##16, digest(x.lo) * 11 + digest(x.hi))
DIGEST(bool, x)
DIGESTS(char, x)
DIGESTS(uchar, x)
DIGESTS(short, x)
DIGESTS(ushort, x)
DIGESTS(int, x)
DIGESTS(uint, x)
DIGESTS(long, x ^ x >> 32)
DIGESTS(ulong, x ^ x >> 32)
DIGESTS(half, bits(x))
DIGESTS(float, bits(x))
DIGESTS(double, x != x ? 1 : digest(as_ulong(x)))

// Sub-group functions: see sub_groups.c.

static global ItemTrace *begin_trace(global ItemTrace *trace) {
    trace->sub_group = group_number() * MOST_GROUP_ITEMS + get_sub_group_id();
    trace->lane = get_sub_group_local_id();
    return trace;
}

// The count is in memory, because a variable would add phis, and those keep LLVM from threading jumps.
static uint record(global ItemTrace *trace, ulong key, uint operand, uint result) {
    global Call *call = trace->calls + min(trace->count++, MOST_CALLS - 1u);
    call->key = key;
    call->values = upsample(operand, result);
    return result;
}

#define TRACED(place, span, operation, operand, call)                                                                  \
    record(trace, (place) << 8 | SPAN_##span << 4 | OP_##operation, operand, call)
#define UNTRACED(place, span, operation, operand, call) ((uint)(call))

#define LANE get_sub_group_local_id()
#define ACTIVE_LANES as_ulong2(sub_group_ballot(1)).x

static uint fold_ballot(uint4 ballot) { return ballot.x ^ ballot.y; }

// Code in lock step, and its model: see lock_step.c.

#define OWN own[IS_MODEL ? at : 0]
#define EACH(statement)                                                                                                \
    if (IS_MODEL) {                                                                                                    \
        for (uint at = 0; at < count; at++)                                                                            \
            if (active >> at & 1) statement;                                                                           \
    } else                                                                                                             \
        statement
#define WHERE(condition, ...)                                                                                          \
    if (IS_MODEL || (condition)) {                                                                                     \
        uint chosen = 0;                                                                                               \
        if (IS_MODEL) EACH(chosen |= (uint)(condition) << at);                                                         \
        const uint active = chosen;                                                                                    \
        __VA_ARGS__                                                                                                    \
    }
