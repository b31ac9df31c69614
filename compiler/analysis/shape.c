// The transfer functions of the divergence analysis: they give the shape of an instruction's result from the shapes of
// its operands. For example, with x of stride 1 and n uniform:
//
//     y = x * 4          stride 4
//     z = y + n          stride 4
//     w = zext z         stride 4, but certain only in the low 32 bits, as z may wrap between two lanes
//     q = x / n          probably uniform: a guess, with no certain bits
//     r = x * x          varying
//
// Guarantees that the certain bits of a shape are right for every input. A guess may be wrong, so code that uses one
// tests it at run time.
#include "compiler/analysis/shape.h"

#include "compiler/bridge/transforms.h"
#include "compiler/ir/address.h"
#include "compiler/job/primitives.h"

#include <stdlib.h>

Shape find_shape(const Shapes *shapes, Value value) {
    const Shape *shape = map_get(&shapes->by_value, value);
    return shape ? *shape : UNIFORM;
}

static LLVMTargetDataRef layout_of(Value instruction) {
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(function_of(instruction)));
}

Shape join_shapes(Shape a, Shape b) {
    if (a.kind == SHAPE_UNKNOWN || b.kind == SHAPE_VARYING) return b;
    if (b.kind == SHAPE_UNKNOWN || a.kind == SHAPE_VARYING) return a;
    if (a.stride == b.stride)
        return (Shape){SHAPE_LINEAR, MIN(a.certain_bits, b.certain_bits), a.stride,
                       a.block && b.block ? MAX(a.block, b.block) : 0};
    return a.stride && b.stride ? VARYING : GUESSED(a.stride | b.stride);
}

Shape divergent_join_shape(Shape joined) {
    return is_linear(joined) && joined.stride ? GUESSED(joined.stride) : VARYING;
}

static Shape fit_to_type(Shape shape, Type type) {
    unsigned bits = element_bits(type);
    if (!is_linear(shape) || (!shape.stride && (is_exact(shape) || !shape.certain_bits))) return shape;
    if (bits < 8 || bits > 64 || !(is_integer(type) || is_pointer(type))) return VARYING;
    shape.stride = (int64_t)((uint64_t)shape.stride << (64 - bits)) >> (64 - bits);
    if (shape.certain_bits >= bits) shape.certain_bits = ALL_BITS;
    return shape;
}

static Shape add_shapes(Shape a, Shape b) {
    if (!is_linear(a) || !is_linear(b)) return VARYING;
    return LINEAR(MIN(a.certain_bits, b.certain_bits), (int64_t)((uint64_t)a.stride + b.stride));
}

static Shape scale_shape(Shape shape, int64_t factor) {
    if (!factor) return UNIFORM;
    shape.stride = (int64_t)((uint64_t)shape.stride * factor);
    if (shape.certain_bits) shape.certain_bits = MIN(ALL_BITS, shape.certain_bits + __builtin_ctzll(factor));
    return shape;
}

static Shape keep_bits(Shape shape, unsigned bits) {
    if (!is_uniform(shape)) shape.certain_bits = MIN(shape.certain_bits, bits);
    return shape;
}

static bool spans_period(Shape shape, uint64_t range) {
    return range / SHORTEST_PERIOD >= (uint64_t)llabs(shape.stride);
}

static Shape shift_right(Shape shape, unsigned bits, unsigned distance) {
    if (distance >= bits) return VARYING;
    if (shape.stride & ((1ull << distance) - 1)) return spans_period(shape, 1ull << distance) ? GUESSED(0) : VARYING;
    unsigned certain = MIN(shape.certain_bits, bits);
    return LINEAR(certain > distance ? certain - distance : 0, shape.stride >> distance);
}

static Shape mask_bits(Shape shape, uint64_t mask) {
    uint64_t lowest = mask & -mask, above = mask + lowest;
    if (shape.stride & (lowest - 1)) return spans_period(shape, lowest) ? GUESSED(0) : VARYING;
    if (!above) return shape;
    return is_power_of_two(above) && spans_period(shape, above) ? keep_bits(shape, __builtin_ctzll(above)) : VARYING;
}

static Shape with_constant(Value instruction, Shape shape, int64_t constant) {
    switch (opcode_of(instruction)) {
    case LLVMMul: return scale_shape(shape, constant);
    case LLVMShl: return scale_shape(shape, (int64_t)(1ull << (constant & 63)));
    case LLVMLShr:
    case LLVMAShr: return shift_right(shape, element_bits(LLVMTypeOf(instruction)), (unsigned)constant);
    case LLVMAnd: return mask_bits(shape, constant);
    case LLVMXor: return constant == -1 ? scale_shape(shape, -1) : divergent_join_shape(shape);
    case LLVMSDiv:
    case LLVMUDiv: return spans_period(shape, constant) ? GUESSED(0) : VARYING;
    case LLVMSRem:
    case LLVMURem: return spans_period(shape, constant) ? divergent_join_shape(shape) : VARYING;
    default: return VARYING;
    }
}

static bool is_likely_one(Value value) {
    while (LLVMIsACastInst(value) || opcode_of(value) == LLVMFreeze) value = operand(value, 0);
    return LLVMIsAArgument(value) && has_annotation(value, ANNOTATION_LIKELY_ONE);
}

static Shape binary_shape(Value instruction, Shape a, Shape b) {
    LLVMOpcode opcode = opcode_of(instruction);
    int64_t constant;
    if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(instruction))) return add_shapes(a, b);
    if (opcode == LLVMSub) return add_shapes(a, scale_shape(b, -1));
    if (is_constant_integer(operand(instruction, 1), &constant)) return with_constant(instruction, a, constant);
    switch (opcode) {
    case LLVMMul:
        return is_likely_one(operand(instruction, 1))   ? GUESSED(a.stride)
               : is_likely_one(operand(instruction, 0)) ? GUESSED(b.stride)
                                                        : VARYING;
    case LLVMAnd:
    case LLVMXor:
        return is_likely_uniform(a) || is_likely_uniform(b) ? divergent_join_shape(join_shapes(a, b)) : VARYING;
    case LLVMSRem:
    case LLVMURem: return is_likely_uniform(b) ? divergent_join_shape(a) : VARYING;
    case LLVMSDiv:
    case LLVMUDiv: return is_likely_uniform(b) ? GUESSED(0) : VARYING;
    default: return VARYING;
    }
}

uint64_t constant_divisor(Value instruction) {
    int64_t constant;
    if (!LLVMIsABinaryOperator(instruction) || !is_constant_integer(operand(instruction, 1), &constant)) return 0;
    switch (opcode_of(instruction)) {
    case LLVMLShr:
    case LLVMAShr: return constant < element_bits(LLVMTypeOf(instruction)) ? 1ull << (constant & 63) : 0;
    case LLVMAnd: return constant & 1 ? ~constant & ((uint64_t)constant + 1) : constant & -(uint64_t)constant;
    case LLVMUDiv:
    case LLVMURem: return constant > 0 ? constant : 0;
    default: return 0;
    }
}

// A packet's ids lie in one aligned block, such as 16 to 31. Dividing by a multiple of the block's size then gives a
// uniform result, and adding such a multiple gives another aligned block. Returns false for other operations.
static bool acts_on_whole_block(const Shapes *shapes, Value instruction, Shape *shape) {
    enum { LARGEST_BLOCK = 1 << 24 };
    LLVMOpcode opcode = opcode_of(instruction);
    if (!is_integer(LLVMTypeOf(instruction)) || element_bits(LLVMTypeOf(instruction)) < 32) return false;
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMFreeze)
        return (*shape = find_shape(shapes, operand(instruction, 0))).block;
    if (!LLVMIsABinaryOperator(instruction)) return false;
    unsigned side = (opcode == LLVMAdd || opcode == LLVMOr) && is_uniform(find_shape(shapes, operand(instruction, 0)));
    Value other = operand(instruction, !side);
    *shape = find_shape(shapes, operand(instruction, side));
    if (!shape->block || !is_uniform(find_shape(shapes, other))) return false;
    int64_t constant;
    if (opcode == LLVMShl) {
        if (!is_constant_integer(other, &constant) || (uint64_t)constant > 24 ||
            shape->block << constant > LARGEST_BLOCK)
            return false;
        *shape = (Shape){SHAPE_LINEAR, ALL_BITS, shape->stride << constant, shape->block << constant};
        return true;
    }
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr || opcode == LLVMXor)
        return bridge_known_trailing_zeros(other, layout_of(instruction)) >= (unsigned)__builtin_ctzll(shape->block);
    uint64_t divisor = constant_divisor(instruction);
    if (!divisor || divisor % shape->block) return false;
    if (opcode != LLVMURem && (opcode != LLVMAnd || !(LLVMConstIntGetZExtValue(other) & 1))) *shape = UNIFORM;
    return true;
}

// The bits in which the lanes of an integer may differ.
static uint64_t varying_bits(const Shapes *shapes, Value value, unsigned depth) {
    Shape shape = find_shape(shapes, value);
    int64_t constant;
    if (is_uniform(shape)) return 0;
    if (shape.block) return shape.block - 1;
    if (!depth || element_bits(LLVMTypeOf(value)) > 64) return UINT64_MAX;
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMTrunc || opcode == LLVMZExt) return varying_bits(shapes, operand(value, 0), depth - 1);
    if ((opcode != LLVMLShr && opcode != LLVMShl) || !is_constant_integer(operand(value, 1), &constant) ||
        (uint64_t)constant >= element_bits(LLVMTypeOf(value)))
        return UINT64_MAX;
    uint64_t bits = varying_bits(shapes, operand(value, 0), depth - 1);
    return opcode == LLVMShl ? bits << constant : bits >> constant;
}

// LLVM turns `id / 8 * 2` into `id >> 2 & ~1`. That is uniform if the ids are, in all the bits that the mask keeps.
static bool masks_varying_bits(const Shapes *shapes, Value instruction) {
    enum { DEPTH = 3 };
    LLVMOpcode opcode = opcode_of(instruction);
    int64_t mask;
    if ((opcode != LLVMAnd && opcode != LLVMOr) || !is_integer(LLVMTypeOf(instruction)) ||
        element_bits(LLVMTypeOf(instruction)) > 64 || !is_constant_integer(operand(instruction, 1), &mask))
        return false;
    return !(varying_bits(shapes, operand(instruction, 0), DEPTH) & (uint64_t)(opcode == LLVMAnd ? mask : ~mask));
}

static Shape pointer_shape(const Shapes *shapes, Value gep) {
    Address address = split_element_pointer(layout_of(gep), gep);
    if (address.root == gep) return VARYING;
    Shape shape = find_shape(shapes, address.root);
    for (unsigned i = 0; i < address.count; i++) {
        Term term = address.terms[i];
        Shape index = keep_bits(find_shape(shapes, term.value), element_bits(LLVMTypeOf(term.value)));
        shape = add_shapes(shape, scale_shape(index, term.scale));
    }
    return shape;
}

// No operand is varying, and at least one has a stride or is only partly certain.
static Shape linear_shape(const Shapes *shapes, Value instruction) {
    Shape first = find_shape(shapes, operand(instruction, 0));
    Shape second = count_operands(instruction) > 1 ? find_shape(shapes, operand(instruction, 1)) : VARYING;
    if (LLVMIsABinaryOperator(instruction)) return binary_shape(instruction, first, second);
    switch (opcode_of(instruction)) {
    case LLVMGetElementPtr: return pointer_shape(shapes, instruction);
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMPtrToInt:
    case LLVMAddrSpaceCast: return first;
    case LLVMSExt:
    case LLVMZExt:
    case LLVMIntToPtr: return keep_bits(first, element_bits(LLVMTypeOf(operand(instruction, 0))));
    case LLVMICmp: return GUESSED(0);
    case LLVMSelect: {
        Shape joined = join_shapes(second, find_shape(shapes, operand(instruction, 2)));
        return is_uniform(first) ? joined : divergent_join_shape(joined);
    }
    case LLVMCall: {
        bool clamps = call_suffix(instruction, "llvm.smin") || call_suffix(instruction, "llvm.smax") ||
                      call_suffix(instruction, "llvm.umin") || call_suffix(instruction, "llvm.umax");
        return clamps ? divergent_join_shape(join_shapes(first, second)) : VARYING;
    }
    default: return VARYING;
    }
}

static bool may_change_in_region(Value load) {
    return is_atomic(load) || LLVMGetVolatile(load) ||
           (has_annotation(function_of(load), ANNOTATION_SHARES_IN_REGIONS) && !get_metadata(load, "invariant.load"));
}

// Finds the shape of an operation whose result does not follow from its operands: an atomic update always varies, for
// example, and a ballot is always uniform in a packet.
static bool has_intrinsic_shape(const Shapes *shapes, Value instruction, Shape *shape) {
    bool in_packet = shapes->scope == SCOPE_PACKET, is_shared = false;
    switch (opcode_of(instruction)) {
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: break;
    case LLVMLoad:

        if (in_packet || !may_change_in_region(instruction)) return false;
        break;
    case LLVMCall:
        if (call_suffix(instruction, SHUFFLE_PREFIX))
            is_shared = is_uniform(find_shape(shapes, operand(instruction, 1)));
        else if (call_suffix(instruction, REDUCE_PREFIX))
            is_shared = LLVMIsNull(operand(instruction, 2));
        else if (is_call_to(instruction, BALLOT_PRIMITIVE) || is_call_to(instruction, YIELD_PRIMITIVE) ||
                 is_call_to(instruction, "llvm.readcyclecounter"))
            is_shared = true;
        else if (!call_suffix(instruction, SCAN_PREFIX) && callee_of(instruction) &&
                 (intrinsic_of(instruction) || bridge_only_reads_memory(callee_of(instruction))))
            return false;
        break;
    default: return false;
    }
    *shape = is_shared && in_packet ? UNIFORM : VARYING;
    return true;
}

static bool is_next_element(Shape shape, Type type) {
    enum { LARGEST_ELEMENT = 16 };
    return is_linear(shape) && shape.stride > 0 && shape.stride <= (is_pointer(type) ? LARGEST_ELEMENT : 1);
}

// Where all lanes probably make the same choice between a consecutive index and a scattered one, as in reading a
// symmetric matrix from its stored half, many packets take the consecutive one.
static bool may_choose_consecutive(const Shapes *shapes, Value select, Shape *shape) {
    if (!LLVMIsASelectInst(select) || !is_likely_uniform(find_shape(shapes, operand(select, 0)))) return false;
    Shape a = find_shape(shapes, operand(select, 1)), b = find_shape(shapes, operand(select, 2));
    bool takes_a = is_next_element(a, LLVMTypeOf(select));
    *shape = GUESSED(takes_a ? a.stride : b.stride);
    return !is_linear(join_shapes(a, b)) && takes_a != is_next_element(b, LLVMTypeOf(select));
}

Shape derive_shape(const Shapes *shapes, Value instruction) {
    assert(!LLVMIsAPHINode(instruction));
    Shape shape;
    if (has_annotation(instruction, ANNOTATION_GUESS)) return GUESSED(get_annotation(instruction, ANNOTATION_GUESS));
    if (has_intrinsic_shape(shapes, instruction, &shape) || may_choose_consecutive(shapes, instruction, &shape))
        return shape;
    if (masks_varying_bits(shapes, instruction)) return UNIFORM;
    bool all_uniform = true, all_likely_uniform = true;
    for (unsigned i = 0; i < count_operands(instruction); i++) {
        shape = find_shape(shapes, operand(instruction, i));
        if (!is_linear(shape)) return VARYING;
        all_uniform &= is_uniform(shape);
        all_likely_uniform &= is_likely_uniform(shape);
    }
    if (all_uniform) return UNIFORM;
    if (all_likely_uniform) return GUESSED(0);
    if (acts_on_whole_block(shapes, instruction, &shape)) return shape;
    shape = fit_to_type(linear_shape(shapes, instruction), LLVMTypeOf(instruction));
    shape.block = 0;
    return shape;
}
