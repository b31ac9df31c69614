// Computes a sub-group's ballot, shuffle, reduction or scan in scalar code, from the operands that each lane has left.
// Floating-point values are combined in the same order as in the fast path's vector code, so that both round alike.
#include "device/waiting/lane_calls.h"

#include "contracts/lane_operation.h"

#include <math.h>
#include <stdbool.h>
#include <sys/param.h>

typedef union Lane {
    uint64_t bits;
    float as_float;
    double as_double;
} Lane;

static Lane identity(const LaneCall *call) {
    static const double reals[] = {[WEFT_LANE_MUL] = 1, [WEFT_LANE_MIN] = INFINITY, [WEFT_LANE_MAX] = -INFINITY};
    if (call->type == WEFT_LANE_FLOAT) return (Lane){.as_float = (float)reals[call->first]};
    if (call->type == WEFT_LANE_DOUBLE) return (Lane){.as_double = reals[call->first]};
    uint64_t largest = call->type == WEFT_LANE_UINT ? INT32_MAX : INT64_MAX;
    switch (call->first) {
    case WEFT_LANE_MUL: return (Lane){1};
    case WEFT_LANE_MIN: return (Lane){largest};
    case WEFT_LANE_MAX: return (Lane){~largest};
    case WEFT_LANE_UNSIGNED_MIN:
    case WEFT_LANE_AND: return (Lane){UINT64_MAX};
    default: return (Lane){0};
    }
}

// A 32-bit value arrives sign-extended, which keeps both its signed and its unsigned order.
static uint64_t combine_integers(WeftLaneOperation operation, int64_t a, int64_t b) {
    switch (operation) {
    case WEFT_LANE_ADD: return (uint64_t)a + (uint64_t)b;
    case WEFT_LANE_MUL: return (uint64_t)a * (uint64_t)b;
    case WEFT_LANE_MIN: return MIN(a, b);
    case WEFT_LANE_MAX: return MAX(a, b);
    case WEFT_LANE_UNSIGNED_MIN: return MIN((uint64_t)a, (uint64_t)b);
    case WEFT_LANE_UNSIGNED_MAX: return MAX((uint64_t)a, (uint64_t)b);
    case WEFT_LANE_AND: return a & b;
    case WEFT_LANE_OR: return a | b;
    default: return a ^ b;
    }
}

// A double is so much wider than a float that rounding twice gives the float's own sum or product.
static double combine_reals(WeftLaneOperation operation, double a, double b) {
    switch (operation) {
    case WEFT_LANE_ADD: return a + b;
    case WEFT_LANE_MUL: return a * b;
    case WEFT_LANE_MIN: return isnan(a) || b < a ? b : a;
    default: return isnan(a) || b > a ? b : a;
    }
}

static Lane combine(const LaneCall *call, Lane a, Lane b) {
    switch (call->type) {
    case WEFT_LANE_UINT: return (Lane){combine_integers(call->first, (int32_t)a.bits, (int32_t)b.bits)};
    case WEFT_LANE_ULONG: return (Lane){combine_integers(call->first, (int64_t)a.bits, (int64_t)b.bits)};
    case WEFT_LANE_FLOAT: return (Lane){.as_float = (float)combine_reals(call->first, a.as_float, b.as_float)};
    default: return (Lane){.as_double = combine_reals(call->first, a.as_double, b.as_double)};
    }
}

// Leaves each cluster's result in its first lane.
static void reduce(const LaneCall *call, Lane *values, unsigned width, unsigned cluster) {
    for (Lane *first = values; first < values + width; first += cluster)
        for (unsigned half = cluster / 2; half; half /= 2)
            for (unsigned i = 0; i < half; i++) first[i] = combine(call, first[i], first[i + half]);
}

// An exclusive scan, in the steps of Hillis and Steele.
static void scan(const LaneCall *call, Lane *values, unsigned width) {
    for (unsigned i = width; i--;) values[i] = i ? values[i - 1] : identity(call);
    for (unsigned distance = 1; distance < width; distance *= 2)
        for (unsigned i = width; i--;)
            values[i] = combine(call, i >= distance ? values[i - distance] : identity(call), values[i]);
}

void evaluate_lane_calls(LaneCall *const *lanes, unsigned width) {
    LaneCall *const *active = lanes;
    while (!*active) active++;
    const LaneCall call = **active;
    bool combines = call.kind == WEFT_LANE_CALL_REDUCE || call.kind == WEFT_LANE_CALL_SCAN;
    Lane values[WEFT_MAX_WIDTH] = {0}, idle = combines ? identity(&call) : (Lane){0};
    uint64_t votes = 0;
    for (unsigned i = 0; i < width; i++) {
        values[i] = lanes[i] ? (Lane){lanes[i]->value} : idle;
        votes |= (values[i].bits & 1) << i;
    }
    unsigned cluster = call.second && call.second < width ? call.second : width;
    if (call.kind == WEFT_LANE_CALL_REDUCE) reduce(&call, values, width, cluster);
    for (unsigned i = 0; call.kind == WEFT_LANE_CALL_SCAN && i < width; i += cluster) scan(&call, values + i, cluster);
    for (unsigned i = 0; i < width; i++) {
        if (!lanes[i]) continue;
        switch (call.kind) {
        case WEFT_LANE_CALL_BALLOT: lanes[i]->value = votes; break;
        case WEFT_LANE_CALL_SHUFFLE: lanes[i]->value = values[lanes[i]->first % width].bits; break;
        case WEFT_LANE_CALL_REDUCE: lanes[i]->value = values[i - i % cluster].bits; break;
        default: lanes[i]->value = values[i].bits;
        }
    }
}
