// Speeds up compare-and-swap loops, such as an atomic addition of floats. When lanes run one together on the same
// address, each iteration lets one lane through and spoils the attempts of all the others, so the cost grows with the
// square of the width. This pass lets each lane try by itself first, in a scalar copy of the loop. The copy gives up
// after a few attempts, and the vector loop then goes on from there:
//
//     do old = *p;                            if (!retry_alone(p, x))
//     while (swap(p, old, old + x) != old);       do old = *p; while (swap(p, old, old + x) != old);
//
// A loop that is proved lock-free never needs to give up, so its copy replaces it.
//
// If the first value is read just before the loop, that read moves into the copy too. Otherwise each lane would start
// from a value that the lanes before it have since replaced.
//
// Any order of the work-items is right, so this only saves time. Requires normal form, and keeps it.
#include "compiler/analysis/lock_free.h"
#include "compiler/analysis/waits.h"
#include "compiler/bridge/transforms.h"
#include "compiler/fast/packets/outline_loop.h"
#include "compiler/fast/packets/passes.h"
#include "compiler/ir/address.h"
#include "compiler/ir/build.h"
#include "compiler/job/llvm_passes.h"
#include "compiler/job/primitives.h"

enum { LARGEST_LOOP = 400, MOST_ATTEMPTS = 16 };

// A loop that always expects or offers the same value is a lock, and would only spin by itself.
static bool is_retry(const Flow *flow, const Block *loop, Value poll) {
    bool is_exchange = LLVMIsAAtomicRMWInst(poll) && LLVMGetAtomicRMWBinOp(poll) == LLVMAtomicRMWBinOpXchg;
    return (is_exchange || LLVMIsAAtomicCmpXchgInst(poll)) && defines(flow, loop, operand(poll, 1));
}

// The exchange that the loop retries, or null if it is no such loop.
static Value find_exchange(Arena *arena, const Flow *flow, const Block *loop) {
    unsigned size = 0;
    Value exchange = NULL;
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            if (block->loop != loop || ++size > LARGEST_LOOP || !can_run_alone(instruction)) return NULL;
            if (LLVMIsAAtomicCmpXchgInst(instruction)) exchange = instruction;
        }
    if (is_lock_free(flow, loop)) return exchange;
    Wait wait;
    if (!find_wait(arena, flow, loop, &wait)) return NULL;
    FOR_EACH (Value, poll, wait.polls)
        if (is_retry(flow, loop, poll)) return poll;
    return NULL;
}

// The preheader's last load from the address, if nothing keeps it from moving to the end of that block.
static Value find_first_read(const Block *loop, Value address) {
    Value instruction = LLVMGetBasicBlockTerminator(loop->parent->label);
    while ((instruction = LLVMGetPreviousInstruction(instruction))) {
        if (LLVMIsALoadInst(instruction) && pointer_of(instruction) == address) return instruction;
        if (bridge_may_write(instruction) && !is_lock_step(instruction)) break;
    }
    return NULL;
}

// The read and what the preheader computes from it. Empty if code after the loop needs any of that.
static List find_prologue(Arena *arena, const Flow *flow, const Block *loop, Value read) {
    List prologue = {0};
    for (Value instruction = read; instruction; instruction = LLVMGetNextInstruction(instruction)) {
        bool follows = instruction == read;
        for (unsigned i = 0; i < count_operands(instruction); i++)
            follows |= list_has(&prologue, operand(instruction, i));
        if (!follows) continue;
        if (!can_run_alone(instruction) || prologue.count == LARGEST_LOOP) return (List){0};
        list_add(arena, &prologue, instruction);
    }
    FOR_EACH (Value, value, prologue)
        FOR_EACH_USE (use, value)
            if (!defines(flow, loop, LLVMGetUser(use)) && !list_has(&prologue, LLVMGetUser(use))) return (List){0};
    return prologue;
}

// Lets the loop get the value through a phi, which the copy can feed when it gives up.
static void pass_through_phi(Builder b, const Flow *flow, const Block *loop, Value value) {
    position_before(b, LLVMGetFirstInstruction(loop->label));
    Value phi = LLVMBuildPhi(b, LLVMTypeOf(value), "");
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (user, block->label)
            for (unsigned i = 0; i < count_operands(user); i++) {
                bool enters_loop = LLVMIsAPHINode(user) && LLVMGetIncomingBlock(user, i) == loop->parent->label;
                if (operand(user, i) == value && !enters_loop) LLVMSetOperand(user, i, phi);
            }
    if (!is_used(phi)) {
        LLVMInstructionEraseFromParent(phi);
        return;
    }
    FOR_EACH (Block *, predecessor, loop->predecessors)
        add_incoming(phi, predecessor == loop->parent ? value : phi, predecessor->label);
}

void serialise_retry_loops(Job *job) {
    if (!job->options.optimise || requested_width(job) == 1) return;
    Flow flow = find_flow(&job->arena, job->kernel);
    bool has_changed = false;
    FOR_EACH_BLOCK (loop, &flow) {
        Value exchange = is_header(loop) ? find_exchange(&job->arena, &flow, loop) : NULL;
        if (!exchange) continue;
        // If a loop around this one waits, add_yield_points must still find its polls.
        unsigned attempts = is_lock_free(&flow, loop) && !job->waiting.within_regions ? 0 : MOST_ATTEMPTS;
        List prologue = find_prologue(&job->arena, &flow, loop, find_first_read(loop, pointer_of(exchange)));
        FOR_EACH (Value, value, prologue) pass_through_phi(job->builder, &flow, loop, value);
        has_changed |= outline_loop(job, &flow, loop, (Outline){"retry_alone", attempts, prologue});
    }
    if (!has_changed) return;
    normalise_function(job, job->kernel);
    run_llvm_passes(job, job->kernel, "dce");
}
