// Makes a kernel end soon after its context is terminated (WEFT_STOPPABLE): each loop tests WeftLaunch.must_stop before
// it repeats, and returns if that is set. The pass runs late, where it disturbs no other. By then all of the
// kernel's loops are in the group function.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/groups/passes.h"
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"

static void test_before(Job *job, Value jump) {
    Builder b = job->builder;
    Label before = LLVMGetInstructionParent(jump), after = bridge_split_block(jump);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(b, before);
    Value field = build_field(b, LLVMGetParam(job->kernel, 0), offsetof(WeftLaunch, must_stop));
    Value must_stop = build_load(b, integer_type(b, 32), build_load(b, pointer_type(b, SPACE_GLOBAL), field, 8), 4);
    LLVMSetOrdering(must_stop, LLVMAtomicOrderingMonotonic);
    Label stop = add_label(b, "stop");
    build_likely_branch(b, LLVMBuildIsNull(b, must_stop, ""), after, stop);
    LLVMPositionBuilderAtEnd(b, stop);
    LLVMBuildRetVoid(b);
}

void make_stoppable(Job *job) {
    if (!(job->options.safeguards & WEFT_STOPPABLE)) return;
    List jumps = backward_jumps(&job->arena, job->kernel);
    FOR_EACH (Value, jump, jumps) test_before(job, jump);
}
