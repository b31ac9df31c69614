// Settles how floating-point expressions are rounded, so that no later choice can change a result. OpenCL lets a
// compiler fuse a multiplication with an addition, and build options allow it more. LLVM uses that freedom differently
// for each width and each constant, but all candidates for a kernel's code must give the same bits. So this pass takes
// the last of those decisions, and then withdraws the permissions:
//
//     s = fmuladd(a, b, s);           s = fma(a, b, s);      or a * b + s, if the processor has no such instruction
//     t = fast (x * y) - z;           t = fma(x, y, -z);
//
// Requires that the scalar optimisations, which do use the permissions, are done. Guarantees that only the flags which
// rule out NaN and infinity remain. Arithmetic on halves is left to promote_halves.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/ir/build.h"

static bool may_be_fused(Value value) {
    return LLVMIsABinaryOperator(value) && LLVMCanValueUseFastMathFlags(value) &&
           LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract && !has_halves(value);
}

static bool is_fusable_product(Value value) {
    return opcode_of(value) == LLVMFMul && may_be_fused(value) && has_one_use(value);
}

static void fuse_sum(Builder b, Value sum) {
    unsigned side = !is_fusable_product(operand(sum, 0));
    Value product = operand(sum, side);
    if (!is_fusable_product(product)) return;
    position_before(b, sum);
    Value terms[] = {operand(product, 0), operand(product, 1), operand(sum, !side)};
    Value *subtracted = &terms[side ? 0 : 2];
    if (opcode_of(sum) == LLVMFSub) *subtracted = LLVMBuildFNeg(b, *subtracted, "");
    replace_instruction(sum, build_intrinsic_call(b, "llvm.fma", LLVMTypeOf(sum), terms, COUNT_OF(terms)));
    LLVMInstructionEraseFromParent(product);
}

static void settle_multiply_add(const Job *job, Value call) {
    Builder b = job->builder;
    Value x = operand(call, 0), y = operand(call, 1), z = operand(call, 2);
    position_before(b, call);
    replace_instruction(call, job->target->has_fma ? BUILD_INTRINSIC(b, "llvm.fma", LLVMTypeOf(call), x, y, z)
                                                   : LLVMBuildFAdd(b, LLVMBuildFMul(b, x, y, ""), z, ""));
}

void settle_float_arithmetic(Job *job) {
    FOR_EACH_FUNCTION (function, job->module) {
        FOR_EACH_INSTRUCTION (instruction, function) {
            bool is_sum = opcode_of(instruction) == LLVMFAdd || opcode_of(instruction) == LLVMFSub;
            if (is_sum && job->target->has_fma && may_be_fused(instruction))
                fuse_sum(job->builder, instruction);
            else if (call_suffix(instruction, "llvm.fmuladd.") && !has_halves(instruction))
                settle_multiply_add(job, instruction);
        }
        FOR_EACH_INSTRUCTION (instruction, function)
            if (LLVMCanValueUseFastMathFlags(instruction)) bridge_drop_rounding_flags(instruction);
    }
}
