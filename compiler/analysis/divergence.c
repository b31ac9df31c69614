// Starts from the hope that everything is uniform, so that loop phis keep their strides, and sweeps the blocks
// until nothing gets worse.
#include "compiler/analysis/divergence.h"

Shape shape_of(const Analysis *analysis, Value value) {
    const Shape *shape = map_get(&analysis->shapes, value);
    return shape ? *shape : UNIFORM;
}

bool keeps_all_lanes(const Analysis *analysis, const Block *block) {
    for (; block; block = block->parent)
        if (visit_of(analysis, block)->has_own_mask) return false;
    return true;
}

static bool worsen(Analysis *analysis, Value value, Shape shape) {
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

static Shape phi_shape(const Analysis *analysis, Value phi, const Visit *visit) {
    Shape joined = {.kind = SHAPE_UNKNOWN};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Value value = LLVMGetIncomingValue(phi, i);
        bool is_unknown = LLVMIsUndef(value) || (LLVMIsAInstruction(value) && !map_get(&analysis->shapes, value));
        if (!is_unknown) joined = join_shapes(joined, shape_of(analysis, value));
    }
    return visit->mixes_lanes ? mix_shape(joined) : joined;
}

static bool sweep(Analysis *analysis) {
    bool changed = false;
    begin_schedule(analysis->visits, &analysis->flow);
    FOR_EACH_BLOCK (block, &analysis->flow) {
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            if (is_void(LLVMTypeOf(instruction))) continue;
            Shape shape = LLVMIsAPHINode(instruction) ? phi_shape(analysis, instruction, visit_of(analysis, block))
                                                      : derive_shape(analysis, instruction);
            changed |= worsen(analysis, instruction, shape);
        }
        bool diverges = block->successors.count > 1 &&
                        !is_uniform(shape_of(analysis, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->label))));
        changed |= schedule_block(analysis->arena, analysis->visits, block, diverges);
    }
    return changed;
}

Analysis *analyse(Arena *arena, Value function, Scope scope) {
    Analysis *analysis = ALLOCATE(arena, Analysis, 1);
    *analysis = (Analysis){.arena = arena,
                           .layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
                           .scope = scope,
                           .flow = find_flow(arena, function)};
    analysis->visits = ALLOCATE(arena, Visit, analysis->flow.count);
    FOR_EACH_LINKED (Value, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
        worsen(analysis, parameter, parameter_shape(parameter, scope));
    while (sweep(analysis)) continue;
    return analysis;
}
