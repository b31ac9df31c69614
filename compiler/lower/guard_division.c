// In OpenCL, dividing an integer by zero, or the lowest by -1, gives some value and nothing worse. This makes it so
// before the optimiser can reason from it. A uniform divisor stays uniform.
#include "compiler/ir/build.h"
#include "compiler/lower/passes.h"

static void guard(Builder b, Value division) {
    LLVMOpcode opcode = opcode_of(division);
    position_before(b, division);
    Value divisor = operand(division, 1);
    if (!LLVMIsConstant(divisor)) divisor = LLVMBuildFreeze(b, divisor, "");
    Value safe = build_safe_divisor(b, divisor, opcode == LLVMSDiv || opcode == LLVMSRem);
    if (safe == divisor) return;
    Value result = LLVMBuildBinOp(b, opcode, operand(division, 0), safe, "");
    if (opcode == LLVMSDiv) {
        Value is_minus_one = LLVMBuildICmp(b, LLVMIntEQ, divisor, constant_of(LLVMTypeOf(divisor), -1), "");
        result = LLVMBuildSelect(b, is_minus_one, LLVMBuildNeg(b, result, ""), result, "");
    }
    replace_instruction(division, result);
}

void guard_division(Job *job) {
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (instruction, function)
            if (is_division(instruction)) guard(job->builder, instruction);
}
