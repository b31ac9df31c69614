// Speeds up compare-and-swap loops, such as an atomic addition of floats. When lanes run one together on the same
// address, each iteration lets one lane through and spoils the attempts of all the others, so the cost grows with the
// square of the width. This pass lets each lane try by itself first, in a scalar copy of the loop. The copy gives up
// after a few attempts, and the vector loop then goes on from there:
//
//     do old = *p;                            if (!retry_alone(p, x))
//     while (swap(p, old, old + x) != old);       do old = *p; while (swap(p, old, old + x) != old);
//
// Any order of the work-items is right, so this only saves time. Requires normal form, and keeps it.
#include "compiler/analysis/waits.h"
#include "compiler/fast/packets/outline_loop.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/job/llvm_passes.h"

enum { LARGEST_LOOP = 400, MOST_ATTEMPTS = 16 };

// A loop that always expects or offers the same value is a lock, and would only spin by itself.
static bool is_retry(const Flow *flow, const Block *loop, Value poll) {
    bool is_exchange = LLVMIsAAtomicRMWInst(poll) && LLVMGetAtomicRMWBinOp(poll) == LLVMAtomicRMWBinOpXchg;
    return (is_exchange || LLVMIsAAtomicCmpXchgInst(poll)) && defines(flow, loop, operand(poll, 1));
}

static bool is_retry_loop(Arena *arena, const Flow *flow, const Block *loop) {
    unsigned size = 0;
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (block->loop != loop || ++size > LARGEST_LOOP || !can_run_alone(instruction)) return false;
    Wait wait;
    if (!find_wait(arena, flow, loop, &wait)) return false;
    FOR_EACH (Value, poll, wait.polls)
        if (is_retry(flow, loop, poll)) return true;
    return false;
}

void serialise_retry_loops(Job *job) {
    if (!job->options.optimise || requested_width(job) == 1) return;
    Flow flow = find_flow(&job->arena, job->kernel);
    bool has_changed = false;
    FOR_EACH_BLOCK (loop, &flow)
        if (is_header(loop) && is_retry_loop(&job->arena, &flow, loop))
            has_changed |= outline_loop(job, &flow, loop, "retry_alone", MOST_ATTEMPTS);
    if (has_changed) normalise_function(job, job->kernel);
}
