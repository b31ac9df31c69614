// Writes a new SPIR-V module while an old one is read. Ids keep their meanings, and new ones follow the old bound.
#pragma once

#include "compiler/front/spirv/spirv_module.h"
#include "compiler/ir/ir.h"

typedef const SpirvInstruction *Instruction;

typedef struct Words {
    uint32_t *items;
    size_t count;
} Words;

// The translator takes the declarations of the head in any order that defines before it uses, and repeated types too.
typedef struct SpirvWriter {
    const SpirvModule *old;
    Words head;    // all that comes before the first function
    Words imports; // the functions that call_builtin() declares
    Words functions;
    SpvId next_id;
    SpvId ulong, standard_set; // made on first need
} SpirvWriter;

static inline Instruction definition(const SpirvWriter *w, SpvId id) { return spirv_definition(w->old, id); }
static inline Instruction type_of(const SpirvWriter *w, SpvId value) {
    return definition(w, definition(w, value)->type);
}
// Of a scalar, or of a vector's components.
unsigned width_of(const SpirvWriter *w, Instruction type);

#define WORD_LIST(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

void emit(Words *section, SpvOp opcode, const uint32_t *operands, size_t count);
#define EMIT(section, opcode, ...) emit(section, opcode, WORD_LIST(__VA_ARGS__))
void emit_scalar(SpirvWriter *w, Instruction type, SpvId result, uint64_t bits);

// These add to the head.
SpvId ulong_type(SpirvWriter *w);
SpvId make_undefined(SpirvWriter *w, SpvId type);
SpvId make_one(SpirvWriter *w, Instruction type); // an integer, or a vector that repeats it

// These add to the current function, and give the result.
SpvId compute(SpirvWriter *w, SpvOp opcode, SpvId type, const uint32_t *operands, size_t count);
#define COMPUTE(w, opcode, type, ...) compute(w, opcode, type, WORD_LIST(__VA_ARGS__))
SpvId compute_standard(SpirvWriter *w, uint32_t function, SpvId type, SpvId left, SpvId right); // of OpenCL.std
SpvId call_builtin(SpirvWriter *w, const char *mangled_name, SpvId type, const SpvId *arguments, unsigned count);

ByteSpan finish_module(SpirvWriter *w);
