// Replaces integer arguments and global sizes by the constants that the driver has seen them keep, and optimises again.
// Strides become known, divisions become multiplications, and short loops are unrolled:
//
//     y[i * step] = x[i % n];          y[i] = x[i & 255];          for step = 1 and n = 256
//
// This is where the candidates for a kernel's code part. Before it, mark_inputs records which inputs could be fixed,
// and marks those that are probably 1, such as the increments of BLAS. Requires that floating-point arithmetic is
// settled.
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/ir/build.h"
#include "compiler/job/llvm_passes.h"

static Value parameter_of_input(const Job *job, unsigned input) {
    return item_parameter(job, input < WEFT_FIRST_ARGUMENT_INPUT ? ITEM_GLOBAL_SIZE + input
                                                                 : ITEM_ARGUMENTS + input - WEFT_FIRST_ARGUMENT_INPUT);
}

// Whether the value is a float that could become a constant without any arithmetic being folded.
static bool may_become_float_constant(Value value) {
    Type element = element_of(LLVMTypeOf(value));
    if (!element_bits(element) || is_integer(element) || is_pointer(element)) return false;
    return !LLVMIsABinaryOperator(value) && !LLVMIsACallInst(value);
}

// Hides such floats from the optimiser, behind a call that gives its argument back. LLVM does not fold constants as the
// processor computes them: it keeps subnormals, makes other NaNs, and rounds a multiply-add of halves once.
static void fence_floats(Job *job) {
    FOR_EACH_INSTRUCTION (value, job->kernel) {
        if (!may_become_float_constant(value)) continue;
        position_after(job->builder, value);
        Value fence = BUILD_INTRINSIC(job->builder, "llvm.arithmetic.fence", LLVMTypeOf(value), value);
        LLVMReplaceAllUsesWith(value, fence);
        LLVMSetOperand(fence, 0, value);
    }
}

// Only the floats that have become constants stay hidden.
static void remove_needless_fences(Job *job) {
    FOR_EACH_INSTRUCTION (fence, job->kernel)
        if (call_suffix(fence, "llvm.arithmetic.fence") && !LLVMIsConstant(operand(fence, 0)))
            replace_instruction(fence, operand(fence, 0));
}

static uint64_t find_used_integers(const Job *job) {
    uint64_t inputs = 0;
    size_t count = MIN(WEFT_FIRST_ARGUMENT_INPUT + job->description.argument_count, WEFT_INPUT_COUNT);
    for (unsigned input = 0; input < count; input++) {
        Value parameter = parameter_of_input(job, input);
        if (is_integer(LLVMTypeOf(parameter)) && is_used(parameter)) inputs |= 1ull << input;
    }
    return inputs;
}

void mark_inputs(Job *job) {
    job->choices.inputs = find_used_integers(job);
    FOR_EACH_INPUT (input, job->options.likely_ones & job->choices.inputs)
        set_annotation(parameter_of_input(job, (unsigned)input), ANNOTATION_LIKELY_ONE, 1);
}

void fix_constant_inputs(Job *job) {
    const WeftConstants *constants = &job->options.tuning.constants;
    job->observes_groups = observes_groups(job);
    uint64_t fixed = constants->inputs & job->choices.inputs;
    if (!fixed) return;
    fence_floats(job);
    FOR_EACH_INPUT (input, fixed) {
        Value parameter = parameter_of_input(job, (unsigned)input);
        LLVMReplaceAllUsesWith(parameter, constant_of(LLVMTypeOf(parameter), (int64_t)constants->values[input]));
    }
    simplify(job);
    optimise_loops(job);
    remove_needless_fences(job);
}
