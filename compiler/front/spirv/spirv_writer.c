// Builds a SPIR-V binary, by appending instructions to its sections and joining those at the end.
#include "compiler/front/spirv/spirv_writer.h"

#include "compiler/base/heap.h"

#include <string.h>

static void add_words(Words *section, const uint32_t *items, size_t count) {
    for (size_t i = 0; i < count; i++) APPEND(section->items, section->count, items[i]);
}

static void add_text(Words *section, const char *text) {
    size_t count = strlen(text) / sizeof(uint32_t) + 1;
    add_words(section, memcpy(heap_array(count, sizeof(uint32_t)), text, strlen(text) + 1), count);
}

static Words words_of(const uint32_t *items, size_t count) {
    Words words = {0};
    add_words(&words, items, count);
    return words;
}

unsigned width_of(const SpirvWriter *w, Instruction type) {
    return spirv_word(type->opcode == SpvOpTypeVector ? definition(w, spirv_word(type, 2)) : type, 2);
}

void emit(Words *section, SpvOp opcode, const uint32_t *operands, size_t count) {
    add_words(section, WORD_LIST((count + 1) << SpvWordCountShift | opcode));
    add_words(section, operands, count);
}

void emit_scalar(SpirvWriter *w, Instruction type, SpvId result, uint64_t bits) {
    if (type->opcode == SpvOpTypeBool)
        EMIT(&w->head, bits ? SpvOpConstantTrue : SpvOpConstantFalse, type->result, result);
    else if (width_of(w, type) > 32)
        EMIT(&w->head, SpvOpConstant, type->result, result, (uint32_t)bits, bits >> 32);
    else
        EMIT(&w->head, SpvOpConstant, type->result, result, (uint32_t)bits);
}

SpvId ulong_type(SpirvWriter *w) {
    if (w->ulong) return w->ulong;
    w->ulong = w->next_id++;
    EMIT(&w->head, SpvOpTypeInt, w->ulong, 64, 0);
    return w->ulong;
}

SpvId make_undefined(SpirvWriter *w, SpvId type) {
    EMIT(&w->head, SpvOpUndef, type, w->next_id);
    return w->next_id++;
}

SpvId make_one(SpirvWriter *w, Instruction type) {
    bool is_vector = type->opcode == SpvOpTypeVector;
    SpvId one = w->next_id++;
    emit_scalar(w, is_vector ? definition(w, spirv_word(type, 2)) : type, one, 1);
    if (!is_vector) return one;
    Words operands = words_of(WORD_LIST(type->result, w->next_id));
    for (unsigned i = 0; i < spirv_vector_length(type); i++) add_words(&operands, &one, 1);
    emit(&w->head, SpvOpConstantComposite, operands.items, operands.count);
    return w->next_id++;
}

SpvId compute(SpirvWriter *w, SpvOp opcode, SpvId type, const uint32_t *operands, size_t count) {
    add_words(&w->functions, WORD_LIST((count + 3) << SpvWordCountShift | opcode, type, w->next_id));
    add_words(&w->functions, operands, count);
    return w->next_id++;
}

SpvId compute_standard(SpirvWriter *w, uint32_t function, SpvId type, SpvId left, SpvId right) {
    if (!w->standard_set) {
        w->standard_set = w->next_id++;
        Words operands = words_of(&w->standard_set, 1);
        add_text(&operands, SPIRV_STANDARD_SET);
        emit(&w->head, SpvOpExtInstImport, operands.items, operands.count);
    }
    return COMPUTE(w, SpvOpExtInst, type, w->standard_set, function, left, right);
}

SpvId call_builtin(SpirvWriter *w, const char *mangled_name, SpvId type, const SpvId *arguments, unsigned count) {
    SpvId signature = w->next_id++, function = w->next_id++;
    Words types = words_of(WORD_LIST(signature, type)), call = words_of(&function, 1);
    Words linkage = words_of(WORD_LIST(function, SpvDecorationLinkageAttributes));
    add_text(&linkage, mangled_name);
    add_words(&linkage, WORD_LIST(SpvLinkageTypeImport));
    EMIT(&w->imports, SpvOpFunction, type, function, SpvFunctionControlMaskNone, signature);
    for (unsigned i = 0; i < count; i++) {
        SpvId parameter = w->next_id++;
        add_words(&types, &type_of(w, arguments[i])->result, 1);
        EMIT(&w->imports, SpvOpFunctionParameter, type_of(w, arguments[i])->result, parameter);
    }
    emit(&w->imports, SpvOpFunctionEnd, NULL, 0);
    emit(&w->head, SpvOpTypeFunction, types.items, types.count);
    emit(&w->head, SpvOpDecorate, linkage.items, linkage.count);
    add_words(&call, arguments, count);
    return compute(w, SpvOpFunctionCall, type, call.items, call.count);
}

ByteSpan finish_module(SpirvWriter *w) {
    Words all = words_of(WORD_LIST(SpvMagicNumber, w->old->version, w->old->generator, w->next_id, 0));
    add_words(&all, w->head.items, w->head.count);
    add_words(&all, w->imports.items, w->imports.count);
    add_words(&all, w->functions.items, w->functions.count);
    return (ByteSpan){all.items, all.count * sizeof(uint32_t)};
}
