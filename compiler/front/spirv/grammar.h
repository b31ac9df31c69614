// What the Khronos grammar says about SPIR-V's instructions: their names, and which of their words are the result's
// type, the result and the required operands.
#pragma once

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

// Instructions that Debian 12's grammar does not have yet: X(opcode, name, has a type, has a result, operands). They
// override the grammar's own rows, since Debian 13's gives OpCompositeConstructContinuedINTEL a result by mistake.
#define LATER_INSTRUCTIONS(X)                                                                                          \
    X(4417, TypeUntypedPointerKHR, false, true, 1)                                                                     \
    X(4418, UntypedVariableKHR, true, true, 1)                                                                         \
    X(4419, UntypedAccessChainKHR, true, true, 2)                                                                      \
    X(4420, UntypedInBoundsAccessChainKHR, true, true, 2)                                                              \
    X(4423, UntypedPtrAccessChainKHR, true, true, 3)                                                                   \
    X(4424, UntypedInBoundsPtrAccessChainKHR, true, true, 3)                                                           \
    X(4426, UntypedPrefetchKHR, false, false, 2)                                                                       \
    X(4427, FmaKHR, true, true, 3)                                                                                     \
    X(4433, ExtInstWithForwardRefsKHR, true, true, 2)                                                                  \
    X(5158, PoisonKHR, true, true, 0)                                                                                  \
    X(5159, FreezeKHR, true, true, 1)                                                                                  \
    X(6096, CompositeConstructContinuedINTEL, false, false, 0)                                                         \
    X(6116, ConvertFToBF16INTEL, true, true, 1)                                                                        \
    X(6117, ConvertBF16ToFINTEL, true, true, 1)                                                                        \
    X(6145, ArithmeticFenceEXT, true, true, 1)                                                                         \
    X(6221, SubgroupBlockPrefetchINTEL, false, false, 2)                                                               \
    X(6242, BitwiseFunctionINTEL, true, true, 4)

#define LATER_OPCODE(opcode, name, ...) LaterOp##name = (opcode),
enum { LATER_INSTRUCTIONS(LATER_OPCODE) };
#undef LATER_OPCODE

// Likewise decorations and bits of FPFastMathMode. DPC++ uses an earlier number for HostAccessINTEL too.
enum { LaterDecorationHostAccessINTEL = 6188, LaterDecorationEarlyHostAccessINTEL = 6147 };
enum { LaterFPFastMathModeAllowContractMask = 0x10000, LaterFPFastMathModeAllowReassocMask = 0x20000 };

typedef struct InstructionGrammar {
    uint32_t opcode;
    const char *name;
    bool has_type, has_result;
    unsigned required_operands; // besides those two
} InstructionGrammar;

// Null for an opcode that the grammar lacks.
const InstructionGrammar *grammar_of(uint32_t opcode);

// These give the number as text if it has no name.
const char *opcode_name(uint32_t opcode);
const char *built_in_name(uint32_t built_in);
const char *storage_class_name(uint32_t storage_class);
// The name of an instruction of the set OpenCL.std, such as "s_abs", or null.
const char *standard_instruction_name(uint32_t number);
