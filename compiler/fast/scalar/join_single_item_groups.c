// Lets groups of one work-item share a packet. Programs often choose that size for a CPU, and then use the group's id
// where they would use the global id. The two are equal, and once the first is replaced the kernel can no longer tell
// where groups begin:
//
//     b[row * n + get_group_id(0)] -= t;          b[row * n + get_global_id(0)] -= t;
//
// Such a work-item may instead have a long stretch of memory to itself. So this is done only if there are many groups,
// and neighbouring ones touch neighbouring addresses. Requires that the inputs are marked but not yet fixed, so that
// all candidates decide alike.
#include "compiler/analysis/cost.h"
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/job/llvm_passes.h"

static double cost_with_stride(Job *job, unsigned stride) {
    const Value ids[] = {item_parameter(job, ITEM_GLOBAL_ID), item_parameter(job, ITEM_GROUP_ID)};
    for (unsigned i = 0; stride && i < COUNT_OF(ids); i++) set_annotation(ids[i], ANNOTATION_STRIDE, stride);
    double cost = memory_cost(analyse_divergence(&job->arena, job->kernel, SCOPE_PACKET), job->target);
    for (unsigned i = 0; i < COUNT_OF(ids); i++) remove_annotation(ids[i], ANNOTATION_STRIDE);
    return cost;
}

void join_single_item_groups(Job *job) {
    if (!job->options.optimise || !has_single_item_groups(job) || !assumes(job, WEFT_ASSUME_NO_OFFSET)) return;
    if (job->options.variant.extent[0] != WEFT_EXTENT_WHOLE || !observes_groups(job) || shares_in_groups(job)) return;
    normalise_function(job, job->kernel);
    if (cost_with_stride(job, 1) > 1.5 * cost_with_stride(job, 0)) return;
    for (unsigned d = 0; d < 3; d++)
        LLVMReplaceAllUsesWith(item_parameter(job, ITEM_GROUP_ID + d), item_parameter(job, ITEM_GLOBAL_ID + d));
}
