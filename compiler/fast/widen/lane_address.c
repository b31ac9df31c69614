// Builds the base and the offsets for a gather or scatter, and the test of whether lanes have the stride that was
// guessed.
//
// Most objects are small, with at most 2^30 bytes. There an offset that is right in its low 32 bits is right
// altogether. So index arithmetic may wrap without harm, and a vector of offsets takes half the registers that pointers
// would.
#include "compiler/fast/widen/lane_address.h"

#include "compiler/ir/address.h"

// Adding this much, a packet's width times over, takes no offset in a small object out of 32 bits.
enum { SMALL_STEP = 1 << 23 };

static bool is_small_step(int64_t step) { return step > -SMALL_STEP && step < SMALL_STEP; }

static Value uniform_object(const Divergence *analysis, Value pointer) {
    Value object = underlying_object(pointer);
    return object && is_uniform(shape_of(analysis, object)) ? object : NULL;
}

bool has_certain_stride(const Divergence *analysis, Value access) {
    Value pointer = pointer_of(access);
    Shape shape = shape_of(analysis, pointer);
    return is_exact(shape) || (shape.certain_bits >= 32 && is_small_step(shape.stride) &&
                               points_into_small_object(access) && uniform_object(analysis, pointer));
}

Value first_address(Widener *w, Value access) {
    Builder b = w->b;
    Value pointer = pointer_of(access), first = first_of(w, pointer);
    if (!w->mask || is_exact(shape(w, pointer))) return first;
    Value object = first_of(w, uniform_object(w->analysis, pointer));
    Type narrow = integer_type(b, 32);
    Value offset =
        LLVMBuildSub(b, LLVMBuildPtrToInt(b, first, narrow, ""), LLVMBuildPtrToInt(b, object, narrow, ""), "");
    return build_offset(b, object, LLVMBuildSExt(b, offset, integer_type(b, 64), ""));
}

static Value resize(Builder b, Value integer, unsigned bits) {
    return LLVMBuildIntCast2(b, integer, with_elements(LLVMTypeOf(integer), integer_type(b, bits)), true, "");
}

// The low 32 bits of each lane, computed in no more.
static Value narrow_vector(Widener *w, Value value, unsigned depth) {
    Builder b = w->b;
    LLVMOpcode opcode = depth && element_bits(LLVMTypeOf(value)) > 32 ? opcode_of(value) : 0;
    Type narrow = wide_type(w, integer_type(b, 32));
    int64_t distance;
    if (is_exact(shape(w, value)) && element_bits(LLVMTypeOf(value)) >= 32)
        return LLVMBuildAdd(b, broadcast(w, resize(b, first_of(w, value), 32)),
                            constant_ramp(narrow, shape(w, value).stride), "");
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        return LLVMBuildIntCast2(b, vector_of(w, operand(value, 0)), narrow, opcode == LLVMSExt, "");
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMAnd || opcode == LLVMOr ||
        opcode == LLVMXor || (opcode == LLVMShl && is_constant_integer(operand(value, 1), &distance) && distance < 32))
        return LLVMBuildBinOp(b, opcode, narrow_vector(w, operand(value, 0), depth - 1),
                              narrow_vector(w, operand(value, 1), depth - 1), "");
    return resize(b, vector_of(w, value), 32);
}

enum { NARROWING_DEPTH = 4 };

static Value add_scaled(Builder b, Value sum, Value term, int64_t scale) {
    Type type = LLVMTypeOf(term);
    if (scale != 1) term = LLVMBuildMul(b, term, constant_of(type, scale), "");
    return sum ? LLVMBuildAdd(b, sum, term, "") : term;
}

static bool fits_32_bits(Value term) {
    return element_bits(LLVMTypeOf(term)) <= 32 ||
           (opcode_of(term) == LLVMZExt && element_bits(LLVMTypeOf(operand(term, 0))) < 32);
}

// Uniform terms go to the base.
static LaneAddresses exact_addresses(Widener *w, const Address *address, const Term *only_varying) {
    Builder b = w->b;
    LaneAddresses addresses = {.base = build_field(b, first_of(w, address->root), address->constant), .scale = 1};
    for (const Term *term = address->terms; term < address->terms + address->count; term++) {
        if (is_uniform(shape(w, term->value))) {
            Value offset = add_scaled(b, NULL, resize(b, first_of(w, term->value), 64), term->scale);
            addresses.base = build_offset(b, addresses.base, offset);
        } else if (term == only_varying) {
            addresses.lanes = narrow_vector(w, term->value, 1);
            addresses.scale = term->scale;
            addresses.index = term->value;
        } else {
            addresses.lanes = add_scaled(b, addresses.lanes, resize(b, vector_of(w, term->value), 64), term->scale);
        }
    }
    return addresses;
}

// The terms may wrap one by one, so they all go to the lanes.
static LaneAddresses narrow_addresses(Widener *w, const Address *address) {
    enum { LARGEST_SCALE = 8 };
    Builder b = w->b;
    int64_t scale = LARGEST_SCALE;
    for (unsigned i = 0; i < address->count; i++) scale = alignment_at((unsigned)scale, address->terms[i].scale);
    Value lanes = NULL, shared = NULL;
    for (const Term *term = address->terms; term < address->terms + address->count; term++)
        if (is_uniform(shape(w, term->value)))
            shared = add_scaled(b, shared, resize(b, first_of(w, term->value), 32), term->scale / scale);
        else
            lanes = add_scaled(b, lanes, narrow_vector(w, term->value, NARROWING_DEPTH), term->scale / scale);
    if (shared) lanes = LLVMBuildAdd(b, lanes, broadcast(w, shared), "");
    return (LaneAddresses){build_field(b, first_of(w, address->root), address->constant), lanes, scale, true, NULL};
}

LaneAddresses lane_addresses(Widener *w, Value access) {
    Value pointer = pointer_of(access);
    int64_t stride = shape(w, pointer).stride;
    if (has_certain_stride(w->analysis, access) && is_small_step(stride))
        return (LaneAddresses){first_address(w, access), constant_ramp(wide_type(w, integer_type(w->b, 32)), stride), 1,
                               true, NULL};
    Address address = split_address(w->analysis->layout, pointer, EXACTLY);
    const Term *varying = NULL;
    unsigned varying_count = 0;
    for (const Term *term = address.terms; term < address.terms + address.count; term++)
        if (!is_uniform(shape(w, term->value))) varying = term, varying_count++;
    if (!varying || !is_uniform(shape(w, address.root))) return (LaneAddresses){.lanes = vector_of(w, pointer)};
    bool is_small = points_into_small_object(access) && is_small_step(address.constant);
    // Narrow elements are gathered from the words around them, which needs near offsets.
    if (is_small && bytes_of(accessed_type(access)) < 4 && !is_linear(shape(w, pointer)))
        return narrow_addresses(w, &address);
    bool is_one_index = varying_count == 1 && fits_32_bits(varying->value);
    if (is_one_index && (!is_small || (is_power_of_two(varying->scale) && varying->scale <= 8)))
        return exact_addresses(w, &address, varying);
    return is_small ? narrow_addresses(w, &address) : exact_addresses(w, &address, NULL);
}

Value address_from(Widener *w, const LaneAddresses *addresses, Value lanes) {
    Builder b = w->b;
    if (!addresses->base) return lanes;
    Value index = resize(b, lanes, 64);
    if (addresses->scale < 1 || addresses->scale > 8)
        return build_offset(b, addresses->base, add_scaled(b, NULL, index, addresses->scale));
    return LLVMBuildGEP2(b, LLVMArrayType2(integer_type(b, 8), addresses->scale), addresses->base, &index, 1, "");
}

Value lanes_at_stride(Widener *w, Value access, const LaneAddresses *addresses) {
    int64_t stride = shape(w, pointer_of(access)).stride;
    Builder b = w->b;
    Value lanes = addresses->lanes;
    if (!addresses->base || !addresses->scale || stride % addresses->scale || !points_into_small_object(access))
        lanes = LLVMBuildPtrToInt(b, address_from(w, addresses, lanes), wide_type(w, integer_type(b, 64)), "");
    else
        stride /= addresses->scale;
    Value starts = LLVMBuildSub(b, lanes, constant_ramp(LLVMTypeOf(lanes), stride), "");
    return LLVMBuildICmp(b, LLVMIntEQ, starts, build_slice(b, starts, 0, 0, w->width), "");
}
