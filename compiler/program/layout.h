// Where variables lie in a kernel's local memory, and in a program's block of variables.
#pragma once

#include "compiler/program/symbols.h"

typedef struct Slot {
    Value variable;
    uint64_t offset, size, alignment;
} Slot;

typedef struct VariableLayout {
    Slot *slots; // by rising offset
    size_t count;
    uint64_t size; // UINT64_MAX if that is too small to say it
} VariableLayout;

// The local variables that a kernel reaches.
VariableLayout layout_local_variables(const ReachableSymbols *kernel);

// The variables that all kernels of a program must share: those that can change, and any that an initialiser
// ties to them. Other constants stay with each kernel's code. No function's body affects the result.
VariableLayout layout_program_variables(LLVMModuleRef module);

// Deletes the layout's variables. Each function that used one finds it at an address built in its entry block.
typedef Value BuildAddress(Builder b, const Slot *slot);
void move_variables(Builder b, const VariableLayout *layout, BuildAddress *build_address);
