// Puts the iterations of loops on the vector lanes, in code that runs one work-item at a time. That suits a
// launch with few work-items, and work-items that each read along their own stretch of memory:
//
//     for (j = 0; j < n; j++) s += row[j];          for (j = 0; j < n; j += 16) sums += row[j : j + 16];
//
// LLVM's loop vectoriser does the work. It reorders sums of integers but not of floats, so results do not change.
// Requires that floating-point arithmetic is settled, and that the regions are inlined into the group function.
#include "compiler/bridge/scalar_evolution.h"
#include "compiler/fast/groups/passes.h"
#include "compiler/ir/build.h"
#include "compiler/job/llvm_passes.h"

// LLVM 22's instcombine merges a masked load into a select that uses it, even if a store lies between the two. It does
// not look through a freeze.
static void freeze_masked_loads(Builder b, Value function) {
    FOR_EACH_INSTRUCTION (load, function) {
        if (!call_suffix(load, "llvm.masked.load.")) continue;
        position_after(b, load);
        Value frozen = LLVMBuildFreeze(b, load, "");
        LLVMReplaceAllUsesWith(load, frozen);
        LLVMSetOperand(frozen, 0, load);
    }
}

static void vectorise_function(Job *job, Value function) {
    run_llvm_passes(job, function, "instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm,indvars)");
    bridge_keep_wrapping_loops_scalar(function);
    run_llvm_passes(job, function, "loop-vectorize,loop-load-elim");
    freeze_masked_loads(job->builder, function);
    run_llvm_passes(job, function,
                    "instcombine<no-verify-fixpoint>,simplifycfg,loop-unroll<O2>,loop-mssa(licm),early-cse,adce");
}

void vectorise_loops(Job *job) {
    // A scalar kernel that the user asked for stays so. Nor may the iterations of a waiting loop be run together.
    if (!job->options.optimise || job->options.width == 1 || job->waiting.within_regions) return;
    FOR_EACH_FUNCTION (function, job->module)
        if (function == job->kernel ? job->packing.width == 1 : has_annotation(function, ANNOTATION_LANE_BY_LANE))
            vectorise_function(job, function);
}
