// Splits a loop counter that starts at a work-item's own value, but takes uniform steps, into that start and a uniform
// counter:
//
//     for (p = a + x; ...; p += n) use(*p);          for (c = 0; ...; c += n) use((a + x)[c]);
//
// A moving pointer then has a fixed base and a scalar index. And a barrier in the loop has one number to keep for the
// whole group, not one for each work-item. Requires normal form, and keeps it.
#include "compiler/analysis/induction.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/ir/build.h"
#include "compiler/job/primitives.h"

static bool has_barrier(const Flow *flow, const Block *loop) {
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (is_barrier(instruction)) return true;
    return false;
}

static void split(Builder b, const Block *loop, Value phi, Value increment) {
    Value step = operand(increment, operand(increment, 0) == phi), start = incoming_value(phi, loop->parent->label);
    bool is_moving_pointer = is_pointer(LLVMTypeOf(phi));
    position_before(b, phi);
    Value counter = LLVMBuildPhi(b, LLVMTypeOf(step), "counter");
    position_after(b, phi);
    Value sum = is_moving_pointer ? LLVMBuildGEP2(b, LLVMGetGEPSourceElementType(increment), start, &counter, 1, "")
                                  : LLVMBuildAdd(b, start, counter, "");
    position_before(b, increment);
    Value next = LLVMBuildAdd(b, counter, step, "");
    FOR_EACH (Block *, from, loop->predecessors)
        add_incoming(counter, from == loop->parent ? LLVMConstNull(LLVMTypeOf(step)) : next, from->label);
    replace_instruction(phi, sum);
}

void split_induction_variables(Job *job) {
    const Divergence *analysis = analyse_divergence(&job->arena, job->kernel, SCOPE_GROUP);
    List chosen = {0};
    FOR_EACH_BLOCK (loop, &analysis->flow) {
        if (!is_header(loop)) continue;
        bool crosses_barrier = has_barrier(&analysis->flow, loop);
        FOR_EACH_PHI (phi, loop->label) {
            Value increment = increment_of(&analysis->flow, loop, phi);
            if (!increment || is_uniform(shape_of(analysis, phi))) continue;
            Value step = operand(increment, operand(increment, 0) == phi);
            bool is_worthwhile = is_pointer(LLVMTypeOf(phi)) ? element_bits(LLVMTypeOf(step)) == 64 : crosses_barrier;
            if (is_worthwhile && is_uniform(shape_of(analysis, step))) list_add(&job->arena, &chosen, phi);
        }
    }
    FOR_EACH (Value, phi, chosen) {
        const Block *loop = block_of(&analysis->flow, phi);
        split(job->builder, loop, phi, increment_of(&analysis->flow, loop, phi));
    }
}
