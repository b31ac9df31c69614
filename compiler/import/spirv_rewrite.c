// Release 15 of the translator aborts on several instructions of SPIR-V 1.0 to 1.4. Each of them is replaced here by
// simpler ones that mean the same, and what means nothing to a kernel is left out.
#include "compiler/import/spirv_rewrite.h"

#include "compiler/heap.h"
#include "compiler/ir/ir.h"

#include <string.h>

typedef const SpirvInstruction *Instruction;

typedef struct Words {
    uint32_t *items;
    size_t count;
} Words;

typedef struct Rewriter {
    const SpirvModule *module;
    const Specialisation **settings; // for each id of a constant that the application set
    Words head;                      // all that comes before the first function
    Words imports;                   // functions that the rewriting declares
    Words functions;
    SpvId next_id;
    SpvId ulong, one, clock; // made on first need
} Rewriter;

static void add_words(Words *words, const uint32_t *items, size_t count) {
    for (size_t i = 0; i < count; i++) APPEND(words->items, words->count, items[i]);
}

static void emit(Words *words, SpvOp opcode, const uint32_t *operands, size_t count) {
    add_words(words, &(uint32_t){(count + 1) << SpvWordCountShift | opcode}, 1);
    add_words(words, operands, count);
}
#define EMIT(words, opcode, ...)                                                                                       \
    emit(words, opcode, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

// Adds an instruction to the current function, and gives its result.
#define COMPUTE(r, opcode, type, ...)                                                                                  \
    compute(r, opcode, type, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))
static SpvId compute(Rewriter *r, SpvOp opcode, SpvId type, const uint32_t *operands, size_t count) {
    SpvId result = r->next_id++;
    add_words(&r->functions, (const uint32_t[]){(count + 3) << SpvWordCountShift | opcode, type, result}, 3);
    add_words(&r->functions, operands, count);
    return result;
}

static Instruction definition(const Rewriter *r, SpvId id) { return spirv_definition(r->module, id); }
static SpvId type_of(const Rewriter *r, SpvId value) { return definition(r, value)->type; }

// The latest result takes the place of the instruction's own.
static void finish(Rewriter *r, Instruction replaced, SpvId value) {
    EMIT(&r->functions, SpvOpCopyObject, replaced->type, replaced->result, value);
}

// Constants

static void emit_scalar(Rewriter *r, Instruction constant, uint64_t bits) {
    Instruction type = definition(r, constant->type);
    if (type->opcode == SpvOpTypeBool)
        EMIT(&r->head, bits ? SpvOpConstantTrue : SpvOpConstantFalse, constant->type, constant->result);
    else if (spirv_word(type, 2) > 32)
        EMIT(&r->head, SpvOpConstant, constant->type, constant->result, (uint32_t)bits, bits >> 32);
    else
        EMIT(&r->head, SpvOpConstant, constant->type, constant->result, (uint32_t)bits);
}

static void fix_constant(Rewriter *r, Instruction constant) {
    const Specialisation *setting = r->settings[constant->result];
    uint64_t preset = constant->opcode == SpvOpSpecConstant
                          ? spirv_word(constant, 3) | (uint64_t)spirv_word(constant, 4) << 32
                          : constant->opcode == SpvOpSpecConstantTrue;
    emit_scalar(r, constant, setting ? setting->value : preset);
}

static bool is_scalar(Instruction type) {
    return type->opcode == SpvOpTypeBool || type->opcode == SpvOpTypeInt || type->opcode == SpvOpTypeFloat;
}

// Composites

static unsigned count_members(const Rewriter *r, Instruction type) {
    if (type->opcode == SpvOpTypeStruct) return type->word_count - 2;
    return type->opcode == SpvOpTypeArray ? spirv_word(definition(r, spirv_word(type, 3)), 3) : 0;
}

static Instruction member_type(const Rewriter *r, Instruction type, unsigned index) {
    return definition(r, spirv_word(type, type->opcode == SpvOpTypeStruct ? 2 + index : 2));
}

static SpvId make_undefined(Rewriter *r, SpvId type) {
    SpvId result = r->next_id++;
    EMIT(&r->head, SpvOpUndef, type, result);
    return result;
}

// The translator takes every constituent for a constant. Those of a vector may be shorter vectors.
static void construct_composite(Rewriter *r, Instruction construct) {
    bool is_vector = definition(r, construct->type)->opcode == SpvOpTypeVector;
    SpvId whole = make_undefined(r, construct->type);
    for (unsigned word = 3, index = 0; word < construct->word_count; word++) {
        SpvId part = construct->words[word];
        Instruction part_type = definition(r, type_of(r, part));
        bool is_spread = is_vector && part_type->opcode == SpvOpTypeVector;
        for (unsigned i = 0; i < (is_spread ? MIN(spirv_word(part_type, 3), 16) : 1); i++) {
            SpvId member = is_spread ? COMPUTE(r, SpvOpCompositeExtract, spirv_word(part_type, 2), part, i) : part;
            whole = COMPUTE(r, SpvOpCompositeInsert, construct->type, member, whole, index++);
        }
    }
    finish(r, construct, whole);
}

// A member's type is defined before its owner's, which bounds the depth in a malformed module too.
static SpvId copy_members(Rewriter *r, SpvId value, Instruction from, Instruction to) {
    if (from == to) return value;
    SpvId whole = make_undefined(r, to->result);
    for (unsigned i = 0; i < count_members(r, to) && member_type(r, to, i) < to; i++) {
        SpvId member = COMPUTE(r, SpvOpCompositeExtract, member_type(r, from, i)->result, value, i);
        member = copy_members(r, member, member_type(r, from, i), member_type(r, to, i));
        whole = COMPUTE(r, SpvOpCompositeInsert, to->result, member, whole, i);
    }
    return whole;
}

static void copy_logically(Rewriter *r, Instruction copy) {
    SpvId value = spirv_word(copy, 3);
    finish(r, copy, copy_members(r, value, definition(r, type_of(r, value)), definition(r, copy->type)));
}

// Memory

// What an access assumes, if it is to be both the read and the write of a copy.
typedef struct Access {
    uint32_t mask, alignment;
} Access;

static Access merge_accesses(Instruction copy, unsigned word) {
    Access access = {0};
    bool is_first = true, is_aligned = true;
    for (; word < copy->word_count; is_first = false) {
        uint32_t mask = copy->words[word++],
                 alignment = mask & SpvMemoryAccessAlignedMask ? spirv_word(copy, word++) : 0;
        access.mask |= mask & SpvMemoryAccessVolatileMask;
        access.alignment = is_first ? alignment : MIN(access.alignment, alignment);
        is_aligned &= alignment != 0;
    }
    if (is_aligned && access.alignment) access.mask |= SpvMemoryAccessAlignedMask;
    return access;
}

static void emit_access(Rewriter *r, SpvOp opcode, const uint32_t operands[3], unsigned count, Access access) {
    uint32_t words[5];
    memcpy(words, operands, count * sizeof *words);
    if (access.mask) words[count++] = access.mask;
    if (access.mask & SpvMemoryAccessAlignedMask) words[count++] = access.alignment;
    emit(&r->functions, opcode, words, count);
}

static void copy_memory(Rewriter *r, Instruction copy) {
    SpvId target = spirv_word(copy, 1), source = spirv_word(copy, 2), value = r->next_id++;
    SpvId type = spirv_word(definition(r, type_of(r, source)), 3);
    emit_access(r, SpvOpLoad, (const uint32_t[3]){type, value, source}, 3, merge_accesses(copy, 3));
    emit_access(r, SpvOpStore, (const uint32_t[3]){target, value}, 2, merge_accesses(copy, 3));
}

static SpvId address_of(Rewriter *r, SpvId pointer) { return COMPUTE(r, SpvOpConvertPtrToU, r->ulong, pointer); }

static void need_ulong(Rewriter *r) {
    if (r->ulong) return;
    EMIT(&r->head, SpvOpTypeInt, r->ulong = r->next_id++, 64, 0);
    EMIT(&r->head, SpvOpConstant, r->ulong, r->one = r->next_id++, 1, 0);
}

static void compare_pointers(Rewriter *r, Instruction comparison, SpvOp opcode) {
    need_ulong(r);
    SpvId left = address_of(r, spirv_word(comparison, 3)), right = address_of(r, spirv_word(comparison, 4));
    EMIT(&r->functions, opcode, comparison->type, comparison->result, left, right);
}

static void subtract_pointers(Rewriter *r, Instruction difference) {
    need_ulong(r);
    SpvId base = spirv_word(difference, 4), start = address_of(r, base), end = address_of(r, spirv_word(difference, 3));
    SpvId second = address_of(r, COMPUTE(r, SpvOpPtrAccessChain, type_of(r, base), base, r->one));
    SpvId step = COMPUTE(r, SpvOpISub, r->ulong, second, start), bytes = COMPUTE(r, SpvOpISub, r->ulong, end, start);
    SpvId count = COMPUTE(r, SpvOpSDiv, r->ulong, bytes, step);
    bool is_long = spirv_word(definition(r, difference->type), 2) == 64;
    EMIT(&r->functions, is_long ? SpvOpBitcast : SpvOpSConvert, difference->type, difference->result, count);
}

// Clocks

// Declares a built-in function of OpenCL C that takes no arguments.
static SpvId import_builtin(Rewriter *r, const char *name, SpvId result_type) {
    enum { NAME_WORDS = 16 };
    SpvId signature = r->next_id++, function = r->next_id++;
    uint32_t decoration[3 + NAME_WORDS] = {function, SpvDecorationLinkageAttributes};
    unsigned length =
        (unsigned)snprintf((char *)&decoration[2], NAME_WORDS * sizeof(uint32_t), "_Z%zu%sv", strlen(name), name);
    unsigned count = 2 + length / sizeof(uint32_t) + 1;
    decoration[count++] = SpvLinkageTypeImport;
    EMIT(&r->head, SpvOpTypeFunction, signature, result_type);
    emit(&r->head, SpvOpDecorate, decoration, count);
    EMIT(&r->imports, SpvOpFunction, result_type, function, SpvFunctionControlMaskNone, signature);
    emit(&r->imports, SpvOpFunctionEnd, NULL, 0);
    return function;
}

// The device's clock serves every narrower scope too.
static void read_clock(Rewriter *r, Instruction reading) {
    need_ulong(r);
    if (!r->clock) r->clock = import_builtin(r, "clock_read_device", r->ulong);
    EMIT(&r->functions, SpvOpBitcast, reading->type, reading->result,
         COMPUTE(r, SpvOpFunctionCall, r->ulong, r->clock));
}

// The whole

static bool names(Instruction instruction, unsigned word, const char *prefix) {
    return word < instruction->word_count && !strncmp((const char *)&instruction->words[word], prefix, strlen(prefix));
}

// Capabilities and extensions only announce instructions, and the translator refuses names that it has not heard of.
static bool is_left_out(const Rewriter *r, Instruction instruction) {
    switch (instruction->opcode) {
    case SpvOpExtInstImport: return !names(instruction, 2, "OpenCL.std");
    case SpvOpDecorate: return spirv_specialised_by(r->module, instruction);
    case SpvOpCapability: return spirv_word(instruction, 1) >= SpvCapabilitySubgroupBallotKHR;
    case SpvOpExtension:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpNop: return true;
    default: return instruction->is_commentary;
    }
}

// False if the instruction can stay as it is.
static bool replace(Rewriter *r, Instruction instruction) {
    switch (instruction->opcode) {
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse: fix_constant(r, instruction); return true;
    case SpvOpConstantNull:
        if (!is_scalar(definition(r, instruction->type))) return false;
        emit_scalar(r, instruction, 0);
        return true;
    case SpvOpCompositeConstruct: construct_composite(r, instruction); return true;
    case SpvOpCopyLogical: copy_logically(r, instruction); return true;
    case SpvOpCopyMemory: copy_memory(r, instruction); return true;
    case SpvOpCopyMemorySized:
        emit_access(r, SpvOpCopyMemorySized, instruction->words + 1, 3, merge_accesses(instruction, 4));
        return true;
    case SpvOpPtrEqual: compare_pointers(r, instruction, SpvOpIEqual); return true;
    case SpvOpPtrNotEqual: compare_pointers(r, instruction, SpvOpINotEqual); return true;
    case SpvOpPtrDiff: subtract_pointers(r, instruction); return true;
    case SpvOpReadClockKHR: read_clock(r, instruction); return true;
    default: return is_left_out(r, instruction);
    }
}

static void note_setting(Rewriter *r, Instruction decoration, const Specialisation *constants, size_t count) {
    Instruction constant = spirv_specialised_by(r->module, decoration);
    for (size_t i = 0; constant && i < count; i++)
        if (constants[i].id == spirv_word(decoration, 3) && constants[i].is_set)
            r->settings[constant->result] = &constants[i];
}

ByteSpan spirv_rewrite(const SpirvModule *module, const Specialisation *constants, size_t constant_count) {
    Rewriter r = {module, heap_array(module->bound + 1, sizeof *r.settings), .next_id = MAX(module->bound, 1)};
    Words *section = &r.head;
    for (Instruction at = module->instructions; at < module->instructions + module->count; at++) {
        if (at->opcode == SpvOpFunction) section = &r.functions;
        note_setting(&r, at, constants, constant_count);
        if (!replace(&r, at)) add_words(section, at->words, at->word_count);
    }
    Words all = {0};
    add_words(&all, (const uint32_t[]){SpvMagicNumber, module->version, module->generator, r.next_id, 0}, 5);
    add_words(&all, r.head.items, r.head.count);
    add_words(&all, r.imports.items, r.imports.count);
    add_words(&all, r.functions.items, r.functions.count);
    return (ByteSpan){all.items, all.count * sizeof(uint32_t)};
}
