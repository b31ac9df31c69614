// A parsed SPIR-V module: a list of instructions, with an index from each id to its definition.
#pragma once

#include "contracts/compiler_protocol.h"

#include <spirv/unified1/spirv.h>
#include <stdio.h>

#define SPIRV_STANDARD_SET "OpenCL.std"

typedef struct SpirvInstruction {
    SpvOp opcode;
    SpvId type, result;    // or zero
    const uint32_t *words; // in the host's byte order; the first holds the opcode
    unsigned word_count;
    bool is_non_semantic; // an extended instruction that only describes others, as debug information does
} SpirvInstruction;

typedef struct SpirvModule {
    uint32_t version, generator, bound;
    SpirvInstruction *instructions;
    size_t count;
    uint32_t *definitions; // for each id, one more than the place of its instruction
} SpirvModule;

#define FOR_EACH_SPIRV(at, module)                                                                                     \
    for (const SpirvInstruction *at = (module)->instructions; at < (module)->instructions + (module)->count; at++)

// False, with the reason in the log, if the grammar is wrong or the version is not one of the device's.
bool spirv_read(ByteSpan bytes, SpirvModule *module, FILE *log);

// Nothing but the grammar is known to be right, so these give an OpNop for an undefined id, and zero for a missing
// word.
const SpirvInstruction *spirv_definition(const SpirvModule *module, SpvId id);
static inline uint32_t spirv_word(const SpirvInstruction *instruction, unsigned index) {
    return index < instruction->word_count ? instruction->words[index] : 0;
}

// No vector is longer, so a malformed one costs no time.
static inline unsigned spirv_vector_length(const SpirvInstruction *type) {
    return spirv_word(type, 3) < 16 ? spirv_word(type, 3) : 16;
}

// For `OpDecorate %constant SpecId n`, the constant. Otherwise null.
const SpirvInstruction *spirv_specialised_by(const SpirvModule *module, const SpirvInstruction *decoration);

// Lists the specialisation constants in the reply.
void spirv_list_constants(const SpirvModule *module, CompilerReply *reply);

// Logs the first rule of SPIR-V that the module breaks. False if it breaks none.
bool spirv_report_invalid(ByteSpan bytes, FILE *log);
