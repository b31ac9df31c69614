// Computes the shapes of a function's values together with the schedule of its blocks, since each depends on the other:
// a branch on a varying value parts the lanes, and a phi varies where they meet again.
//
//     if (x < n) a = 1; else a = 2;        x is strided, so the branch diverges, so the phi for `a` is varying
//
// The analysis is an optimistic fixed-point iteration. Every value starts as unknown, so that the phi of a loop can
// keep the stride that it enters with, and the blocks are swept until no shape moves up the lattice.
#include "compiler/analysis/divergence.h"

bool keeps_all_lanes(const Divergence *analysis, const Block *block) {
    for (; block; block = block->parent)
        if (schedule_of(analysis, block)->has_own_mask) return false;
    return true;
}

static bool join_into(Divergence *analysis, Value value, Shape shape) {
    if (shape.kind == SHAPE_UNKNOWN) return false;
    Shape *known = map_get(&analysis->shapes.by_value, value);
    if (!known)
        map_set(analysis->arena, &analysis->shapes.by_value, value, known = ALLOCATE(analysis->arena, Shape, 1));
    Shape before = *known;
    *known = join_shapes(before, shape);
    return !same_shape(before, *known);
}

static Shape parameter_shape(Value parameter, Scope scope) {
    if (has_annotation(parameter, ANNOTATION_STRIDE)) {
        Shape shape = STRIDED(get_annotation(parameter, ANNOTATION_STRIDE));
        shape.block = (uint64_t)get_annotation(parameter, ANNOTATION_BLOCK);
        return scope == SCOPE_PACKET ? shape : VARYING;
    }
    if (has_annotation(parameter, ANNOTATION_VARYING)) return VARYING;
    return scope == SCOPE_GROUP && has_annotation(parameter, ANNOTATION_PER_PACKET) ? VARYING : UNIFORM;
}

static Shape phi_shape(const Divergence *analysis, Value phi, const BlockSchedule *schedule) {
    Shape joined = {.kind = SHAPE_UNKNOWN};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Value value = LLVMGetIncomingValue(phi, i);
        bool is_unknown =
            LLVMIsUndef(value) || (LLVMIsAInstruction(value) && !map_get(&analysis->shapes.by_value, value));
        if (!is_unknown) joined = join_shapes(joined, shape_of(analysis, value));
    }
    return schedule->mixes_lanes ? divergent_join_shape(joined) : joined;
}

static bool sweep(Divergence *analysis) {
    bool changed = false;
    begin_schedule(analysis->schedules, &analysis->flow);
    FOR_EACH_BLOCK (block, &analysis->flow) {
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            if (is_void(LLVMTypeOf(instruction))) continue;
            Shape shape = LLVMIsAPHINode(instruction) ? phi_shape(analysis, instruction, schedule_of(analysis, block))
                                                      : derive_shape(&analysis->shapes, instruction);
            changed |= join_into(analysis, instruction, shape);
        }
        bool diverges = block->successors.count > 1 &&
                        !is_uniform(shape_of(analysis, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->label))));
        changed |= schedule_block(analysis->arena, analysis->schedules, block, diverges);
    }
    return changed;
}

// A value that is used after its loop, and not through a phi, would hide that lanes left in different iterations.
static bool uses_only_visible_values(const Flow *flow, const Block *block, Value user) {
    for (unsigned i = 0; i < count_operands(user); i++) {
        Value value = operand(user, i);
        const Block *loop = LLVMIsAInstruction(value) ? block_of(flow, value)->loop : NULL;
        if (loop && !encloses(loop, LLVMIsAPHINode(user) ? block_at(flow, LLVMGetIncomingBlock(user, i)) : block))
            return false;
    }
    return true;
}

static void assert_normal_form(const Flow *flow) {
    FOR_EACH_BLOCK (block, flow) {
        Value end = LLVMGetBasicBlockTerminator(block->label);
        assert((LLVMIsABranchInst(end) || LLVMIsAReturnInst(end)) && "switches have been lowered");
        assert((!is_header(block) || block->predecessors.count == 2) && "a loop has a preheader and one latch");
        FOR_EACH_IN_BLOCK (instruction, block->label)
            assert(uses_only_visible_values(flow, block, instruction) && "values leave a loop only through phis");
    }
}

Divergence *analyse_divergence(Arena *arena, Value function, Scope scope) {
    Divergence *analysis = ALLOCATE(arena, Divergence, 1);
    *analysis = (Divergence){.arena = arena,
                             .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
                             .shapes = {.scope = scope},
                             .flow = find_flow(arena, function)};
    assert_normal_form(&analysis->flow);
    analysis->schedules = ALLOCATE(arena, BlockSchedule, analysis->flow.count);
    FOR_EACH_LINKED (Value, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
        join_into(analysis, parameter, parameter_shape(parameter, scope));
    while (sweep(analysis)) continue;
    return analysis;
}
