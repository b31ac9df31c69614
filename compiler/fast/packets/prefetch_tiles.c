// Prefetches data for the next work-groups of a two-dimensional launch. A group with short rows touches a few bytes in
// each of many places, and no hardware prefetcher follows that. Where an address depends only on the ids and the
// arguments, each work-item asks for what its counterpart two groups further along x will use. Requires normal form and
// a chosen width.
//
//     v = a[y * n + x];          prefetch(&a[y * n + x + 2 * local_size]);  v = a[y * n + x];
#include "compiler/analysis/divergence.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/fast/scalar/item.h"
#include "compiler/ir/address.h"
#include "compiler/ir/expression.h"

enum { GROUPS_AHEAD = 2, LONGEST_ROW = 256, MOST_PREFETCHES = 8 };

static void prefetch_for(Job *job, Value access) {
    Builder b = job->builder;
    Value group = item_parameter(job, ITEM_GROUP_ID), id = item_parameter(job, ITEM_GLOBAL_ID);
    if (!expression_uses(pointer_of(access), group) && !expression_uses(pointer_of(access), id)) return;
    position_before(b, access);
    Map later = {0};
    map_set(&job->arena, &later, group, LLVMBuildAdd(b, group, constant64(b, GROUPS_AHEAD), ""));
    map_set(&job->arena, &later, id,
            LLVMBuildAdd(b, id, constant64(b, (int64_t)GROUPS_AHEAD * known_length(job, 0)), ""));
    build_prefetch(b, rebuild_expression(b, pointer_of(access), &later));
}

void prefetch_tiles(Job *job) {
    if (job->packing.has_any_tile || job->packing.width == 1 || job->packing.dimension || known_length(job, 1) < 2)
        return;
    const Divergence *analysis = analyse_divergence(&job->arena, job->kernel, SCOPE_PACKET);
    List accesses = {0};
    FOR_EACH_INSTRUCTION (access, job->kernel) {
        Value pointer = pointer_of(access);
        if (!pointer || space_of(pointer) != SPACE_GLOBAL) continue;
        Shape shape = shape_of(analysis, pointer);
        if (shape.certain_bits && shape.stride > 0 && shape.stride * known_length(job, 0) <= LONGEST_ROW &&
            is_parameter_expression(pointer) && accesses.count < MOST_PREFETCHES)
            list_add(&job->arena, &accesses, access);
    }
    FOR_EACH (Value, access, accesses) prefetch_for(job, access);
}
