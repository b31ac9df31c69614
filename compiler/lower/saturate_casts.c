// Makes every cast from floating point to integer saturate, as it does on GPUs: a number beyond the integer's range
// gives the nearest end of that range, and NaN gives zero. OpenCL C leaves those results open, but kernels index tables
// with them. The pass runs before the built-ins are linked, since their own casts are always in range.
//
// LLVM's x86 back end takes vectors of llvm.fptosi.sat apart, so the pass writes comparisons and selections instead.
#include "compiler/ir/build.h"
#include "compiler/lower/passes.h"

#include <float.h>
#include <math.h>

static Value select_if(Builder b, Value number, LLVMRealPredicate predicate, Value bound, Value chosen, Value other) {
    return LLVMBuildSelect(b, LLVMBuildFCmp(b, predicate, number, bound, ""), chosen, other, "");
}

static Value build_saturated(Builder b, Value number, Type result, bool is_signed) {
    if (has_halves(number))
        number = LLVMBuildFPExt(b, number, with_elements(result, LLVMFloatTypeInContext(LLVMGetBuilderContext(b))), "");
    Type type = LLVMTypeOf(number);
    int value_bits = (int)element_bits(result) - is_signed;
    bool holds_highest = value_bits <= (element_bits(type) == 32 ? FLT_MANT_DIG : DBL_MANT_DIG);
    double beyond = ldexp(1, value_bits);
    Value low = float_constant_of(type, is_signed ? -beyond : 0),
          high = float_constant_of(type, beyond - holds_highest);

    // NaN fails the first comparison, and so becomes the lowest value.
    Value clamped = select_if(b, number, LLVMRealOGT, low, number, low);
    if (holds_highest) clamped = select_if(b, clamped, LLVMRealOLT, high, clamped, high);
    Value integer = LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, clamped, result, "");
    if (!holds_highest) {
        Value highest = LLVMBuildLShr(b, LLVMConstAllOnes(result), constant_of(result, is_signed), "");
        integer = select_if(b, number, LLVMRealOGE, high, highest, integer);
    }
    return is_signed ? select_if(b, number, LLVMRealUNO, number, LLVMConstNull(result), integer) : integer;
}

void saturate_casts(Job *job) {
    FOR_EACH_FUNCTION (function, job->module)
        FOR_EACH_INSTRUCTION (cast, function) {
            bool is_signed = opcode_of(cast) == LLVMFPToSI || call_suffix(cast, "llvm.fptosi.sat.");
            if (!is_signed && opcode_of(cast) != LLVMFPToUI && !call_suffix(cast, "llvm.fptoui.sat.")) continue;
            position_before(job->builder, cast);
            replace_instruction(cast, build_saturated(job->builder, operand(cast, 0), LLVMTypeOf(cast), is_signed));
        }
}
