// Keeps the size of the regions linear in the size of the kernel. Code that several barriers lead to is copied into
// each of their regions, so a run of n barriers that may be skipped would give n * n / 2 copies. This pass adds a
// barrier where the paths from many barriers join, which starts one region for the code that follows:
//
//     if (a) { ...; barrier(); }                   if (a) { ...; barrier(); }
//     ...                                          ...
//     if (d) { ...; barrier(); }                   if (d) { ...; barrier(); }
//     rest;                                        barrier();  rest;
//
// Requires normal form, and keeps it.
#include "compiler/analysis/divergence.h"
#include "compiler/fast/regions/passes.h"
#include "compiler/fast/scalar/item.h"
#include "compiler/job/primitives.h"

enum { MOST_COPIES = 3 };

// The barriers from which a point can be reached without passing another, or one more than MOST_COPIES of them.
typedef struct Sources {
    const void *barriers[MOST_COPIES + 1];
    unsigned count;
} Sources;

static void add_sources(Sources *to, const Sources *from) {
    for (unsigned i = 0; i < from->count && to->count <= MOST_COPIES; i++) {
        unsigned at = 0;
        while (at < to->count && to->barriers[at] != from->barriers[i]) at++;
        to->barriers[at] = from->barriers[i];
        to->count += at == to->count;
    }
}

// A work-item that is held at the new barrier must not be overtaken at one of the kernel's own. That cannot happen if
// the whole group comes here together. Nor can it outside loops, since the lowest region runs first. But a sub-group
// must not be parted, and a work-item must not be kept from what another is waiting for.
static bool may_hold_work_items(const Job *job, const Divergence *analysis, const Block *block) {
    if (job->waiting.within_regions) return false;
    return keeps_all_lanes(analysis, block) || (!block->loop && !uses_sub_groups(job) && !job->runs_in_lock_step);
}

void add_barriers_at_joins(Job *job) {
    if (!uses_barriers(job)) return;
    const Divergence *analysis = analyse_divergence(&job->arena, job->kernel, SCOPE_GROUP);
    Sources *at_end = ALLOCATE(&job->arena, Sources, analysis->flow.count);
    at_end[0] = (Sources){{job->kernel}, 1};
    FOR_EACH_BLOCK (block, &analysis->flow) {
        Sources *sources = &at_end[block->index];
        FOR_EACH (Block *, from, block->predecessors)
            if (!is_back_edge(from, block)) add_sources(sources, &at_end[from->index]);
        if (sources->count > MOST_COPIES && may_hold_work_items(job, analysis, block)) {
            position_before(job->builder, first_after_phis(block->label));
            build_barrier(job->builder);
        }
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (is_barrier(instruction)) *sources = (Sources){{instruction}, 1};
    }
}
