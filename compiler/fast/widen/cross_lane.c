// Turns the lane primitives into vector operations: ballots, shuffles, reductions and scans over the lanes of a packet.
// Sub-group functions are built on these, and widen_atomic.c uses them to combine the lanes' updates.
#include "compiler/fast/widen/widener.h"
#include "compiler/job/primitives.h"

#include <math.h>

// The operations that LLVM has as intrinsics, for integers and for floats.
static const char *const intrinsics[][2] = {
    [WEFT_LANE_MIN] = {"llvm.smin", "llvm.minnum"},
    [WEFT_LANE_MAX] = {"llvm.smax", "llvm.maxnum"},
    [WEFT_LANE_UNSIGNED_MIN] = {"llvm.umin"},
    [WEFT_LANE_UNSIGNED_MAX] = {"llvm.umax"},
};

static Value identity(WeftLaneOperation operation, Type type) {
    static const double floats[] = {[WEFT_LANE_MUL] = 1, [WEFT_LANE_MIN] = INFINITY, [WEFT_LANE_MAX] = -INFINITY};
    if (!is_integer(element_of(type))) return float_constant_of(type, floats[operation]);
    int64_t largest = INT64_MAX >> (64 - element_bits(type));
    switch (operation) {
    case WEFT_LANE_MUL: return constant_of(type, 1);
    case WEFT_LANE_MIN: return constant_of(type, largest);
    case WEFT_LANE_MAX: return constant_of(type, ~largest);
    case WEFT_LANE_UNSIGNED_MIN:
    case WEFT_LANE_AND: return LLVMConstAllOnes(type);
    default: return LLVMConstNull(type);
    }
}

Value combine(Widener *w, WeftLaneOperation operation, Value a, Value b) {
    bool is_float = !is_integer(element_of(LLVMTypeOf(a)));
    switch (operation) {
    case WEFT_LANE_ADD: return LLVMBuildBinOp(w->b, is_float ? LLVMFAdd : LLVMAdd, a, b, "");
    case WEFT_LANE_MUL: return LLVMBuildBinOp(w->b, is_float ? LLVMFMul : LLVMMul, a, b, "");
    case WEFT_LANE_AND: return LLVMBuildAnd(w->b, a, b, "");
    case WEFT_LANE_OR: return LLVMBuildOr(w->b, a, b, "");
    case WEFT_LANE_XOR: return LLVMBuildXor(w->b, a, b, "");
    default: return BUILD_INTRINSIC(w->b, intrinsics[operation][is_float], LLVMTypeOf(a), a, b);
    }
}

static Value neutralise_idle_lanes(Widener *w, WeftLaneOperation operation, Value vector) {
    return blend(w, w->mask, vector, identity(operation, LLVMTypeOf(vector)));
}

Value reduce_lanes(Widener *w, WeftLaneOperation operation, Value vector) {
    vector = neutralise_idle_lanes(w, operation, vector);
    for (unsigned half = w->width / 2; half; half /= 2)
        vector =
            combine(w, operation, build_slice(w->b, vector, 0, 1, half), build_slice(w->b, vector, (int)half, 1, half));
    return LLVMBuildExtractElement(w->b, vector, constant32(w->b, 0), "");
}

// The choices fold away where the cluster's size is a constant, as it should be.
static Value reduce_clusters(Widener *w, WeftLaneOperation operation, Value vector, Value cluster) {
    vector = neutralise_idle_lanes(w, operation, vector);
    int partners[w->width];
    for (unsigned distance = w->width / 2; distance; distance /= 2) {
        for (unsigned lane = 0; lane < w->width; lane++) partners[lane] = (int)(lane ^ distance);
        Value combined = combine(w, operation, vector, build_shuffle(w->b, vector, NULL, partners, w->width));
        Value is_within = LLVMBuildICmp(w->b, LLVMIntUGT, cluster, constant_of(LLVMTypeOf(cluster), distance), "");
        vector = LLVMBuildSelect(w->b, is_within, combined, vector, "");
    }
    return vector;
}

static Value shift_lanes_up(Widener *w, WeftLaneOperation operation, Value vector, unsigned distance,
                            unsigned cluster) {
    int sources[w->width];
    for (unsigned lane = 0; lane < w->width; lane++)
        sources[lane] = (int)(w->width + lane - distance - (lane % cluster < distance ? lane - lane % cluster : 0));
    return build_shuffle(w->b, identity(operation, LLVMTypeOf(vector)), vector, sources, w->width);
}

static Value scan_clusters(Widener *w, WeftLaneOperation operation, Value vector, unsigned cluster) {
    vector = shift_lanes_up(w, operation, neutralise_idle_lanes(w, operation, vector), 1, cluster);
    for (unsigned distance = 1; distance < cluster; distance *= 2)
        vector = combine(w, operation, shift_lanes_up(w, operation, vector, distance, cluster), vector);
    return vector;
}

Value scan_lanes(Widener *w, WeftLaneOperation operation, Value vector) {
    return scan_clusters(w, operation, vector, w->width);
}

// Each register of the result is a choice among permutations of all registers of the source.
Value permute_registers(Widener *w, Value vector, Value indices) {
    Builder b = w->b;
    unsigned length = w->target->vector_bits / 32, count = w->width / length;
    unsigned sources = length_of(LLVMTypeOf(vector)) / length;
    Value pieces[count];
    for (unsigned to = 0; to < count; to++) {
        Value wanted = build_slice(b, indices, (int)(to * length), 1, length), choices[sources];
        for (unsigned from = 0; from < sources; from++)
            choices[from] =
                target_build_permutation(b, build_slice(b, vector, (int)(from * length), 1, length), wanted);
        for (unsigned half = sources / 2; half; half /= 2) {
            Value bit = LLVMBuildAnd(b, wanted, constant_of(LLVMTypeOf(wanted), (int64_t)half * length), "");
            for (unsigned i = 0; i < half; i++)
                choices[i] = LLVMBuildSelect(b, LLVMBuildIsNull(b, bit, ""), choices[i], choices[i + half], "");
        }
        pieces[to] = choices[0];
    }
    return build_concatenation(b, pieces, count);
}

static Lanes shuffle_lanes(Widener *w, Value vector, Value source) {
    Builder b = w->b;
    bool is_broadcast = is_uniform(shape(w, source));
    Value lanes = is_broadcast ? first_of(w, source) : vector_of(w, source);
    lanes = LLVMBuildAnd(b, LLVMBuildFreeze(b, lanes, ""), constant_of(LLVMTypeOf(lanes), w->width - 1), "");
    if (is_broadcast) return (Lanes){.first = LLVMBuildExtractElement(b, vector, lanes, "")};
    if (w->target->has_permutation && element_bits(LLVMTypeOf(vector)) == 32 && w->width >= w->target->vector_bits / 32)
        return (Lanes){.vector = permute_registers(w, vector, lanes)};
    Value pieces[w->width];
    for (unsigned i = 0; i < w->width; i++)
        pieces[i] = LLVMBuildExtractElement(b, vector, LLVMBuildExtractElement(b, lanes, constant32(b, i), ""), "");
    return (Lanes){.vector = build_concatenation(b, pieces, w->width)};
}

static Lanes compute_across_lanes(Widener *w, Value call) {
    Value vector = vector_of(w, operand(call, 0));
    if (is_call_to(call, BALLOT_PRIMITIVE)) return (Lanes){.first = mask_bits(w, active_where(w, vector))};
    if (call_suffix(call, SHUFFLE_PREFIX)) return shuffle_lanes(w, vector, operand(call, 1));
    WeftLaneOperation operation = LLVMConstIntGetZExtValue(operand(call, 1));
    if (call_suffix(call, SCAN_PREFIX)) {
        unsigned cluster = (unsigned)LLVMConstIntGetZExtValue(operand(call, 2));
        return (Lanes){.vector = scan_clusters(w, operation, vector, cluster ? cluster : w->width)};
    }
    if (LLVMIsNull(operand(call, 2))) return (Lanes){.first = reduce_lanes(w, operation, vector)};
    return (Lanes){.vector = reduce_clusters(w, operation, vector, vector_of(w, operand(call, 2)))};
}

bool widen_lane_primitive(Widener *w, Value call) {
    if (!is_lane_primitive(call) && !is_lock_step(call)) return false;
    // The lanes of a packet are always together, so a mere convergence point needs no code.
    if (!is_void(LLVMTypeOf(call))) define(w, call, compute_across_lanes(w, call));
    return true;
}
