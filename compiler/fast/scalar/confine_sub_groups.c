// Keeps sub-groups apart where several share a packet. A kernel that runs in lock step has a whole warp of 32
// work-items in each packet, which is two sub-groups of 16, say. This pass confines each ballot, shuffle, reduction and
// scan to the lanes of the caller's own sub-group. Requires that all calls are inlined.
#include "compiler/fast/scalar/item.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/job/primitives.h"

static Value first_lane_of_sub_group(Job *job, Type type) {
    Value lane = LLVMBuildTruncOrBitCast(job->builder, item_parameter(job, ITEM_LANE), type, "");
    return LLVMBuildAnd(job->builder, lane, constant_of(type, -(int64_t)job->options.sub_group_size), "");
}

static void confine_ballot(Job *job, Value call) {
    Builder b = job->builder;
    Value votes = LLVMBuildLShr(b, build_copy(b, call, (Value[]){operand(call, 0)}),
                                first_lane_of_sub_group(job, LLVMTypeOf(call)), "");
    replace_instruction(call, LLVMBuildAnd(b, votes, constant64(b, (1ll << job->options.sub_group_size) - 1), ""));
}

static void confine(Job *job, Value call) {
    Builder b = job->builder;
    Type type = integer_type(b, 32);
    unsigned size = job->options.sub_group_size;
    position_before(b, call);
    Value lane = LLVMBuildTrunc(b, item_parameter(job, ITEM_LANE), type, "");
    if (is_call_to(call, LANE_PRIMITIVE)) {
        replace_instruction(call, LLVMBuildAnd(b, lane, constant32(b, size - 1), ""));
    } else if (is_call_to(call, SUB_GROUP_ID_PRIMITIVE)) {
        Value packet = LLVMBuildTrunc(b, item_parameter(job, ITEM_PACKET), type, "");
        replace_instruction(call, LLVMBuildAdd(b, LLVMBuildMul(b, packet, constant32(b, WEFT_WARP_SIZE / size), ""),
                                               LLVMBuildUDiv(b, lane, constant32(b, size), ""), ""));
    } else if (is_call_to(call, BALLOT_PRIMITIVE)) {
        confine_ballot(job, call);
    } else if (call_suffix(call, SHUFFLE_PREFIX)) {
        Value source = LLVMBuildAnd(b, operand(call, 1), constant32(b, size - 1), "");
        LLVMSetOperand(call, 1, LLVMBuildOr(b, source, first_lane_of_sub_group(job, type), ""));
    } else if (count_operands(call) == 3 && LLVMIsNull(operand(call, 2))) {
        LLVMSetOperand(call, 2, constant32(b, size));
    }
}

void confine_sub_groups(Job *job) {
    if (!job->runs_in_lock_step || job->options.sub_group_size >= WEFT_WARP_SIZE) return;
    FOR_EACH_INSTRUCTION (call, job->kernel) {
        if (!concerns_sub_groups(call)) continue;
        set_annotation(job->kernel, ANNOTATION_SUB_GROUPS, 1);
        confine(job, call);
    }
}
