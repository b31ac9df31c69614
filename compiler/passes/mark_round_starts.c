// Remembers where the rounds of a loop began in the source, before LLVM rotates it. That is the place for a yield
// point, since a work-item has then undone what a failed attempt at a lock did:
//
//     for (;;) {                               atomic_inc(count);
//         atomic_inc(count);                   while (*count != 1) {
//         if (*count == 1) break;                  atomic_dec(count);
//         atomic_dec(count);                       atomic_inc(count);      // the round starts here
//     }                                        }
//
// The mark is on the round's first atomic or volatile access. Requires that calls are inlined.
#include "compiler/passes/passes.h"
#include "compiler/passes/waits.h"

#define FACT_STARTS_ROUND "weft-starts-round"

static Value first_shared_access(const Flow *flow, const Block *loop) {
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (is_synchronising(instruction)) return instruction;
    return NULL;
}

static bool is_own_part_of_every_round(const Flow *flow, const Block *loop, Value instruction) {
    const Block *block = block_of(flow, instruction);
    return block->loop == loop && runs_in_every_round(loop, block);
}

static bool has_poll(Value function) {
    FOR_EACH_INSTRUCTION (instruction, function)
        if (is_poll(instruction)) return true;
    return false;
}

void mark_round_starts(Job *job) {
    if (!has_poll(job->kernel) || !is_reducible(&job->arena, job->kernel)) return;
    Flow flow = find_flow(&job->arena, job->kernel);
    FOR_EACH_BLOCK (loop, &flow) {
        Value first = is_header(loop) ? first_shared_access(&flow, loop) : NULL;
        if (first && block_of(&flow, first)->loop == loop) set_fact(first, FACT_STARTS_ROUND, 1);
    }
}

// Rotation moves the start of a round to the end of the loop. An earlier mark may be a copy from an inner loop.
Value start_of_round(const Flow *flow, const Block *loop) {
    Value start = NULL;
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (is_synchronising(instruction) && has_fact(instruction, FACT_STARTS_ROUND)) start = instruction;
    if (start && is_own_part_of_every_round(flow, loop, start)) return start;
    start = LLVMGetFirstInstruction(loop->label);
    while (LLVMIsAPHINode(start)) start = LLVMGetNextInstruction(start);
    return start;
}
