// Expands SPIR-V instructions into simpler ones. Each function here handles an instruction, or a form of one, on which
// release 15 of the Khronos translator aborts.
#include "compiler/front/spirv/spirv_expand.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

// Gives a new value the id that the old instruction defined.
static bool finish(SpirvWriter *w, Instruction old, SpvId value) {
    EMIT(&w->functions, SpvOpCopyObject, old->type, old->result, value);
    return true;
}

// The operands of an instruction that has a result.
static SpvId input(Instruction instruction, unsigned index) { return spirv_word(instruction, 3 + index); }

// Composites

static Instruction member_type(const SpirvWriter *w, Instruction type, unsigned index) {
    return definition(w, spirv_word(type, type->opcode == SpvOpTypeStruct ? 2 + index : 2));
}

static unsigned count_members(const SpirvWriter *w, Instruction type) {
    if (type->opcode == SpvOpTypeStruct) return type->word_count - 2;
    return type->opcode == SpvOpTypeArray ? spirv_word(definition(w, spirv_word(type, 3)), 3) : 0;
}

// The translator takes every constituent for a constant. Those of a vector may be shorter vectors.
static bool construct(SpirvWriter *w, Instruction old) {
    bool is_vector = definition(w, old->type)->opcode == SpvOpTypeVector;
    SpvId whole = make_undefined(w, old->type);
    for (unsigned word = 3, index = 0; word < old->word_count; word++) {
        SpvId part = old->words[word];
        Instruction type = type_of(w, part);
        bool is_spread = is_vector && type->opcode == SpvOpTypeVector;
        for (unsigned i = 0; i < (is_spread ? spirv_vector_length(type) : 1); i++) {
            SpvId member = is_spread ? COMPUTE(w, SpvOpCompositeExtract, spirv_word(type, 2), part, i) : part;
            whole = COMPUTE(w, SpvOpCompositeInsert, old->type, member, whole, index++);
        }
    }
    return finish(w, old, whole);
}

// The two vectors may differ in length. An index past both stands for an undefined component.
static bool shuffle_unlike(SpirvWriter *w, Instruction old) {
    Instruction first = type_of(w, input(old, 0)), second = type_of(w, input(old, 1));
    if (first == second) return false;
    unsigned split = spirv_vector_length(first);
    SpvId whole = make_undefined(w, old->type);
    for (unsigned i = 0; i < spirv_vector_length(definition(w, old->type)); i++) {
        uint32_t index = input(old, 2 + i);
        if (index >= split + spirv_vector_length(second)) continue;
        SpvId component = COMPUTE(w, SpvOpCompositeExtract, spirv_word(first, 2), input(old, index >= split),
                                  index < split ? index : index - split);
        whole = COMPUTE(w, SpvOpCompositeInsert, old->type, component, whole, i);
    }
    return finish(w, old, whole);
}

// A member's type is defined before its owner's, which bounds the depth in a malformed module too.
static SpvId copy_members(SpirvWriter *w, SpvId value, Instruction from, Instruction to) {
    if (from == to) return value;
    SpvId whole = make_undefined(w, to->result);
    for (unsigned i = 0; i < count_members(w, to) && member_type(w, to, i) < to; i++) {
        SpvId member = COMPUTE(w, SpvOpCompositeExtract, member_type(w, from, i)->result, value, i);
        member = copy_members(w, member, member_type(w, from, i), member_type(w, to, i));
        whole = COMPUTE(w, SpvOpCompositeInsert, to->result, member, whole, i);
    }
    return whole;
}

// The translator cannot follow a path of indices into a vector, so each step becomes an instruction.
static SpvId follow_path(SpirvWriter *w, Instruction old, unsigned word, SpvId whole, Instruction type) {
    uint32_t index = old->words[word];
    bool is_last = word + 1 == old->word_count;
    Instruction inner = member_type(w, type, index);
    SpvId member = input(old, 0);
    if (!is_last || old->opcode == SpvOpCompositeExtract)
        member = COMPUTE(w, SpvOpCompositeExtract, inner->result, whole, index);
    if (!is_last) member = follow_path(w, old, word + 1, member, inner);
    return old->opcode == SpvOpCompositeExtract ? member
                                                : COMPUTE(w, SpvOpCompositeInsert, type->result, member, whole, index);
}

static bool take_steps(SpirvWriter *w, Instruction old, unsigned first_index) {
    SpvId whole = spirv_word(old, first_index - 1);
    return old->word_count > first_index + 1 &&
           finish(w, old, follow_path(w, old, first_index, whole, type_of(w, whole)));
}

// Integers

// One if the first is greater, without sign, and else zero.
static SpvId exceeds(SpirvWriter *w, Instruction type, SpvId left, SpvId right) {
    SpvId excess = compute_standard(w, OpenCLstd_USub_sat, type->result, left, right);
    return compute_standard(w, OpenCLstd_UMin, type->result, excess, make_one(w, type));
}

// The result is a pair of the low half and the high half or carry.
static bool compute_in_full(SpirvWriter *w, Instruction old, SpvOp low_opcode) {
    SpvId left = input(old, 0), right = input(old, 1), high;
    Instruction type = type_of(w, left);
    SpvId low = COMPUTE(w, low_opcode, type->result, left, right);
    switch (old->opcode) {
    case SpvOpIAddCarry: high = exceeds(w, type, left, low); break;
    case SpvOpISubBorrow: high = exceeds(w, type, right, left); break;
    case SpvOpUMulExtended: high = compute_standard(w, OpenCLstd_UMul_hi, type->result, left, right); break;
    default: high = compute_standard(w, OpenCLstd_SMul_hi, type->result, left, right);
    }
    SpvId pair = COMPUTE(w, SpvOpCompositeInsert, old->type, low, make_undefined(w, old->type), 0);
    return finish(w, old, COMPUTE(w, SpvOpCompositeInsert, old->type, high, pair, 1));
}

static bool match_shift_count(SpirvWriter *w, Instruction old) {
    if (width_of(w, type_of(w, input(old, 1))) == width_of(w, definition(w, old->type))) return false;
    SpvId count = COMPUTE(w, SpvOpUConvert, old->type, input(old, 1));
    EMIT(&w->functions, old->opcode, old->type, old->result, input(old, 0), count);
    return true;
}

static bool multiply_bytes(SpirvWriter *w, Instruction old) {
    // In the order of the opcodes: of two vectors, and of two packed integers.
    static const char *const builtins[][2] = {
        {"_Z3dotDv4_cS_", "_Z20dot_4x8packed_ss_intjj"},
        {"_Z3dotDv4_hS_", "_Z21dot_4x8packed_uu_uintjj"},
        {"_Z3dotDv4_cDv4_h", "_Z20dot_4x8packed_su_intjj"},
        {"_Z11dot_acc_satDv4_cS_i", "_Z28dot_acc_sat_4x8packed_ss_intjji"},
        {"_Z11dot_acc_satDv4_hS_j", "_Z29dot_acc_sat_4x8packed_uu_uintjjj"},
        {"_Z11dot_acc_satDv4_cDv4_hi", "_Z28dot_acc_sat_4x8packed_su_intjji"},
    };
    Instruction type = type_of(w, input(old, 0));
    bool is_packed = type->opcode != SpvOpTypeVector;
    if (width_of(w, definition(w, old->type)) != 32 || width_of(w, type) != (is_packed ? 32 : 8)) return false;
    const char *name = builtins[old->opcode - SpvOpSDot][is_packed];
    return finish(w, old, call_builtin(w, name, old->type, old->words + 3, old->opcode < SpvOpSDotAccSat ? 2 : 3));
}

// Pointers

static SpvId address_of(SpirvWriter *w, SpvId pointer) {
    return COMPUTE(w, SpvOpConvertPtrToU, ulong_type(w), pointer);
}

static SpvId distance(SpirvWriter *w, SpvId from, SpvId to) {
    SpvId start = address_of(w, from), end = address_of(w, to);
    return COMPUTE(w, SpvOpISub, ulong_type(w), end, start);
}

static SpvId pointee_size(SpirvWriter *w, SpvId pointer) {
    SpvId type = ulong_type(w), one = w->next_id++;
    EMIT(&w->head, SpvOpConstant, type, one, 1, 0);
    return distance(w, pointer, COMPUTE(w, SpvOpPtrAccessChain, type_of(w, pointer)->result, pointer, one));
}

static bool finish_with_ulong(SpirvWriter *w, Instruction old, SpvId value) {
    bool is_as_wide = width_of(w, definition(w, old->type)) == 64;
    return finish(w, old, is_as_wide ? value : COMPUTE(w, SpvOpSConvert, old->type, value));
}

static bool subtract_pointers(SpirvWriter *w, Instruction old) {
    SpvId bytes = distance(w, input(old, 1), input(old, 0)), size = pointee_size(w, input(old, 1));
    return finish_with_ulong(w, old, COMPUTE(w, SpvOpSDiv, ulong_type(w), bytes, size));
}

static bool compare_pointers(SpirvWriter *w, Instruction old, SpvOp opcode) {
    SpvId left = address_of(w, input(old, 0)), right = address_of(w, input(old, 1));
    return finish(w, old, COMPUTE(w, opcode, old->type, left, right));
}

static bool cast_bits(SpirvWriter *w, Instruction old) {
    bool from_pointer = type_of(w, input(old, 0))->opcode == SpvOpTypePointer;
    bool to_pointer = definition(w, old->type)->opcode == SpvOpTypePointer;
    return from_pointer != to_pointer &&
           finish(w, old, COMPUTE(w, to_pointer ? SpvOpConvertUToPtr : SpvOpConvertPtrToU, old->type, input(old, 0)));
}

// Memory

// A copy may describe its read and its write apart. What is emitted holds for both.
static void emit_access(SpirvWriter *w, SpvOp opcode, const uint32_t *operands, size_t count, Instruction copy) {
    uint32_t words[5], mask = 0, least = UINT32_MAX;
    for (unsigned word = copy->opcode == SpvOpCopyMemory ? 3 : 4; word < copy->word_count;) {
        uint32_t stated = copy->words[word++];
        uint32_t alignment = stated & SpvMemoryAccessAlignedMask ? spirv_word(copy, word++) : 0;
        mask |= stated & SpvMemoryAccessVolatileMask;
        least = MIN(least, alignment);
    }
    if (least && least != UINT32_MAX) mask |= SpvMemoryAccessAlignedMask;
    memcpy(words, operands, count * sizeof *words);
    if (mask) words[count++] = mask;
    if (mask & SpvMemoryAccessAlignedMask) words[count++] = least;
    emit(&w->functions, opcode, words, count);
}

static bool copy_memory(SpirvWriter *w, Instruction old) {
    SpvId target = spirv_word(old, 1), source = spirv_word(old, 2), value = w->next_id++;
    if (old->opcode == SpvOpCopyMemorySized) {
        emit_access(w, old->opcode, WORD_LIST(target, source, spirv_word(old, 3)), old);
        return true;
    }
    emit_access(w, SpvOpLoad, WORD_LIST(spirv_word(type_of(w, source), 3), value, source), old);
    emit_access(w, SpvOpStore, WORD_LIST(target, value), old);
    return true;
}

// Blocks

// The operands from `first` on name a function and its parameter.
static SpvId ask_block(SpirvWriter *w, Instruction old, SpvOp question, unsigned first) {
    return COMPUTE(w, question, old->type, input(old, first), input(old, first + 1), input(old, first + 2),
                   input(old, first + 3));
}

// A block's preferred multiple is the size of its sub-groups, or of its largest group if that is less.
static bool count_sub_groups(SpirvWriter *w, Instruction old) {
    SpvId one = make_one(w, definition(w, old->type)), limit = ask_block(w, old, SpvOpGetKernelWorkGroupSize, 0);
    SpvId lanes = ask_block(w, old, SpvOpGetKernelPreferredWorkGroupSizeMultiple, 0);
    SpvId last_item = COMPUTE(w, SpvOpISub, old->type, limit, one);
    SpvId last_sub_group = COMPUTE(w, SpvOpUDiv, old->type, last_item, lanes);
    return finish(w, old, COMPUTE(w, SpvOpIAdd, old->type, last_sub_group, one));
}

// Zero if no group is that large, as clGetKernelSubGroupInfo has it.
static bool size_group(SpirvWriter *w, Instruction old) {
    Instruction type = definition(w, old->type);
    SpvId count = input(old, 0), limit = ask_block(w, old, SpvOpGetKernelWorkGroupSize, 1);
    SpvId lanes = ask_block(w, old, SpvOpGetKernelPreferredWorkGroupSizeMultiple, 1);
    SpvId is_too_many = exceeds(w, type, count, COMPUTE(w, SpvOpUDiv, old->type, limit, lanes));
    SpvId fits = COMPUTE(w, SpvOpISub, old->type, make_one(w, type), is_too_many);
    SpvId items = COMPUTE(w, SpvOpIMul, old->type, count, lanes);
    return finish(w, old, COMPUTE(w, SpvOpIMul, old->type, items, fits));
}

// The rest

// The device's clock serves every narrower scope too.
static bool read_clock(SpirvWriter *w, Instruction old) {
    SpvId time = call_builtin(w, "_Z17clock_read_devicev", ulong_type(w), NULL, 0);
    return finish(w, old, COMPUTE(w, SpvOpBitcast, old->type, time));
}

static SpvId shrink_side(SpirvWriter *w, Instruction type, SpvId side, SpvId level) {
    if (width_of(w, type_of(w, level)) != width_of(w, type)) level = COMPUTE(w, SpvOpUConvert, type->result, level);
    side = COMPUTE(w, SpvOpShiftRightLogical, type->result, side, level);
    return compute_standard(w, OpenCLstd_UMax, type->result, side, make_one(w, type));
}

// The translator ignores the level. An array's number of layers comes last, and is the same at every level.
static bool measure_level(SpirvWriter *w, Instruction old) {
    SpvId image = input(old, 0), level = input(old, 1), size = COMPUTE(w, old->opcode, old->type, image, level);
    Instruction type = definition(w, old->type), scalar = member_type(w, type, 0);
    if (type->opcode != SpvOpTypeVector) return finish(w, old, shrink_side(w, type, size, level));
    bool is_array = spirv_word(type_of(w, image), 5);
    for (unsigned i = 0; i + is_array < spirv_vector_length(type); i++) {
        SpvId side = shrink_side(w, scalar, COMPUTE(w, SpvOpCompositeExtract, scalar->result, size, i), level);
        size = COMPUTE(w, SpvOpCompositeInsert, old->type, side, size, i);
    }
    return finish(w, old, size);
}

static bool choose_extreme(SpirvWriter *w, Instruction old) {
    uint32_t function = input(old, 1);
    if (function != OpenCLstd_FMax_common && function != OpenCLstd_FMin_common) return false;
    function = function == OpenCLstd_FMax_common ? OpenCLstd_Fmax : OpenCLstd_Fmin;
    return finish(w, old, compute_standard(w, function, old->type, input(old, 2), input(old, 3)));
}

bool expand_instruction(SpirvWriter *w, Instruction old) {
    SpvId first = input(old, 0);
    switch (old->opcode) {
    case SpvOpCompositeConstruct: return construct(w, old);
    case SpvOpCompositeExtract: return take_steps(w, old, 4);
    case SpvOpCompositeInsert: return take_steps(w, old, 5);
    case SpvOpVectorShuffle: return shuffle_unlike(w, old);
    case SpvOpCopyLogical: return finish(w, old, copy_members(w, first, type_of(w, first), definition(w, old->type)));
    case SpvOpIAddCarry: return compute_in_full(w, old, SpvOpIAdd);
    case SpvOpISubBorrow: return compute_in_full(w, old, SpvOpISub);
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: return compute_in_full(w, old, SpvOpIMul);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: return match_shift_count(w, old);
    case SpvOpSDot ... SpvOpSUDotAccSat: return multiply_bytes(w, old);
    // SPIR-V forbids a conversion that changes nothing, but Clang makes one of convert_int(uint).
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpFConvert: return type_of(w, first)->result == old->type && finish(w, old, first);
    case SpvOpBitcast: return cast_bits(w, old);
    case SpvOpPtrEqual: return compare_pointers(w, old, SpvOpIEqual);
    case SpvOpPtrNotEqual: return compare_pointers(w, old, SpvOpINotEqual);
    case SpvOpPtrDiff: return subtract_pointers(w, old);
    case SpvOpSizeOf: return finish_with_ulong(w, old, pointee_size(w, first));
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized: return copy_memory(w, old);
    case SpvOpGetKernelMaxNumSubgroups: return count_sub_groups(w, old);
    case SpvOpGetKernelLocalSizeForSubgroupCount: return size_group(w, old);
    case SpvOpImageQuerySizeLod: return measure_level(w, old);
    case SpvOpReadClockKHR: return read_clock(w, old);
    case SpvOpExtInst: return choose_extreme(w, old);
    default: return false;
    }
}
