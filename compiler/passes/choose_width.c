// Decides how many work-items share a packet. Requires normal form, and the dimension chosen.
#include "compiler/ir/address.h"
#include "compiler/passes/item.h"
#include "compiler/passes/passes.h"
#include "compiler/primitives.h"
#include "compiler/vectorise/cost.h"
#include "compiler/vectorise/widen.h"







static bool polls_memory(Value instruction) {
    if (!pointer_of(instruction) || space_of(pointer_of(instruction)) == SPACE_PRIVATE) return false;
    if (LLVMIsALoadInst(instruction)) return is_atomic(instruction) || LLVMGetVolatile(instruction);
    if (!LLVMIsAAtomicRMWInst(instruction)) return LLVMIsAAtomicCmpXchgInst(instruction);
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(instruction);
    return operation == LLVMAtomicRMWBinOpXchg || operation == LLVMAtomicRMWBinOpOr ||
           LLVMIsNull(operand(instruction, 1));
}

static bool decides_branch(const Flow *flow, const Block *loop, Value value, unsigned depth) {
    FOR_EACH_USE (use, value) {
        Value user = LLVMGetUser(use);
        if (defines(flow, loop, user) &&
            (LLVMIsABranchInst(user) || (depth && decides_branch(flow, loop, user, depth - 1))))
            return true;
    }
    return false;
}

// A lane that spins on a lock would keep the lane that holds it from going on.
static bool may_spin(const Flow *flow) {
    FOR_EACH_BLOCK (block, flow)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (block->loop && polls_memory(instruction) && decides_branch(flow, block->loop, instruction, 4))
                return true;
    return false;
}

static unsigned group_volume(const Job *job) {
    return known_length(job, 0) * known_length(job, 1) * known_length(job, 2);
}

static const char *reason_to_stay_scalar(Job *job, const Analysis *analysis) {
    if (job->options.width == 1) return "that width was asked for";
    if (group_volume(job) == 1) return "there is only one work-item at a time";
    if (may_spin(&analysis->flow)) return "a loop may wait for another work-item";
    if (!job->options.width && is_better_scalar(analysis)) return "its hottest loop only gathers, and for a different time in each lane";
    FOR_EACH_FUNCTION (function, job->module)
        if (widening_obstacle(function)) return widening_obstacle(function);
    return NULL;
}

static unsigned fit_width(const Job *job, unsigned width) {
    unsigned native = job->target->vector_bits / 32, dimension = job->packing.dimension;
    unsigned length = job->packing.is_linear ? group_volume(job) : known_length(job, dimension);
    if (!length)
        return job->options.variant.extent[dimension] == WEFT_EXTENT_WHOLE && job->packing.has_any_tile ? width
               : is_short(job, dimension) ? MIN(width, WEFT_NARROW_EXTENT / 2)
                                          : MIN(width, job->packing.has_any_tile ? 4 * native : 2 * native);
    while (width >= 2 * length || (width > native && length % width)) width /= 2;
    return width;
}

// Rewrites the ids in terms of the linear one.
static void pack_linearly(Job *job) {
    Builder b = job->builder;
    Type narrow = integer_type(b, 32);
    position_before(b, first_instruction(job->kernel));
    Value first = LLVMBuildMul(b, item_parameter(job, ITEM_PACKET), constant64(b, job->packing.width), "");
    Value rest = LLVMBuildTrunc(b, LLVMBuildAdd(b, first, item_parameter(job, ITEM_LANE), ""), narrow, "");
    for (unsigned d = 0; d < 3; d++) {
        Value size = known_item_parameter(job, ITEM_LOCAL_SIZE + d);
        size = LLVMBuildTrunc(b, size ? size : item_parameter(job, ITEM_LOCAL_SIZE + d), narrow, "");
        Value id = LLVMBuildZExt(b, LLVMBuildURem(b, rest, size, ""), integer_type(b, 64), "");
        rest = LLVMBuildUDiv(b, rest, size, "");
        // The global id that is passed is now that of the group's first work-item.
        Value origin = item_parameter(job, ITEM_GLOBAL_ID + d), global = LLVMBuildAdd(b, id, id, "");
        LLVMReplaceAllUsesWith(item_parameter(job, ITEM_LOCAL_ID + d), id);
        LLVMReplaceAllUsesWith(origin, global);
        LLVMSetOperand(global, 0, origin);
        remove_fact(origin, FACT_STRIDE);
    }
    run_stock_passes(job, job->kernel, "instcombine<no-verify-fixpoint>");
    normalise_function(job, job->kernel);
}

void choose_width(Job *job) {
    Packing *packing = &job->packing;
    const Analysis *analysis = analyse(&job->arena, job->kernel, SCOPE_PACKET);
unsigned length = known_length(job, packing->dimension);
    bool has_one_row = known_length(job, 1) == 1 && known_length(job, 2) == 1;

    if (uses_sub_groups(job)) {
        packing->width = job->options.sub_group_size;
        packing->is_linear = !has_one_row && (!length || length % packing->width);
    } else if ((packing->reason = reason_to_stay_scalar(job, analysis))) {
        packing->width = 1;
    } else {
        packing->is_linear =
            !packing->has_any_tile && !has_one_row && length && length < job->target->vector_bits / 64 + 1;
        packing->width =
            job->options.width ? job->options.width : fit_width(job, preferred_width(analysis, job->target));
        if (packing->width == 1) packing->reason = "its own vectors fill the registers";
    }
    if (packing->is_linear) {
        length = group_volume(job);
        pack_linearly(job);
    }
    bool is_whole = packing->has_any_tile && job->options.variant.extent[packing->dimension] == WEFT_EXTENT_WHOLE;
    packing->has_tail = packing->width > 1 && !is_whole && (!length || length % packing->width);
}
