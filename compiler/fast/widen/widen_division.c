// Widens integer division and remainder. Processors have no vector instruction for them. But a division of doubles is
// exact enough for integers of up to 32 bits, and it never traps, so those are converted, divided and truncated.
#include "compiler/fast/widen/widener.h"

static Value to_double(Widener *w, Value integer, bool is_signed) {
    Type type = with_elements(LLVMTypeOf(integer), LLVMDoubleTypeInContext(w->job->context));
    return LLVMBuildCast(w->b, is_signed ? LLVMSIToFP : LLVMUIToFP, integer, type, "");
}

// Multiplies by a reciprocal that is 2^-40 too large, so that an exact quotient cannot fall just short of its integer.
// Any other quotient is at least 2^-32 of its size below the next integer, and so does not reach it.
static Value divide_by_uniform(Widener *w, Value dividend, Value divisor, bool is_signed) {
    Value number = to_double(w, divisor, is_signed);
    Value reciprocal = LLVMBuildFDiv(w->b, float_constant_of(LLVMTypeOf(number), 1 + 0x1p-40), number, "");
    return LLVMBuildFMul(w->b, to_double(w, dividend, is_signed), broadcast(w, reciprocal), "");
}

Value widen_division(Widener *w, Value division) {
    Builder b = w->b;
    LLVMOpcode opcode = opcode_of(division);
    Value source = operand(division, 1), dividend = vector_of(w, operand(division, 0)), divisor = vector_of(w, source);
    Type type = LLVMTypeOf(dividend);
    if (LLVMIsConstant(source)) return LLVMBuildBinOp(b, opcode, dividend, divisor, "");
    if (element_bits(type) > 32)
        return LLVMBuildBinOp(b, opcode, dividend, blend(w, w->mask, divisor, constant_of(type, 1)), "");
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    Value number = is_uniform(shape(w, source))
                       ? divide_by_uniform(w, dividend, first_of(w, source), is_signed)
                       : LLVMBuildFDiv(b, to_double(w, dividend, is_signed), to_double(w, divisor, is_signed), "");
    Value quotient = LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, number, type, "");
    if (opcode == LLVMSDiv || opcode == LLVMUDiv) return quotient;
    return LLVMBuildSub(b, dividend, LLVMBuildMul(b, quotient, divisor, ""), "");
}
