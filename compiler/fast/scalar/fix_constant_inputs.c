// Replaces integer arguments and global sizes by the constants that the driver has seen them keep, and optimises again.
// Strides become known, divisions become multiplications, and short loops are unrolled:
//
//     y[i * step] = x[i % n];          y[i] = x[i & 255];          for step = 1 and n = 256
//
// The pass is where the candidates for a kernel's code part, so it also records which inputs could be fixed. Requires
// that floating-point arithmetic is settled.
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/ir/build.h"
#include "compiler/job/llvm_passes.h"

static Value parameter_of_input(const Job *job, unsigned input) {
    return item_parameter(job, input < WEFT_FIRST_ARGUMENT_INPUT ? ITEM_GLOBAL_SIZE + input
                                                                 : ITEM_ARGUMENTS + input - WEFT_FIRST_ARGUMENT_INPUT);
}

// LLVM folds constants without flushing subnormals, and may round arithmetic on halves differently from promote_halves.
static bool folding_is_exact(const Job *job) {
    FOR_EACH_INSTRUCTION (instruction, job->kernel)
        if (call_suffix(instruction, "llvm.fmuladd.")) return false;
    return !job->options.flush_subnormals;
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

void fix_constant_inputs(Job *job) {
    const WeftConstants *constants = &job->options.tuning.constants;
    job->observes_groups = observes_groups(job);
    job->choices.inputs = folding_is_exact(job) ? find_used_integers(job) : 0;
    uint64_t fixed = constants->inputs & job->choices.inputs;
    if (!fixed) return;
    FOR_EACH_INPUT (input, fixed) {
        Value parameter = parameter_of_input(job, (unsigned)input);
        LLVMReplaceAllUsesWith(parameter, constant_of(LLVMTypeOf(parameter), (int64_t)constants->values[input]));
    }
    simplify(job);
    optimise_loops(job);
}
