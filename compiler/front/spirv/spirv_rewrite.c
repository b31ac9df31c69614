// Prepares a SPIR-V module for release 15 of the Khronos translator, which knows only a part of SPIR-V 1.4 and aborts
// on the rest. It fixes the specialisation constants, drops what does not affect a kernel, and has spirv_expand.c
// replace the instructions that the translator lacks.
#include "compiler/front/spirv/spirv_rewrite.h"

#include "compiler/base/heap.h"
#include "compiler/front/spirv/spirv_expand.h"

#include <string.h>

typedef struct Rewriter {
    SpirvWriter writer;
    const Specialisation **settings; // for the id of each constant that the application set
    Rewritten result;
} Rewriter;

static void find_settings(Rewriter *r, const Specialisation *constants, size_t count) {
    const SpirvModule *module = r->writer.old;
    FOR_EACH_SPIRV (decoration, module) {
        Instruction constant = spirv_specialised_by(module, decoration);
        for (size_t i = 0; constant && i < count; i++)
            if (constants[i].is_set && constants[i].id == spirv_word(decoration, 3))
                r->settings[constant->result] = &constants[i];
    }
}

// False unless this is a scalar whose value takes no computing.
static bool find_value(const Rewriter *r, Instruction constant, uint64_t *bits) {
    SpvOp type = definition(&r->writer, constant->type)->opcode;
    switch (constant->opcode) {
    case SpvOpConstant:
    case SpvOpSpecConstant: *bits = spirv_word(constant, 3) | (uint64_t)spirv_word(constant, 4) << 32; break;
    case SpvOpSpecConstantTrue: *bits = 1; break;
    case SpvOpSpecConstantFalse:
    case SpvOpConstantNull: *bits = 0; break;
    default: return false;
    }
    if (r->settings[constant->result]) *bits = r->settings[constant->result]->value;
    return type == SpvOpTypeBool || type == SpvOpTypeInt || type == SpvOpTypeFloat;
}

static bool fix_constant(Rewriter *r, Instruction constant) {
    uint64_t bits = 0;
    if (!find_value(r, constant, &bits)) return false;
    emit_scalar(&r->writer, definition(&r->writer, constant->type), constant->result, bits);
    return true;
}

// Gives numbers in place of the ids of constants.
static bool fix_execution_mode(Rewriter *r, Instruction mode) {
    uint32_t operands[5] = {spirv_word(mode, 1)};
    if (mode->opcode != SpvOpExecutionModeId || mode->word_count > 1 + COUNT_OF(operands)) return false;
    switch (spirv_word(mode, 2)) {
    case SpvExecutionModeLocalSizeId: operands[1] = SpvExecutionModeLocalSize; break;
    case SpvExecutionModeLocalSizeHintId: operands[1] = SpvExecutionModeLocalSizeHint; break;
    default: return false;
    }
    for (unsigned word = 3; word < mode->word_count; word++) {
        uint64_t number = 0;
        if (!find_value(r, definition(&r->writer, mode->words[word]), &number)) return false;
        operands[word - 1] = (uint32_t)number;
    }
    emit(&r->writer.head, SpvOpExecutionMode, operands, mode->word_count - 1);
    return true;
}

static bool take_requirement(Rewriter *r, Instruction mode) {
    uint64_t count = spirv_word(mode, 3);
    bool is_literal = mode->opcode == SpvOpExecutionMode;
    if (!is_literal && mode->opcode != SpvOpExecutionModeId) return false;
    if (spirv_word(mode, 2) !=
        (is_literal ? SpvExecutionModeSubgroupsPerWorkgroup : SpvExecutionModeSubgroupsPerWorkgroupId))
        return false;
    if (!is_literal && !find_value(r, definition(&r->writer, spirv_word(mode, 3)), &count)) return false;
    for (Instruction entry = r->writer.old->instructions; entry < mode; entry++)
        if (entry->opcode == SpvOpEntryPoint && spirv_word(entry, 2) == spirv_word(mode, 1))
            APPEND(r->result.requirements, r->result.requirement_count,
                   (SubGroupRequirement){(const char *)&entry->words[3], (uint32_t)count});
    return true;
}

// Capabilities and extensions only announce instructions, and the translator refuses those that it has not heard of.
static bool is_left_out(const SpirvModule *module, Instruction instruction) {
    switch (instruction->opcode) {
    case SpvOpExtInstImport: return strcmp((const char *)&instruction->words[2], SPIRV_STANDARD_SET) != 0;
    case SpvOpDecorate: return spirv_specialised_by(module, instruction);
    case SpvOpCapability: return spirv_word(instruction, 1) >= SpvCapabilitySubgroupBallotKHR;
    case SpvOpExtension:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
    case SpvOpSourceContinued:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpNop: return true;
    default: return instruction->is_non_semantic;
    }
}

Rewritten spirv_rewrite(const SpirvModule *module, const Specialisation *constants, size_t constant_count) {
    Rewriter r = {.writer = {module, .next_id = MAX(module->bound, 1)},
                  .settings = heap_array(module->bound + 1, sizeof *r.settings)};
    find_settings(&r, constants, constant_count);
    Words *section = &r.writer.head;
    FOR_EACH_SPIRV (at, module) {
        if (at->opcode == SpvOpFunction) section = &r.writer.functions;
        if (is_left_out(module, at) || fix_constant(&r, at) || fix_execution_mode(&r, at) || take_requirement(&r, at))
            continue;
        // Of OpSource, the translator takes the language and its version, but no file or text.
        unsigned operand_count = at->opcode == SpvOpSource ? 2 : at->word_count - 1;
        if (!expand_instruction(&r.writer, at)) emit(section, at->opcode, at->words + 1, operand_count);
    }
    r.result.module = finish_module(&r.writer);
    return r.result;
}
