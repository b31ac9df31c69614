// Runs a loop as scalar code if only a few lanes of a packet can reach it, as when one work-item does a serial job for
// its team. On vector lanes, each of its loads would be a gather for the sake of one lane:
//
//     if (id % 32 == 0)                            if (id % 32 == 0)
//         for (j = 0; j < n; j++) ...;                 for each active lane: scalar_loop(...);
//
// Requires normal form and a chosen dimension, and keeps that form.
#include "compiler/analysis/divergence.h"
#include "compiler/analysis/waits.h"
#include "compiler/fast/packets/outline_loop.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/job/llvm_passes.h"

// Whether neighbouring lanes have different values, for at least this many lanes in a row.
static bool seldom_repeats(const Divergence *analysis, Value value) {
    enum { SHORTEST = 16 };
    LLVMOpcode opcode = opcode_of(value);
    Shape shape = shape_of(analysis, value);
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMFreeze)
        return seldom_repeats(analysis, operand(value, 0));
    if (opcode != LLVMAnd && opcode != LLVMURem && opcode != LLVMSRem) return shape.certain_bits >= 32 && shape.stride;
    int64_t constant;
    if (!is_constant_integer(operand(value, 1), &constant) || shape_of(analysis, operand(value, 0)).stride != 1)
        return false;
    return opcode == LLVMAnd ? constant % SHORTEST == SHORTEST - 1 : constant >= SHORTEST;
}

static bool is_seldom(const Divergence *analysis, Value condition, bool wanted) {
    Value parts[2];
    if (split_conjunction(condition, wanted, parts))
        return is_seldom(analysis, parts[0], wanted) || is_seldom(analysis, parts[1], wanted);
    if (!LLVMIsAICmpInst(condition) || LLVMGetICmpPredicate(condition) != (wanted ? LLVMIntEQ : LLVMIntNE))
        return false;
    unsigned side = is_uniform(shape_of(analysis, operand(condition, 0)));
    return is_uniform(shape_of(analysis, operand(condition, !side))) &&
           seldom_repeats(analysis, operand(condition, side));
}

static bool has_few_lanes(const Divergence *analysis, const Block *block) {
    for (; block->parent; block = block->parent) {
        const Block *from = block->predecessors.items[0];
        if (block->predecessors.count == 1 && from->successors.count == 2 &&
            is_seldom(analysis, LLVMGetCondition(LLVMGetBasicBlockTerminator(from->label)),
                      from->successors.items[0] == block))
            return true;
    }
    return false;
}

// A loop that is all uniform is scalar already. One that may wait needs its yield point.
static bool gains_as_scalar(const Divergence *analysis, const Block *loop) {
    bool varies = false;
    FOR_EACH_ENCLOSED (block, &analysis->flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            if (!can_run_alone(instruction) || is_synchronising(instruction) || LLVMIsAFenceInst(instruction))
                return false;
            varies |= !is_uniform(shape_of(analysis, instruction));
        }
    return varies;
}

static bool serialise_loops(Job *job) {
    const Divergence *analysis = analyse_divergence(&job->arena, job->kernel, SCOPE_PACKET);
    bool has_changed = false;
    for (unsigned i = 0; i < analysis->flow.count;) {
        const Block *block = analysis->flow.blocks[i];
        bool is_outlined = is_header(block) && has_few_lanes(analysis, block) && gains_as_scalar(analysis, block) &&
                           outline_loop(job, &analysis->flow, block, (Outline){.name = "scalar_loop"});
        has_changed |= is_outlined;
        i = is_outlined ? block->end : i + 1;
    }
    return has_changed;
}

void serialise_sparse_loops(Job *job) {
    // make_stoppable reaches only the loops of the group function.
    if (!job->options.optimise || requested_width(job) == 1 || job->runs_in_lock_step ||
        job->options.safeguards & WEFT_STOPPABLE)
        return;
    if (serialise_loops(job)) normalise_function(job, job->kernel);
}
