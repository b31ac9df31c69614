// Splits a SPIR-V binary into instructions with SPIRV-Tools, which checks its grammar, and lists its specialisation
// constants. It also runs the validator, to explain why a module could not be translated.
#include "compiler/front/spirv/spirv_module.h"

#include "compiler/base/heap.h"
#include "compiler/ir/ir.h"
#include "contracts/features.h"

#include <spirv-tools/libspirv.h>
#include <string.h>

// One of SPIR-V's universal limits.
enum { ID_BOUND_LIMIT = 4194303 };

#define VERSION_WORD(name, major, minor, patch) (major) << 16 | (minor) << 8,
static const uint32_t known_versions[] = {WEFT_INTERMEDIATE_LANGUAGES(VERSION_WORD)};

typedef struct Reader {
    SpirvModule *module;
    const char *error; // one that the grammar allows
} Reader;

static spv_result_t reject(Reader *reader, const char *error) {
    reader->error = error;
    return SPV_REQUESTED_TERMINATION;
}

static spv_result_t take_header(void *data, spv_endianness_t order, uint32_t magic, uint32_t version,
                                uint32_t generator, uint32_t bound, uint32_t schema) {
    (void)order, (void)magic, (void)schema;
    Reader *reader = data;
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(known_versions); i++) is_known |= version == known_versions[i];
    if (!is_known)
        return reject(reader, heap_format("Its version, %u.%u, is not in CL_DEVICE_IL_VERSION.", version >> 16,
                                          version >> 8 & 0xff));
    if (bound > ID_BOUND_LIMIT)
        return reject(reader, heap_format("Its id bound, %u, is past the limit of %d.", bound, ID_BOUND_LIMIT));
    *reader->module = (SpirvModule){version, generator, bound, .definitions = heap_array(bound + 1, sizeof(uint32_t))};
    return SPV_SUCCESS;
}

static spv_result_t take_instruction(void *data, const spv_parsed_instruction_t *parsed) {
    Reader *reader = data;
    SpirvModule *module = reader->module;
    if (parsed->result_id && parsed->result_id >= module->bound)
        return reject(reader, heap_format("Id %u is not below its bound, %u.", parsed->result_id, module->bound));
    size_t size = parsed->num_words * sizeof(uint32_t);
    SpirvInstruction instruction = {
        .opcode = parsed->opcode,
        .type = parsed->type_id,
        .result = parsed->result_id,
        .words = memcpy(heap_array(size, 1), parsed->words, size),
        .word_count = parsed->num_words,
        .is_non_semantic = parsed->ext_inst_type >= SPV_EXT_INST_TYPE_DEBUGINFO,
    };
    APPEND(module->instructions, module->count, instruction);
    if (instruction.result) module->definitions[instruction.result] = (uint32_t)module->count;
    return SPV_SUCCESS;
}

static bool log_error(FILE *log, const char *error) {
    (void)fprintf(log, "error: the SPIR-V module is not valid. %s\n", error);
    return false;
}

// SPIRV-Tools garbles the strings of a module in the other byte order.
static const uint32_t *in_host_order(ByteSpan bytes) {
    const uint32_t *words = bytes.data;
    size_t count = bytes.size / sizeof *words;
    if (!count || words[0] != __builtin_bswap32(SpvMagicNumber)) return words;
    uint32_t *swapped = heap_array(count, sizeof *swapped);
    for (size_t i = 0; i < count; i++) swapped[i] = __builtin_bswap32(words[i]);
    return swapped;
}

bool spirv_read(ByteSpan bytes, SpirvModule *module, FILE *log) {
    if (bytes.size % sizeof(uint32_t)) return log_error(log, "Its length is not a whole number of words.");
    Reader reader = {.module = module};
    spv_diagnostic diagnostic = NULL;
    spv_context grammar = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    bool is_read = spvBinaryParse(grammar, &reader, in_host_order(bytes), bytes.size / sizeof(uint32_t), take_header,
                                  take_instruction, &diagnostic) == SPV_SUCCESS;
    if (!is_read) log_error(log, reader.error ? reader.error : diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(grammar);
    return is_read;
}

const SpirvInstruction *spirv_definition(const SpirvModule *module, SpvId id) {
    static const SpirvInstruction none = {.opcode = SpvOpNop};
    return id < module->bound && module->definitions[id] ? &module->instructions[module->definitions[id] - 1] : &none;
}

const SpirvInstruction *spirv_specialised_by(const SpirvModule *module, const SpirvInstruction *decoration) {
    if (decoration->opcode != SpvOpDecorate || spirv_word(decoration, 2) != SpvDecorationSpecId) return NULL;
    const SpirvInstruction *constant = spirv_definition(module, spirv_word(decoration, 1));
    SpvOp opcode = constant->opcode;
    return opcode == SpvOpSpecConstant || opcode == SpvOpSpecConstantTrue || opcode == SpvOpSpecConstantFalse ? constant
                                                                                                              : NULL;
}

void spirv_list_constants(const SpirvModule *module, CompilerReply *reply) {
    Specialisation *constants = NULL;
    FOR_EACH_SPIRV (at, module) {
        const SpirvInstruction *constant = spirv_specialised_by(module, at);
        if (!constant) continue;
        uint32_t bits = spirv_word(spirv_definition(module, constant->type), 2);
        Specialisation listed = {.id = spirv_word(at, 3), .size = constant->opcode == SpvOpSpecConstant ? bits / 8 : 1};
        if (listed.size <= sizeof listed.value) APPEND(constants, reply->constant_count, listed);
    }
    reply->constants = constants;
}

bool spirv_report_invalid(ByteSpan bytes, FILE *log) {
    spv_diagnostic diagnostic = NULL;
    spvValidateBinary(spvContextCreate(SPV_ENV_UNIVERSAL_1_6), in_host_order(bytes), bytes.size / sizeof(uint32_t),
                      &diagnostic);
    if (diagnostic) log_error(log, diagnostic->error);
    return diagnostic != NULL;
}
