// Records where each iteration of a polling loop began in the source, before LLVM rotates the loop. That is the place
// for a yield point, since a work-item has then undone whatever a failed attempt at a lock did:
//
//     As written                               After rotation
//     for (;;) {                               atomic_inc(count);
//         atomic_inc(count);                   while (*count != 1) {
//         if (*count == 1) break;                  atomic_dec(count);
//         atomic_dec(count);                       atomic_inc(count);      // the iteration starts here
//     }                                        }
//
// The mark is an annotation on the iteration's first atomic or volatile access. Requires that calls are inlined.
#include "compiler/analysis/waits.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/lower/passes.h"

static Value first_shared_access(const Flow *flow, const Block *loop) {
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (is_synchronising(instruction)) return instruction;
    return NULL;
}

static bool has_poll(Value function) {
    FOR_EACH_INSTRUCTION (instruction, function)
        if (is_poll(instruction)) return true;
    return false;
}

void mark_iteration_starts(Job *job) {
    if (!has_poll(job->kernel)) return;
    make_reducible(job, job->kernel);
    Flow flow = find_flow(&job->arena, job->kernel);
    FOR_EACH_BLOCK (loop, &flow) {
        Value first = is_header(loop) ? first_shared_access(&flow, loop) : NULL;
        if (first && block_of(&flow, first)->loop == loop) set_annotation(first, ANNOTATION_STARTS_ITERATION, 1);
    }
}
