// Finds the loops in which a work-item may wait for another of its group. Requires normal form.
//
// A loop that tries to take a lock ends if work-items run one after another, as none stops while it holds one; on
// lanes, the one that spins would keep the holder from going on. A loop that only watches memory may be waiting for a
// later work-item, and so needs the plain executor's fibres. A pipe's reservation counts as a lock, since the
// other end waits for its commit.
#include "compiler/ir/address.h"
#include "compiler/ir/flow.h"
#include "compiler/passes/item.h"
#include "compiler/passes/passes.h"
#include "compiler/primitives.h"
#include "compiler/vectorise/shape.h"

typedef enum Wait { WAIT_NONE, WAIT_WATCHING, WAIT_TRYING } Wait;

static Wait wait_of(Value access) {
    if (LLVMIsALoadInst(access)) return is_atomic(access) || LLVMGetVolatile(access) ? WAIT_WATCHING : WAIT_NONE;
    if (!LLVMIsAAtomicRMWInst(access)) return LLVMIsAAtomicCmpXchgInst(access) ? WAIT_TRYING : WAIT_NONE;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    bool counts = operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub;
    if ((counts || operation == LLVMAtomicRMWBinOpOr) && LLVMIsNull(operand(access, 1))) return WAIT_WATCHING;
    return counts ? WAIT_NONE : WAIT_TRYING;
}

static bool decides_branch(const Flow *flow, const Block *loop, Value value, unsigned depth) {
    FOR_EACH_USE (use, value) {
        Value user = LLVMGetUser(use);
        if (defines(flow, loop, user) &&
            (LLVMIsABranchInst(user) || (depth && decides_branch(flow, loop, user, depth - 1))))
            return true;
    }
    return false;
}

static bool is_invariant(const Flow *flow, const Block *loop, Value value, unsigned depth) {
    if (!defines(flow, loop, value)) return true;
    if (!depth || LLVMIsAPHINode(value)) return false;
    for (unsigned i = 0; i < count_operands(value); i++)
        if (!is_invariant(flow, loop, operand(value, i), depth - 1)) return false;
    return true;
}

// Only the driver is called through a pointer, and a reservation is its one result of 64 bits that is worth a retry.
static bool takes_reservation_out(const Flow *flow, const Block *loop, Value call) {
    if (!LLVMIsACallInst(call) || callee_of(call) ||
        LLVMTypeOf(call) != LLVMInt64TypeInContext(LLVMGetValueContext(call)))
        return false;
    FOR_EACH_USE (use, call)
        if (!defines(flow, loop, LLVMGetUser(use))) return true;
    return false;
}

static Wait wait_in(const Flow *flow, const Block *loop) {
    enum { DEPTH = 6 };
    Wait wait = WAIT_NONE;
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            Value pointer = pointer_of(instruction);
            if (is_barrier(instruction)) return WAIT_NONE;
            if (takes_reservation_out(flow, loop, instruction)) wait = WAIT_TRYING;
            if (block->loop == loop && pointer && space_of(pointer) != SPACE_PRIVATE &&
                is_invariant(flow, loop, pointer, DEPTH) && wait_of(instruction) > wait &&
                decides_branch(flow, loop, instruction, DEPTH))
                wait = wait_of(instruction);
        }
    return wait;
}

void find_waits(Job *job) {
    Flow flow = find_flow(&job->arena, job->kernel);
    FOR_EACH_BLOCK (loop, &flow) {
        Wait wait = is_header(loop) ? wait_in(&flow, loop) : WAIT_NONE;
        if (wait == WAIT_NONE) continue;
        set_fact(job->kernel, FACT_LOCKS, 1);
        job->packing.reason = "a loop may wait for another work-item";
        job->needs_fibres |= wait == WAIT_WATCHING;
    }
}
