// Looks opcodes and enumerants up in the tables that make_grammar.py writes during the build.
#include "compiler/front/spirv/grammar.h"

#include "compiler/base/heap.h"

#include <spirv_grammar.inc>
#include <stddef.h>

typedef struct Name {
    uint32_t number;
    const char *text;
} Name;

#define ROW(...) {__VA_ARGS__},
#define LATER_ROW(opcode, name, ...) {opcode, "Op" #name, __VA_ARGS__},
static const InstructionGrammar instructions[] = {CORE_INSTRUCTIONS(ROW) LATER_INSTRUCTIONS(LATER_ROW)};
static const Name standard_instructions[] = {STANDARD_INSTRUCTIONS(ROW){0}};
static const Name built_ins[] = {BUILT_IN_VARIABLES(ROW){0}};
static const Name storage_classes[] = {STORAGE_CLASSES(ROW){0}};

const InstructionGrammar *grammar_of(uint32_t opcode) {
    static uint16_t places[1 << 16]; // one more than the index of each opcode's row
    if (!places[SpvOpNop])
        for (size_t i = 0; i < sizeof instructions / sizeof *instructions; i++) places[instructions[i].opcode] = i + 1;
    return opcode <= UINT16_MAX && places[opcode] ? &instructions[places[opcode] - 1] : NULL;
}

static const char *find_name(const Name *names, uint32_t number) {
    while (names->text && names->number != number) names++;
    return names->text;
}

static const char *name_or_number(const Name *names, uint32_t number) {
    const char *name = find_name(names, number);
    return name ? name : heap_format("%u", number);
}

const char *opcode_name(uint32_t opcode) {
    const InstructionGrammar *grammar = grammar_of(opcode);
    return grammar ? grammar->name : heap_format("opcode %u", opcode);
}

const char *built_in_name(uint32_t built_in) { return name_or_number(built_ins, built_in); }
const char *storage_class_name(uint32_t storage_class) { return name_or_number(storage_classes, storage_class); }
const char *standard_instruction_name(uint32_t number) { return find_name(standard_instructions, number); }
