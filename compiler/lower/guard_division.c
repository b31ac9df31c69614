// Makes integer division safe. In OpenCL, dividing by zero, or the lowest integer by -1, gives an unspecified value. In
// LLVM it is undefined behaviour, and on the processor it traps. So the pass replaces such a divisor by 1, before the
// optimiser can reason from it. A uniform divisor stays uniform.
//
//     q = a / d;          q = a / (d == 0 || d == -1 ? 1 : d);  if (d == -1) q = -q;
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
