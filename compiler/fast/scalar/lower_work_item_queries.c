// Replaces the primitives behind get_global_id, get_local_size and the like by the item function's parameters, or by
// constants where the variant fixes them. Requires that all calls are inlined.
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/job/primitives.h"

static const struct {
    const char *name;
    ItemParameter parameter;
} queries[] = {
    {GLOBAL_ID_PRIMITIVE, ITEM_GLOBAL_ID},
    {LOCAL_ID_PRIMITIVE, ITEM_LOCAL_ID},
    {GROUP_ID_PRIMITIVE, ITEM_GROUP_ID},
    {LOCAL_SIZE_PRIMITIVE, ITEM_LOCAL_SIZE},
    {ENQUEUED_LOCAL_SIZE_PRIMITIVE, ITEM_ENQUEUED_SIZE},
    {GLOBAL_SIZE_PRIMITIVE, ITEM_GLOBAL_SIZE},
    {GLOBAL_OFFSET_PRIMITIVE, ITEM_GLOBAL_OFFSET},
    {GROUP_COUNT_PRIMITIVE, ITEM_GROUP_COUNT},
    {LANE_PRIMITIVE, ITEM_LANE},
    {SUB_GROUP_ID_PRIMITIVE, ITEM_PACKET},
    {LAUNCH_PRIMITIVE, ITEM_LAUNCH},
    {WORKER_PRIMITIVE, ITEM_WORKER},
    {COLLECTIVE_SLOT_PRIMITIVE, ITEM_COLLECTIVE_SLOT},
};

static Value value_of(const Job *job, unsigned parameter) {
    Value known = known_item_parameter(job, parameter);
    return known ? known : item_parameter(job, parameter);
}

static Value answer(Job *job, Value call, ItemParameter parameter) {
    Builder b = job->builder;
    Value value = value_of(job, parameter);
    if (parameter >= ITEM_LAUNCH) return value;
    if (parameter >= ITEM_LANE) return LLVMBuildTrunc(b, value, LLVMTypeOf(call), "");
    for (unsigned d = 1; d < 3; d++)
        value = LLVMBuildSelect(b, LLVMBuildICmp(b, LLVMIntEQ, operand(call, 0), constant32(b, d), ""),
                                value_of(job, parameter + d), value, "");
    return value;
}

static void answer_query(Job *job, Value call) {
    position_before(job->builder, call);
    if (concerns_sub_groups(call)) set_annotation(job->kernel, ANNOTATION_SUB_GROUPS, 1);
    if (is_call_to(call, LANE_COUNT_PRIMITIVE)) {
        replace_instruction(call, constant32(job->builder, job->options.sub_group_size));
    } else if ((is_barrier(call) || is_lock_step(call)) && has_single_item_groups(job)) {
        LLVMInstructionEraseFromParent(call);
    } else if (is_barrier(call)) {
        // Each copy of a barrier would begin a region of its own.
        add_attribute(callee_of(call), "noduplicate", 0);
    } else {
        for (unsigned i = 0; i < COUNT_OF(queries); i++)
            if (is_call_to(call, queries[i].name)) {
                replace_instruction(call, answer(job, call, queries[i].parameter));
                return;
            }
    }
}

void lower_work_item_queries(Job *job) {
    FOR_EACH_INSTRUCTION (instruction, job->kernel)
        if (call_suffix(instruction, PRIMITIVE_PREFIX)) answer_query(job, instruction);
}
