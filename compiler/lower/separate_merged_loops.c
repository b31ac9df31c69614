// Recovers nested loops that an optimiser has merged, which matters to sub-group functions in optimised SPIR-V.
//
// An optimiser removes a loop's header if it only leads into an inner loop, which leaves one header for two loops.
// Taken as one loop, work-items that finish the inner one would start the next outer iteration without the rest of
// their sub-group. This pass gives the outer loop a header again:
//
//     head: r = phi(0, r, r + 1)              outer: r = phi(0, r + 1)
//           if (more(x)) goto head;           head:  if (more(x)) goto head;
//           sub_group_reduce(x);                     sub_group_reduce(x);
//           if (r + 1 < n) goto head;                if (r + 1 < n) goto outer;
//
// A `continue` can leave a second back edge too, and the module does not say which it was. The back edges on which some
// phi keeps its value are taken for an inner loop if the others start that loop afresh, or if sub-group functions
// would otherwise lose work-items. LLVM's loop-simplify does the same, but not around convergent calls.
#include "compiler/analysis/convergence.h"
#include "compiler/bridge/transforms.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/passes.h"
#include "compiler/program/portable.h"

#include <fnmatch.h>

typedef struct Split {
    ConvergenceCache *cache;
    const Flow *flow;
    const Block *header;
    List entries, inner_latches, outer_latches;
    bool *is_inner; // by block index
} Split;

static void mark_inner(Split *split, const Block *block) {
    if (split->is_inner[block->index]) return;
    split->is_inner[block->index] = true;
    if (block == split->header) return;
    FOR_EACH (Block *, predecessor, block->predecessors) mark_inner(split, predecessor);
}

// Such a function may not be called in a loop that only some of the sub-group repeat.
static bool needs_whole_sub_group(Value call) {
    static const char *const names[] = {"sub_group_all",       "sub_group_any",      "sub_group_barrier",
                                        "sub_group_broadcast", "sub_group_reduce_*", "sub_group_scan_*"};
    for (unsigned i = 0; callee_of(call) && i < COUNT_OF(names); i++)
        if (fnmatch(names[i], source_name(callee_of(call)), 0) == 0) return true;
    return false;
}

static bool gathers_work_items(Split *split) {
    bool outer_converges = false;
    split->is_inner = ALLOCATE(split->cache->arena, bool, split->flow->count);
    FOR_EACH (Block *, latch, split->inner_latches) mark_inner(split, latch);
    FOR_EACH_ENCLOSED (block, split->flow, split->header) {
        if (!split->is_inner[block->index]) outer_converges |= convergence_of_block(split->cache, block->label) != 0;
        FOR_EACH_IN_BLOCK (call, block->label)
            if (split->is_inner[block->index] && needs_whole_sub_group(call)) return false;
    }
    return outer_converges;
}

// Whether the phi takes its first value again on the outer back edges, and on no others.
static bool is_reset(const Split *split, Value phi) {
    Value first = incoming_value(phi, ((Block *)split->entries.items[0])->label);
    FOR_EACH (Block *, latch, split->outer_latches)
        if (incoming_value(phi, latch->label) != first) return false;
    FOR_EACH (Block *, latch, split->inner_latches)
        if (incoming_value(phi, latch->label) == first || incoming_value(phi, latch->label) == phi) return false;
    return true;
}

static bool restarts_inner_loop(const Split *split) {
    FOR_EACH_PHI (phi, split->header->label)
        if (is_reset(split, phi)) return true;
    return false;
}

static bool separate_by(ConvergenceCache *cache, const Flow *flow, const Block *header, Value phi) {
    Split split = {.cache = cache, .flow = flow, .header = header};
    FOR_EACH (Block *, from, header->predecessors)
        list_add(cache->arena,
                 !encloses(header, from)                   ? &split.entries
                 : incoming_value(phi, from->label) == phi ? &split.inner_latches
                                                           : &split.outer_latches,
                 from);
    if (!split.inner_latches.count || !split.outer_latches.count) return false;
    if (!restarts_inner_loop(&split) && !gathers_work_items(&split)) return false;
    List moved = {0};
    FOR_EACH (Block *, from, header->predecessors)
        if (!list_has(&split.inner_latches, from) && !list_has(&moved, from->label))
            list_add(cache->arena, &moved, from->label);
    bridge_split_predecessors(header->label, (Label *)moved.items, moved.count);
    return true;
}

static bool separate_one(ConvergenceCache *cache, Value function) {
    Flow flow = find_flow(cache->arena, function);
    FOR_EACH_BLOCK (header, &flow)
        FOR_EACH_PHI (phi, header->label)
            if (is_header(header) && separate_by(cache, &flow, header, phi)) return true;
    return false;
}

void separate_merged_loops(Job *job) {
    ConvergenceCache cache = {.arena = &job->arena};
    FOR_EACH_FUNCTION (function, job->module)
        if (may_converge_in_loop(&cache, function) && !is_unoptimised(function) && is_reducible(&job->arena, function))
            while (separate_one(&cache, function)) continue;
}
