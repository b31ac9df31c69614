// In OpenCL, dividing an integer by zero, or the lowest by -1, gives some value and nothing worse. This makes it so
// before the optimiser can reason from it. A uniform divisor stays uniform.
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

static void guard(Builder b, Value division) {
    LLVMOpcode opcode = opcode_of(division);
    Type type = LLVMTypeOf(division);
    position_before(b, division);
    Value divisor = operand(division, 1), one = constant_of(type, 1);
    if (!LLVMIsConstant(divisor)) divisor = LLVMBuildFreeze(b, divisor, "");
    Value is_unsafe = LLVMBuildIsNull(b, divisor, ""), is_minus_one = NULL;
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        is_minus_one = LLVMBuildICmp(b, LLVMIntEQ, divisor, constant_of(type, -1), "");
        is_unsafe = LLVMBuildOr(b, is_unsafe, is_minus_one, "");
    }
    if (LLVMIsNull(is_unsafe)) return;
    LLVMSetOperand(division, 1, LLVMBuildSelect(b, is_unsafe, one, divisor, ""));
    if (opcode != LLVMSDiv) return;
    Value dividend = operand(division, 0);
    LLVMSetOperand(division, 0, LLVMBuildSelect(b, is_minus_one, LLVMBuildNeg(b, dividend, ""), dividend, ""));
}

void guard_division(Job *job) {
    FOR_EACH_INSTRUCTION (instruction, job->kernel)
        if (is_division(instruction)) guard(job->builder, instruction);
}
