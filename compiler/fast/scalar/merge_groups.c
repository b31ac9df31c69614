// Lets one packet span several work-groups, when the groups are too small to fill it and their work-items share
// nothing. The local and group ids are then computed from the global id, so the kernel no longer depends on where
// groups begin:
//
//     get_local_id(0), get_group_id(0)          global_id % 4, global_id / 4          for groups of 4
//
// Requires that the work-item queries have been lowered.
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/job/llvm_passes.h"

void merge_groups(Job *job) {
    Builder b = job->builder;
    const uint32_t *size = job->options.variant.group_size;
    if (!size[0] || size[0] >= job->target->vector_bits / 32 || shares_in_groups(job)) return;
    position_before(b, first_instruction(job->kernel));
    for (unsigned d = 0; d < 3; d++) {
        Value id = item_parameter(job, ITEM_GLOBAL_ID + d);
        if (!assumes(job, WEFT_ASSUME_NO_OFFSET))
            id = LLVMBuildSub(b, id, item_parameter(job, ITEM_GLOBAL_OFFSET + d), "");
        LLVMReplaceAllUsesWith(item_parameter(job, ITEM_LOCAL_ID + d),
                               LLVMBuildURem(b, id, constant64(b, size[d]), ""));
        LLVMReplaceAllUsesWith(item_parameter(job, ITEM_GROUP_ID + d),
                               LLVMBuildUDiv(b, id, constant64(b, size[d]), ""));
    }
    run_llvm_passes(job, job->kernel, "instcombine<no-verify-fixpoint>");
}
