// Finds out whether the kernel has loops in which work-items may wait for one another, and records that in
// job->waiting. It must be known early, since it limits what later passes may assume. add_yield_points.c changes the
// loops themselves. Requires normal form.
#include "compiler/analysis/shape.h"
#include "compiler/analysis/waits.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/fast/scalar/item.h"
#include "compiler/ir/address.h"
#include "compiler/job/primitives.h"

typedef enum Barriers { BARRIERS_NONE, BARRIERS_IN_SOME_ITERATIONS, BARRIERS_IN_EVERY_ITERATION } Barriers;

static Barriers barriers_in(const Flow *flow, const Block *loop) {
    Barriers found = BARRIERS_NONE;
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (is_barrier(instruction))
                found = MAX(found, runs_in_every_iteration(loop, block) ? BARRIERS_IN_EVERY_ITERATION
                                                                        : BARRIERS_IN_SOME_ITERATIONS);
    return found;
}

static void plan_wait(Job *job, const Flow *flow, const Wait *wait) {
    Barriers barriers = barriers_in(flow, wait->loop);
    job->waiting.within_regions |= barriers != BARRIERS_IN_EVERY_ITERATION;
    FOR_EACH (Value, poll, wait->polls) {
        job->waiting.watches_others |= looks_beyond_group(poll);
        job->waiting.across_barriers |= barriers != BARRIERS_NONE && looks_beyond_group(poll);
    }
}

// A work-group function needs the work-items to pass its atomic operation in order, which they no longer do once some
// have yielded. A barrier puts them back in line.
static void order_work_group_functions(Job *job) {
    FOR_EACH_INSTRUCTION (update, job->kernel) {
        if (!LLVMIsAAtomicRMWInst(update)) continue;
        if (underlying_object(pointer_of(update)) != item_parameter(job, ITEM_COLLECTIVE_SLOT)) continue;
        position_before(job->builder, update);
        build_barrier(job->builder);
    }
}

void plan_waits(Job *job) {
    Flow flow = find_flow(&job->arena, job->kernel);
    FOR_EACH_BLOCK (block, &flow) {
        Wait wait;
        if (is_header(block) && find_wait(&job->arena, &flow, block, &wait)) plan_wait(job, &flow, &wait);
        FOR_EACH_IN_BLOCK (instruction, block->label)
            job->waiting.watches_others |= is_poll(instruction) && looks_beyond_group(instruction);
    }
    if (job->waiting.within_regions || job->runs_in_lock_step)
        set_annotation(job->kernel, ANNOTATION_SHARES_IN_REGIONS, 1);
    if (job->waiting.within_regions) order_work_group_functions(job);
}
