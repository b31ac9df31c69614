// For WEFT_ZERO_PRIVATE: each variable is zeroed where its life begins. Runs before built-ins are linked, so LLVM
// later drops the zeros that the kernel overwrites.
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

static void zero_after(Job *job, Value instruction, Value variable) {
    Builder b = job->builder;
    position_after(b, instruction);
    uint64_t size = LLVMABISizeOfType(job->target->layout, LLVMGetAllocatedType(variable));
    LLVMBuildMemSet(b, variable, constant_of(integer_type(b, 8), 0), constant64(b, (int64_t)size),
                    LLVMGetAlignment(variable));
}

// After all the variables of its group, so that they stay together at the start of the function.
static Value last_of_group(Value variable) {
    while (LLVMIsAAllocaInst(LLVMGetNextInstruction(variable))) variable = LLVMGetNextInstruction(variable);
    return variable;
}

void zero_private_variables(Job *job) {
    if (!(job->options.safeguards & WEFT_ZERO_PRIVATE)) return;
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (instruction, function) {
            if (LLVMIsAAllocaInst(instruction)) zero_after(job, last_of_group(instruction), instruction);
            if (call_suffix(instruction, "llvm.lifetime.start") && LLVMIsAAllocaInst(operand(instruction, 0)))
                zero_after(job, instruction, operand(instruction, 0));
        }
}
