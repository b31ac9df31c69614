// Tells the driver where a work-item is about to wait for others, so that it can tell whether all wait at one place.
#include "compiler/check/check.h"
#include "compiler/job/primitives.h"
#include "compiler/program/portable.h"

#include <string.h>

typedef enum Wait { WAITS_FOR_GROUP = 1 << 0, WAITS_FOR_LANES = 1 << 1 } Wait;

static unsigned waits_in(Instrumenter *in, Value function) {
    unsigned *waits = map_get(&in->waits, function);
    if (waits) return *waits;
    waits = ALLOCATE(&in->job->arena, unsigned, 1);
    map_set(&in->job->arena, &in->waits, function, waits);
    FOR_EACH_INSTRUCTION (instruction, function) {
        if (is_barrier(instruction)) *waits |= WAITS_FOR_GROUP;
        if (is_lane_primitive(instruction)) *waits |= WAITS_FOR_LANES;
        if (callee_of(instruction)) *waits |= waits_in(in, callee_of(instruction));
    }
    return *waits;
}

bool may_wait(Instrumenter *in, Value function) { return waits_in(in, function); }

// Two calls of one function lead to two barriers. A sum of well-mixed numbers stands for the calls under way.
static void mark_path(Instrumenter *in, Value call) {
    uint64_t site = LLVMConstIntGetZExtValue(add_site(in, call, (WeftSite){0}));
    uint64_t distance = (site + 1) * GOLDEN_RATIO;
    distance ^= distance >> 29;
    position_before(in->b, call);
    CHECK_SERVICE(in->b, add_to_call_path, in->nothing, constant64(in->b, (int64_t)distance));
    position_after(in->b, call);
    CHECK_SERVICE(in->b, add_to_call_path, in->nothing, constant64(in->b, (int64_t)-distance));
}

void announce_meeting(Instrumenter *in, Value instruction) {
    Value callee = callee_of(instruction);
    unsigned waits = callee ? waits_in(in, callee) : 0;
    if (!waits) return;
    if (is_own_function(callee)) {
        if (waits & WAITS_FOR_GROUP) mark_path(in, instruction);
        return;
    }
    // Lanes that have exchanged values are in step on any device, so programs rely on those functions as barriers.
    bool is_lane_barrier = strcmp(source_name(callee), "sub_group_barrier") == 0;
    Value fences = is_lane_barrier ? operand(instruction, 0) : constant32(in->b, WEFT_FENCE_LOCAL | WEFT_FENCE_GLOBAL);
    Value site = add_site(in, instruction, (WeftSite){.flags = is_lane_barrier ? WEFT_SITE_SUB_GROUP_BARRIER : 0});
    position_before(in->b, instruction);
    CHECK_SERVICE(in->b, before_wait, in->nothing, site, fences);
    allow_stop_after(in, instruction);
}
