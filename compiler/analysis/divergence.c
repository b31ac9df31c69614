// Starts from the hope that everything is uniform, so that loop phis keep their strides, and sweeps the blocks
// until nothing gets worse.
#include "compiler/analysis/divergence.h"

Shape shape_of(const Divergence *analysis, Value value) {
    const Shape *shape = map_get(&analysis->shapes, value);
    return shape ? *shape : UNIFORM;
}

bool keeps_all_lanes(const Divergence *analysis, const Block *block) {
    for (; block; block = block->parent)
        if (schedule_of(analysis, block)->has_own_mask) return false;
    return true;
}

static bool join_into(Divergence *analysis, Value value, Shape shape) {
    if (shape.kind == SHAPE_UNKNOWN) return false;
    Shape *known = map_get(&analysis->shapes, value);
    if (!known) map_set(analysis->arena, &analysis->shapes, value, known = ALLOCATE(analysis->arena, Shape, 1));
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
        bool is_unknown = LLVMIsUndef(value) || (LLVMIsAInstruction(value) && !map_get(&analysis->shapes, value));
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
                                                      : derive_shape(analysis, instruction);
            changed |= join_into(analysis, instruction, shape);
        }
        bool diverges = block->successors.count > 1 &&
                        !is_uniform(shape_of(analysis, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->label))));
        changed |= schedule_block(analysis->arena, analysis->schedules, block, diverges);
    }
    return changed;
}

Divergence *analyse_divergence(Arena *arena, Value function, Scope scope) {
    Divergence *analysis = ALLOCATE(arena, Divergence, 1);
    *analysis = (Divergence){.arena = arena,
                             .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
                             .scope = scope,
                             .flow = find_flow(arena, function)};
    analysis->schedules = ALLOCATE(arena, BlockSchedule, analysis->flow.count);
    FOR_EACH_LINKED (Value, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
        join_into(analysis, parameter, parameter_shape(parameter, scope));
    while (sweep(analysis)) continue;
    return analysis;
}
