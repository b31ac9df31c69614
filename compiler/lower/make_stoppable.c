// For WEFT_STOPPABLE: no loop goes round again once the launch must stop. Every cycle has a jump to a block that
// comes no later in the function, so those jumps are tested. It runs late, where it disturbs no other pass.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/passes.h"
#include "compiler/plain/plain.h"

static List backward_jumps(Job *job, Value function) {
    List jumps = {0};
    Map seen = {0};
    FOR_EACH_LABEL (label, function) {
        map_set(&job->arena, &seen, label, label);
        Value jump = LLVMGetBasicBlockTerminator(label);
        bool goes_back = false;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
            goes_back |= map_get(&seen, LLVMGetSuccessor(jump, i)) != NULL;
        if (goes_back) list_add(&job->arena, &jumps, jump);
    }
    return jumps;
}

// Only the group function has loops of the kernel's, and it may simply return.
static void test_in_group_function(Job *job, Value jump) {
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

static void test_on_fibre(Job *job, Value jump) {
    position_before(job->builder, jump);
    build_service_call(job->builder, offsetof(WeftPlainServices, stop_if_told), LLVMVoidTypeInContext(job->context),
                       NULL, 0);
}

void make_stoppable(Job *job) {
    if (!(job->options.safeguards & WEFT_STOPPABLE)) return;
    FOR_EACH_FUNCTION (function, job->module) {
        if (!job->options.is_plain && function != job->kernel) continue;
        List jumps = backward_jumps(job, function);
        FOR_EACH (Value, jump, jumps) (job->options.is_plain ? test_on_fibre : test_in_group_function)(job, jump);
    }
}
