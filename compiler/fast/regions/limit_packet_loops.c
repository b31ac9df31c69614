// Skips the packets that have nothing to do in a region. In a tree reduction, for example, only the first few
// work-items are active between two barriers. A condition on the local id around all that a region does becomes a bound
// on the loop over its packets:
//
//     for each packet: if (lid < k) work;          for each packet that starts below k: if (lid < k) work;
//
// The region stores k in the group's state, where that loop reads it. The first packet of a row always runs, so the
// region's uniform work is still done. Requires regions in normal form, and keeps that form.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/regions/passes.h"
#include "compiler/fast/regions/region.h"
#include "compiler/ir/address.h"

typedef struct Limiter {
    Job *job;
    const Divergence *analysis;
    Value function, id;
} Limiter;

// Whether it makes no difference how many work-items run the block.
static bool has_no_effect(const Limiter *limiter, const Block *block) {
    FOR_EACH_IN_BLOCK (instruction, block->label) {
        if (!bridge_may_write(instruction)) continue;
        if (!LLVMIsAStoreInst(instruction) || !is_uniform(shape_of(limiter->analysis, operand(instruction, 0))))
            return false;
        if (underlying_object(pointer_of(instruction)) != LLVMGetParam(limiter->function, ITEM_STATE)) return false;
    }
    return true;
}

// The same for all blocks from this one to the function's end, or backwards to its start.
static bool has_no_effect_from(const Limiter *limiter, const Block *block, bool backwards, bool *seen) {
    if (seen[block->index]) return true;
    seen[block->index] = true;
    if (!has_no_effect(limiter, block) || block->loop || schedule_of(limiter->analysis, block)->diverges) return false;
    FOR_EACH (Block *, next, backwards ? block->predecessors : block->successors)
        if (!has_no_effect_from(limiter, next, backwards, seen)) return false;
    return true;
}

static bool is_id(const Limiter *limiter, Value value) {
    while ((opcode_of(value) == LLVMTrunc && element_bits(LLVMTypeOf(value)) >= 32) || opcode_of(value) == LLVMZExt)
        value = operand(value, 0);
    return value == limiter->id;
}

// The id from which on the condition never has the wanted value, or null.
static Value build_limit(const Limiter *limiter, Value condition, bool wanted) {
    Builder b = limiter->job->builder;
    Value parts[2];
    if (split_conjunction(condition, wanted, parts)) {
        Value limit = build_limit(limiter, parts[0], wanted);
        return limit ? limit : build_limit(limiter, parts[1], wanted);
    }
    if (!LLVMIsAICmpInst(condition)) return NULL;
    unsigned side = is_id(limiter, operand(condition, 1));
    Value bound = operand(condition, !side);
    if (!is_id(limiter, operand(condition, side)) || !is_uniform(shape_of(limiter->analysis, bound))) return NULL;
    LLVMIntPredicate predicate = bridge_orient_predicate(LLVMGetICmpPredicate(condition), side, !wanted);
    bool is_signed = predicate == LLVMIntSLT || predicate == LLVMIntSLE,
         is_strict = predicate == LLVMIntSLT || predicate == LLVMIntULT;
    if (!is_signed && !is_strict && predicate != LLVMIntULE && predicate != LLVMIntEQ) return NULL;
    if (is_signed) bound = BUILD_INTRINSIC(b, "llvm.smax", LLVMTypeOf(bound), bound, LLVMConstNull(LLVMTypeOf(bound)));
    bound = LLVMBuildZExtOrBitCast(b, bound, integer_type(b, 64), "");
    return is_strict ? bound : BUILD_INTRINSIC(b, "llvm.uadd.sat", LLVMTypeOf(bound), bound, constant64(b, 1));
}

static void limit_at(const Limiter *limiter, const Block *guard) {
    Job *job = limiter->job;
    unsigned count = limiter->analysis->flow.count;
    bool *seen = ALLOCATE(&job->arena, bool, count);
    if (guard->loop || !has_no_effect(limiter, guard)) return;
    FOR_EACH (Block *, predecessor, guard->predecessors)
        if (!has_no_effect_from(limiter, predecessor, true, seen)) return;
    Value branch = LLVMGetBasicBlockTerminator(guard->label);
    position_before(job->builder, branch);
    FOR_EACH (Block *, idle, guard->successors) {
        if (!has_no_effect_from(limiter, idle, false, ALLOCATE(&job->arena, bool, count))) continue;
        Value limit = build_limit(limiter, LLVMGetCondition(branch), idle_index);
        if (limit)
            build_store(job->builder, LLVMBuildFreeze(job->builder, limit, ""),
                        state_field(job->builder, offsetof(GroupState, row_limit)), 8);
        return;
    }
}

void limit_packet_loops(Job *job) {
    if (job->packing.follows_linear_id || job->packing.has_any_tile || job->regions.count == 1) return;
    FOR_EACH (Region *, region, job->regions) {
        Limiter limiter = {job, analyse_divergence(&job->arena, region->function, SCOPE_GROUP), region->function,
                           LLVMGetParam(region->function, ITEM_LOCAL_ID + job->packing.dimension)};
        FOR_EACH_BLOCK (block, &limiter.analysis->flow)
            if (block->successors.count == 2 && schedule_of(limiter.analysis, block)->diverges &&
                keeps_all_lanes(limiter.analysis, block))
                limit_at(&limiter, block);
    }
}
