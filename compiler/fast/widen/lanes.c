// Keeps track of what each scalar value has become in the wide function: a scalar for lane 0, a vector of all lanes, or
// a vector for each component. It makes one form from another on demand. The arithmetic on masks is here too.
#include "compiler/fast/widen/widener.h"

Type wide_type(const Widener *w, Type type) {
    if (is_void(type)) return type;
    if (!is_aggregate(type)) return LLVMVectorType(element_of(type), length_of(type) * w->width);
    if (!is_struct(type)) return LLVMArrayType2(wide_type(w, field_of(type, 0)), count_fields(type));
    Type *fields = ALLOCATE(w->arena, Type, count_fields(type));
    for (unsigned i = 0; i < count_fields(type); i++) fields[i] = wide_type(w, field_of(type, i));
    return LLVMStructTypeInContext(w->job->context, fields, count_fields(type), false);
}

void define(Widener *w, Value value, Lanes lanes) {
    Lanes *kept = ALLOCATE(w->arena, Lanes, 1);
    *kept = lanes;
    map_set(w->arena, &w->lanes, value, kept);
}

Value first_of(const Widener *w, Value value) {
    const Lanes *lanes = map_get(&w->lanes, value);
    return lanes ? lanes->first : value;
}

Value broadcast(Widener *w, Value value) {
    Type type = LLVMTypeOf(value);
    if (is_aggregate(type)) {
        Value wide = LLVMGetPoison(wide_type(w, type));
        for (unsigned i = 0; i < count_fields(type); i++)
            wide = LLVMBuildInsertValue(w->b, wide, broadcast(w, LLVMBuildExtractValue(w->b, value, i, "")), i, "");
        return wide;
    }
    if (!is_vector(type)) return build_splat(w->b, value, w->width);
    unsigned length = length_of(type);
    int indices[length * w->width];
    for (unsigned i = 0; i < length * w->width; i++) indices[i] = (int)(i % length);
    return build_shuffle(w->b, value, NULL, indices, length * w->width);
}

Value repeat_each(Widener *w, Value vector, unsigned count) {
    if (count == 1) return vector;
    unsigned length = length_of(LLVMTypeOf(vector)) * count;
    int indices[length];
    for (unsigned i = 0; i < length; i++) indices[i] = (int)(i / count);
    return build_shuffle(w->b, vector, NULL, indices, length);
}

Value vector_of(Widener *w, Value value) {
    const Lanes *lanes = map_get(&w->lanes, value);
    Type type = LLVMTypeOf(value);
    if (lanes && lanes->vector) return lanes->vector;
    if (lanes && lanes->components) return interleave_components(w, type, lanes->components);
    assert(is_exact(shape(w, value)) && "a value without a vector follows from its first lane");
    Value first = first_of(w, value);
    int64_t stride = shape(w, value).stride;
    if (!stride) return broadcast(w, first);
    if (is_pointer(type)) return build_offset(w->b, first, constant_ramp(wide_type(w, integer_type(w->b, 64)), stride));
    return LLVMBuildAdd(w->b, broadcast(w, first), constant_ramp(wide_type(w, type), stride), "");
}

Value component_of(Widener *w, Value value, unsigned index) {
    const Lanes *lanes = map_get(&w->lanes, value);

    if (is_uniform(shape(w, value)))
        return broadcast(w, LLVMBuildExtractElement(w->b, first_of(w, value), constant32(w->b, index), ""));
    return lanes->components ? lanes->components[index] : extract_component(w, LLVMTypeOf(value), lanes->vector, index);
}

Value blend(Widener *w, Value mask, Value chosen, Value other) {
    Type type = LLVMTypeOf(chosen);
    if (!mask) return chosen;
    if (!is_aggregate(type))
        return LLVMBuildSelect(w->b, repeat_each(w, mask, length_of(type) / w->width), chosen, other, "");
    for (unsigned i = 0; i < count_fields(type); i++) {
        Value field =
            blend(w, mask, LLVMBuildExtractValue(w->b, chosen, i, ""), LLVMBuildExtractValue(w->b, other, i, ""));
        other = LLVMBuildInsertValue(w->b, other, field, i, "");
    }
    return other;
}

Value mask_vector(const Widener *w, Value mask) {
    return mask ? mask : LLVMConstAllOnes(wide_type(w, integer_type(w->b, 1)));
}

// A select, since `and` would let an idle lane's poison through.
Value active_where(Widener *w, Value condition) {
    return blend(w, w->mask, condition, LLVMConstNull(LLVMTypeOf(condition)));
}

// Folds the mask to one register's lanes first, as only one need be moved to a scalar.
static Value fold_mask(Widener *w, Value mask, LLVMOpcode opcode) {
    unsigned length = w->width;
    for (; length > w->target->vector_bits / 32; length /= 2)
        mask = LLVMBuildBinOp(w->b, opcode, build_slice(w->b, mask, 0, 1, length / 2),
                              build_slice(w->b, mask, (int)length / 2, 1, length / 2), "");
    return LLVMBuildBitCast(w->b, mask, integer_type(w->b, length), "");
}

Value any_lane(Widener *w, Value mask) { return LLVMBuildIsNotNull(w->b, fold_mask(w, mask, LLVMOr), "any"); }

Value all_lanes(Widener *w, Value mask) {
    Value bits = fold_mask(w, mask, LLVMAnd);
    return LLVMBuildICmp(w->b, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "all");
}

Value mask_bits(Widener *w, Value mask) {
    if (!mask) return constant64(w->b, (int64_t)(UINT64_MAX >> (64 - w->width)));
    Value bits = LLVMBuildBitCast(w->b, mask, integer_type(w->b, w->width), "");
    return LLVMBuildZExtOrBitCast(w->b, bits, integer_type(w->b, 64), "");
}

static Value count_idle_lanes(Widener *w, const char *intrinsic) {
    return BUILD_INTRINSIC(w->b, intrinsic, integer_type(w->b, 64), mask_bits(w, w->mask),
                           constant_of(integer_type(w->b, 1), true));
}

Value first_active_lane(Widener *w) { return count_idle_lanes(w, "llvm.cttz"); }

Value last_active_lane(Widener *w) {
    return LLVMBuildSub(w->b, constant64(w->b, 63), count_idle_lanes(w, "llvm.ctlz"), "");
}
