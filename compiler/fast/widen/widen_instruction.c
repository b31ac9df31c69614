// Widens one instruction: arithmetic here, and the other kinds through their own files.
//
// The instruction's shape decides what is emitted. A uniform or strided value needs only a scalar copy for lane 0, from
// which the other lanes follow. A varying value needs a vector operation. A value that is strided unless it wraps, such
// as a 32-bit index extended to 64 bits, gets both. LLVM later deletes the one that is not used.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/widen/lane_loop.h"
#include "compiler/job/primitives.h"

static bool has_uniform_operands(const Widener *w, Value instruction) {
    for (unsigned i = 0; i < count_operands(instruction); i++)
        if (!is_uniform(shape(w, operand(instruction, i)))) return false;
    return true;
}

static Value copy_for_first_lane(Widener *w, Value instruction) {
    unsigned count = count_operands(instruction);
    Value *operands = ALLOCATE(w->arena, Value, count);
    for (unsigned i = 0; i < count; i++) {
        // If an operand has no certain bits, those that vary do not count, as when a mask clears them.
        operands[i] = first_of(w, operand(instruction, i));
        if (!operands[i])
            operands[i] =
                LLVMBuildExtractElement(w->b, vector_of(w, operand(instruction, i)), first_active_lane(w), "");
    }
    if (has_uniform_operands(w, instruction)) return build_copy(w->b, instruction, operands);
    // Flags such as nsw hold only in the lanes that use the result. Lane 0 may not be one of them, even with no mask,
    // since LLVM hoists code out of conditions.
    if (opcode_of(instruction) == LLVMOr && LLVMGetIsDisjoint(instruction))
        return LLVMBuildAdd(w->b, operands[0], operands[1], "");
    Value copy = build_copy(w->b, instruction, operands);
    bridge_drop_poison_flags(copy);
    return copy;
}

static Value widen_element_pointer(Widener *w, Value gep) {
    unsigned count = count_operands(gep);
    Value operands[count];
    for (unsigned i = 0; i < count; i++)
        operands[i] =
            is_uniform(shape(w, operand(gep, i))) ? first_of(w, operand(gep, i)) : vector_of(w, operand(gep, i));
    return LLVMBuildGEP2(w->b, LLVMGetGEPSourceElementType(gep), operands[0], operands + 1, count - 1, "");
}

static Value widen_select(Widener *w, Value select) {
    Value condition = operand(select, 0), chosen = vector_of(w, operand(select, 1)),
          other = vector_of(w, operand(select, 2));
    if (is_vector(LLVMTypeOf(condition))) return LLVMBuildSelect(w->b, vector_of(w, condition), chosen, other, "");
    if (is_uniform(shape(w, condition))) return LLVMBuildSelect(w->b, first_of(w, condition), chosen, other, "");
    return blend(w, vector_of(w, condition), chosen, other);
}

static Value widen_shuffle(Widener *w, Value shuffle) {
    int length = (int)LLVMGetNumMaskElements(shuffle), source = (int)length_of(LLVMTypeOf(operand(shuffle, 0)));
    int width = (int)w->width, indices[length * width];
    for (int i = 0; i < length * width; i++) {
        int from = LLVMGetMaskValue(shuffle, i % length);
        indices[i] = from < 0 ? -1 : (from / source * width + i / length) * source + from % source;
    }
    return build_shuffle(w->b, vector_of(w, operand(shuffle, 0)), vector_of(w, operand(shuffle, 1)), indices,
                         length * width);
}

static Value is_component(Widener *w, Value index, unsigned component) {
    Value lanes = vector_of(w, index);
    return LLVMBuildICmp(w->b, LLVMIntEQ, lanes, constant_of(LLVMTypeOf(lanes), component), "");
}

static Value widen_extraction(Widener *w, Value extraction) {
    Value source = operand(extraction, 0), index = operand(extraction, 1);
    unsigned length = length_of(LLVMTypeOf(source));
    int64_t constant;
    if (is_constant_integer(index, &constant)) return component_of(w, source, (unsigned)constant % length);
    Value result = component_of(w, source, 0);
    for (unsigned i = 1; i < length; i++)
        result = blend(w, is_component(w, index, i), component_of(w, source, i), result);
    return result;
}

static Value *widen_insertion(Widener *w, Value insertion) {
    unsigned length = length_of(LLVMTypeOf(insertion));
    Value *components = ALLOCATE(w->arena, Value, length), index = operand(insertion, 2);
    Value inserted = vector_of(w, operand(insertion, 1));
    int64_t constant;
    for (unsigned i = 0; i < length; i++) {
        components[i] = component_of(w, operand(insertion, 0), i);
        if (!is_constant_integer(index, &constant))
            components[i] = blend(w, is_component(w, index, i), inserted, components[i]);
        else if (constant == i)
            components[i] = inserted;
    }
    return components;
}

static Value extract_nested(Builder b, Value aggregate, const unsigned *path, unsigned depth) {
    for (unsigned i = 0; i < depth; i++) aggregate = LLVMBuildExtractValue(b, aggregate, path[i], "");
    return aggregate;
}

static Value insert_nested(Builder b, Value aggregate, Value field, const unsigned *path, unsigned depth) {
    while (depth--) field = LLVMBuildInsertValue(b, extract_nested(b, aggregate, path, depth), field, path[depth], "");
    return field;
}

static Value widen_operation(Widener *w, Value instruction) {
    Value operands[2] = {vector_of(w, operand(instruction, 0))};
    if (count_operands(instruction) > 1) operands[1] = vector_of(w, operand(instruction, 1));
    if (LLVMIsAExtractValueInst(instruction))
        return extract_nested(w->b, operands[0], LLVMGetIndices(instruction), LLVMGetNumIndices(instruction));
    if (LLVMIsAInsertValueInst(instruction))
        return insert_nested(w->b, operands[0], operands[1], LLVMGetIndices(instruction),
                             LLVMGetNumIndices(instruction));
    return build_with_type(w->b, instruction, wide_type(w, LLVMTypeOf(instruction)), operands);
}

static Lanes widen_for_all_lanes(Widener *w, Value instruction) {
    if (is_division(instruction)) return (Lanes){.vector = widen_division(w, instruction)};
    switch (opcode_of(instruction)) {
    case LLVMLoad: return (Lanes){.vector = widen_load(w, instruction)};
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return (Lanes){.vector = widen_atomic(w, instruction)};
    case LLVMGetElementPtr: return (Lanes){.vector = widen_element_pointer(w, instruction)};
    case LLVMSelect: return (Lanes){.vector = widen_select(w, instruction)};
    case LLVMShuffleVector: return (Lanes){.vector = widen_shuffle(w, instruction)};
    case LLVMExtractElement: return (Lanes){.vector = widen_extraction(w, instruction)};
    case LLVMInsertElement: return (Lanes){.components = widen_insertion(w, instruction)};
    default: return (Lanes){.vector = widen_operation(w, instruction)};
    }
}

void widen_instruction(Widener *w, Value instruction) {
    if (bridge_is_hint(instruction) || widen_lane_primitive(w, instruction)) return;
    assert(!is_barrier(instruction) && !LLVMIsAAllocaInst(instruction) && "only regions are widened");
    bool has_result = !is_void(LLVMTypeOf(instruction));
    bool runs_once = has_result ? is_exact(shape(w, instruction))
                                : has_uniform_operands(w, instruction) &&
                                      (!LLVMIsACallInst(instruction) || intrinsic_of(instruction));
    if (runs_once) {
        define(w, instruction, (Lanes){.first = copy_for_first_lane(w, instruction)});
    } else if (LLVMIsAStoreInst(instruction)) {
        widen_store(w, instruction);
    } else if (LLVMIsACallInst(instruction)) {
        widen_call(w, instruction);
    } else {
        Lanes lanes = widen_for_all_lanes(w, instruction);
        if (shape(w, instruction).certain_bits) lanes.first = copy_for_first_lane(w, instruction);
        define(w, instruction, lanes);
    }
}
