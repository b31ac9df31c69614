// Widens integer division and remainder. Processors have no vector instruction for them. But a division of doubles is
// exact enough for integers of up to 32 bits, and it never traps, so those are converted, divided and truncated.
// Integers of 64 bits take two such steps and a correction.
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

// Divides unsigned integers of 64 bits. The reciprocal is made smaller by more than all roundings can add, so no
// estimate is too large. The first leaves a remainder of under 2^16 divisors, and the second is at most one short.
static Value divide_long(Widener *w, Value dividend, Value divisor, bool gives_remainder) {
    Builder b = w->b;
    Type type = LLVMTypeOf(dividend);
    Value number = to_double(w, divisor, false);
    Value reciprocal = LLVMBuildFDiv(b, float_constant_of(LLVMTypeOf(number), 1 - 0x1p-50), number, "");
    if (LLVMTypeOf(divisor) != type) reciprocal = broadcast(w, reciprocal), divisor = broadcast(w, divisor);
    Value quotient = LLVMConstNull(type), rest = dividend;
    for (unsigned step = 0; step < 2; step++) {
        Value estimate = LLVMBuildFPToUI(b, LLVMBuildFMul(b, to_double(w, rest, false), reciprocal, ""), type, "");
        quotient = LLVMBuildAdd(b, quotient, estimate, "");
        rest = LLVMBuildSub(b, rest, LLVMBuildMul(b, estimate, divisor, ""), "");
    }
    if (gives_remainder) return BUILD_INTRINSIC(b, "llvm.umin", type, rest, LLVMBuildSub(b, rest, divisor, ""));
    return LLVMBuildAdd(b, quotient, LLVMBuildZExt(b, LLVMBuildICmp(b, LLVMIntUGE, rest, divisor, ""), type, ""), "");
}

static Value magnitude_of(Builder b, Value integer) {
    return BUILD_INTRINSIC(b, "llvm.abs", LLVMTypeOf(integer), integer, constant_of(integer_type(b, 1), false));
}

static Value widen_long_division(Widener *w, Value division) {
    Builder b = w->b;
    LLVMOpcode opcode = opcode_of(division);
    bool gives_remainder = opcode == LLVMSRem || opcode == LLVMURem;
    Value source = operand(division, 1), dividend = vector_of(w, operand(division, 0));
    Value divisor = is_uniform(shape(w, source)) ? first_of(w, source) : vector_of(w, source);
    if (opcode == LLVMUDiv || opcode == LLVMURem) return divide_long(w, dividend, divisor, gives_remainder);
    Value result = divide_long(w, magnitude_of(b, dividend), magnitude_of(b, divisor), gives_remainder);
    Value signs = gives_remainder ? dividend : LLVMBuildXor(b, dividend, vector_of(w, source), "");
    return LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntSLT, signs, LLVMConstNull(LLVMTypeOf(signs)), ""),
                           LLVMBuildNeg(b, result, ""), result, "");
}

Value widen_division(Widener *w, Value division) {
    Builder b = w->b;
    LLVMOpcode opcode = opcode_of(division);
    Value source = operand(division, 1), dividend = vector_of(w, operand(division, 0)), divisor = vector_of(w, source);
    Type type = LLVMTypeOf(dividend);
    int64_t constant;
    bool is_shift = is_constant_integer(source, &constant) && is_power_of_two((uint64_t)constant);
    if (element_bits(type) == 64 && w->target->has_long_conversions && !is_shift)
        return widen_long_division(w, division);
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
