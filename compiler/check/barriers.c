// Adds check mode's call before each built-in that waits for other work-items, such as a barrier or a sub-group
// function. The driver uses these calls to report a barrier that only some work-items reach, or that they reach by
// different paths.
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

// A barrier in a function that is called from two places counts as two barriers. So each such call adds a hash of its
// site to a sum while it runs, and the sum identifies the call stack.
static void track_call_path(Instrumenter *in, Value call) {
    uint64_t site = LLVMConstIntGetZExtValue(add_site(in, call, (WeftSite){0}));
    uint64_t key = (site + 1) * GOLDEN_RATIO;
    key ^= key >> 29;
    position_before(in->b, call);
    CHECK_SERVICE(in->b, add_to_call_path, in->void_type, constant64(in->b, (int64_t)key));
    position_after(in->b, call);
    CHECK_SERVICE(in->b, add_to_call_path, in->void_type, constant64(in->b, (int64_t)-key));
}

void check_wait(Instrumenter *in, Value instruction) {
    Value callee = callee_of(instruction);
    unsigned waits = callee ? waits_in(in, callee) : 0;
    if (!waits) return;
    if (is_own_function(callee)) {
        if (waits & WAITS_FOR_GROUP) track_call_path(in, instruction);
        return;
    }
    // On any device, lanes that have exchanged values are in step. Programs rely on that, so every sub-group function
    // counts as a fence for both memories. Only sub_group_barrier has an argument that says which.
    bool is_sub_group_barrier = strcmp(source_name(callee), "sub_group_barrier") == 0;
    Value fences =
        is_sub_group_barrier ? operand(instruction, 0) : constant32(in->b, WEFT_FENCE_LOCAL | WEFT_FENCE_GLOBAL);
    Value site = add_site(in, instruction, (WeftSite){.flags = is_sub_group_barrier ? WEFT_SITE_SUB_GROUP_BARRIER : 0});
    position_before(in->b, instruction);
    CHECK_SERVICE(in->b, before_wait, in->void_type, site, fences);
    allow_stop_after(in, instruction);
}
