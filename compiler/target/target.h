// Describes the processor that code is made for, and builds the few operations that differ between processors. Passes
// ask this interface and never name an instruction set.
#pragma once

#include "compiler/bridge/back_end.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

// What the vectoriser's cost model knows of the processor.
typedef struct Costs {
    unsigned spaced_access, gathered_access; // where a contiguous access costs 1
    unsigned operations_per_gather;          // the vector operations that take as long, for a lane, as its own load
    unsigned operations_a_cycle;
    unsigned simple_latency, arithmetic_latency, division_latency; // in cycles; the second is of floats and products
} Costs;

typedef struct Target {
    LLVMTargetMachineRef machine;
    LLVMTargetDataRef layout;
    const char *triple;
    BackEndOmissions omissions; // the parts of the back end that can make wrong code
    Costs costs;
    unsigned vector_bits;
    unsigned vector_registers;
    unsigned stack_register; // as DWARF numbers it
    unsigned largest_page;   // in bytes
    bool has_fma;
    bool has_half_conversions; // to and from float
    bool has_half_arithmetic;
    bool has_long_conversions; // between vectors of doubles and of 64-bit integers
    bool has_mask_registers;   // and with them cheap masked accesses of every size, and scatters
    bool has_masked_loads;     // of 32 and 64 bits
    bool has_gather;
    bool has_permutation;   // of 32-bit elements, in an order that is known only at run time
    bool has_weak_ordering; // other threads may see a thread's stores out of order
} Target;

extern const char target_highest_level[];

// `instruction_set` is a level of the platform's ABI, such as "x86-64-v3". False if there is no such level.
bool target_open(Target *target, const char *instruction_set, bool optimise);

// Lets a function use the whole of the target's vector registers.
void target_adopt_function(const Target *target, LLVMValueRef function);

// The processor's quick approximation of 1 / sqrt(x), for a float or for a vector of floats whose length is a power of
// two.
LLVMValueRef target_build_rsqrt_estimate(const Target *target, LLVMBuilderRef builder, LLVMValueRef x);

// Permutes the 32-bit elements of one register. Only the low bits of each index count.
LLVMValueRef target_build_permutation(LLVMBuilderRef builder, LLVMValueRef vector, LLVMValueRef indices);

// Builds a replacement before an instruction that the back end would handle badly. Null for any other.
LLVMValueRef target_rewrite(LLVMBuilderRef builder, LLVMValueRef instruction);
