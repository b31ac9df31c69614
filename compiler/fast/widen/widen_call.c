// Widens calls. An intrinsic becomes its vector form, a function with a body is itself widened, and any other function
// is called for one lane after another.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/widen/lane_loop.h"
#include "compiler/fast/widen/widen.h"
#include "compiler/job/primitives.h"

static Value widen_intrinsic(Widener *w, Value call) {
    unsigned intrinsic = intrinsic_of(call), count = count_operands(call);
    Value arguments[count];
    for (unsigned i = 0; i < count; i++) {
        Value argument = operand(call, i);
        bool stays_scalar = bridge_stays_scalar(intrinsic, i);
        if (stays_scalar && !is_uniform(shape(w, argument))) return repeat_for_lanes(w, call);
        arguments[i] = stays_scalar ? first_of(w, argument) : vector_of(w, argument);
    }
    return build_with_type(w->b, call, wide_type(w, LLVMTypeOf(call)), arguments);
}

static Value call_wide_function(Widener *w, Value call) {
    unsigned count = count_operands(call);
    Value arguments[count + 1];
    Value wide = widen_callee(w, call);
    for (unsigned i = 0; i < count; i++) {
        Value argument = operand(call, i);
        bool stays_scalar = LLVMTypeOf(LLVMGetParam(wide, i)) == LLVMTypeOf(argument);
        arguments[i] = stays_scalar ? first_of(w, argument) : vector_of(w, argument);
    }
    arguments[count] = LLVMBuildSExt(w->b, mask_vector(w, w->mask), wide_type(w, integer_type(w->b, 32)), "");
    return build_call(w->b, wide, arguments);
}

static Value call_for_all_lanes(Widener *w, Value call) {
    if (is_rsqrt_estimate(call)) return target_build_rsqrt_estimate(w->target, w->b, vector_of(w, operand(call, 0)));
    if (bridge_is_elementwise(intrinsic_of(call))) return widen_intrinsic(w, call);
    Value callee = callee_of(call);
    if (callee && !LLVMIsDeclaration(callee) && !has_annotation(callee, ANNOTATION_LANE_BY_LANE))
        return call_wide_function(w, call);
    return repeat_for_lanes(w, call);
}

void widen_call(Widener *w, Value call) {
    if (!call_suffix(call, "llvm.prefetch"))
        define(w, call, (Lanes){.vector = call_for_all_lanes(w, call)});
    else if (shape(w, operand(call, 0)).certain_bits)
        prefetch_lanes(w, first_of(w, operand(call, 0)), shape(w, operand(call, 0)).stride);
}
