// Decides whether a loop may be waiting, by program slicing. The backward slice of the loop's exits holds everything
// that their conditions are computed from, through memory too, and the branches that choose among those values. The
// loop may wait if that slice holds a poll, which is a read of something that others may change:
//
//     while (atomic_load(flag) == 0) ;               may wait
//     for (i = 0; i < n; i++) atomic_inc(count);     cannot: the exit depends only on i and n
//
// The test errs only towards "may wait", and that mistake costs only time. So nothing here needs to know what a lock
// looks like. A loop that is proved lock-free is let off.
#include "compiler/analysis/waits.h"

#include "compiler/analysis/lock_free.h"
#include "compiler/bridge/transforms.h"
#include "compiler/ir/address.h"
#include "compiler/job/primitives.h"

typedef struct Slicer {
    Arena *arena;
    const Flow *flow;
    const Block *loop;
    Map is_in_slice;
    List slice;
    List writes;
    bool refreshes_memory, has_atomic;
} Slicer;

// A function of the program that was not inlined may read and write whatever its pointers lead to.
static bool passes_pointers(Value call) { return is_own_function(callee_of(call)) && has_pointer_argument(call); }

static bool reads_shared_memory(Value instruction) {
    if (passes_pointers(instruction)) return true;
    Value pointer = pointer_of(instruction);
    return pointer && !LLVMIsAStoreInst(instruction) && space_of(pointer) != SPACE_PRIVATE &&
           space_of(pointer) != SPACE_CONSTANT && !get_metadata(instruction, "invariant.load");
}

bool is_synchronising(Value instruction) {
    Value pointer = pointer_of(instruction);
    return pointer && space_of(pointer) != SPACE_PRIVATE && (is_atomic(instruction) || LLVMGetVolatile(instruction));
}

bool is_poll(Value instruction) {
    if (LLVMIsAMemCpyInst(instruction)) return !LLVMIsNull(operand(instruction, 3)); // a volatile structure
    if (!is_used(instruction)) return false;
    // Only the driver is called through a pointer. It knows, for example, whether a pipe has room.
    if (LLVMIsACallInst(instruction)) return !callee_of(instruction);
    return reads_shared_memory(instruction) && is_synchronising(instruction);
}

bool looks_beyond_group(Value poll) { return !pointer_of(poll) || space_of(pointer_of(poll)) != SPACE_LOCAL; }

// Kernels also poll with plain loads, and count on one of these to keep them in the loop.
static bool refreshes_memory(Value instruction) {
    return LLVMIsAFenceInst(instruction) || is_barrier(instruction) ||
           is_call_to(instruction, SUB_GROUP_BARRIER_PRIMITIVE);
}

static bool polls_in_loop(const Slicer *slicer, Value instruction) {
    return is_poll(instruction) || (slicer->refreshes_memory && reads_shared_memory(instruction));
}

static void add_to_slice(Slicer *slicer, Value value) {
    if (!defines(slicer->flow, slicer->loop, value) || map_get(&slicer->is_in_slice, value)) return;
    map_set(slicer->arena, &slicer->is_in_slice, value, value);
    list_add(slicer->arena, &slicer->slice, value);
}

// Adds the branches of the blocks from `first` to just before `end`, in nested order.
static void add_branches(Slicer *slicer, unsigned first, unsigned end) {
    FOR_EACH_BLOCK_IN (block, slicer->flow, MAX(first, slicer->loop->index), end)
        add_to_slice(slicer, LLVMGetBasicBlockTerminator(block->label));
}

// Adds the branches that decide whether an iteration reaches the block, and how often.
static void add_branches_before(Slicer *slicer, const Block *block) {
    const Block *loop = slicer->loop;
    if (block->loop != loop || !runs_in_every_iteration(loop, block))
        add_branches(slicer, 0, block->loop == loop ? block->index : loop->end);
}

static void add_exits(Slicer *slicer) {
    FOR_EACH_ENCLOSED (block, slicer->flow, slicer->loop)
        FOR_EACH (Block *, successor, block->successors) {
            if (encloses(slicer->loop, successor)) continue;
            add_to_slice(slicer, LLVMGetBasicBlockTerminator(block->label));
            add_branches_before(slicer, block);
        }
}

static void add_writes_seen_by(Slicer *slicer, Value read) {
    for (unsigned i = slicer->writes.count; i--;) {
        Value write = slicer->writes.items[i];
        if (!may_alias(read, write)) continue;
        slicer->writes.items[i] = slicer->writes.items[--slicer->writes.count];
        add_to_slice(slicer, write);
        add_branches_before(slicer, block_of(slicer->flow, write));
    }
}

static void close_slice(Slicer *slicer) {
    FOR_EACH (Value, value, slicer->slice) {
        const Block *block = block_of(slicer->flow, value);
        for (unsigned i = 0; i < count_operands(value); i++) add_to_slice(slicer, operand(value, i));
        if (LLVMIsAPHINode(value) && !is_header(block)) add_branches(slicer, block->parent->index, block->index);
        if ((pointer_of(value) && is_used(value)) || passes_pointers(value)) add_writes_seen_by(slicer, value);
    }
}

static bool is_impure(Value value) { return LLVMIsAInstruction(value) && !bridge_is_pure(value); }

// An input is a value that does not follow from the loop's other values. Of an aggregate, only the fields that are used
// count.
static bool is_input(Value value) {
    if (LLVMIsAExtractValueInst(value)) return is_impure(operand(value, 0));
    return is_impure(value) && !is_lane_primitive(value) && !is_struct(LLVMTypeOf(value));
}

// Adding zero, and the like, is how OpenCL C 1.2 reads atomically.
static bool may_change_memory(Value access) {
    if (LLVMIsAAtomicCmpXchgInst(access)) return operand(access, 1) != operand(access, 2);
    if (!LLVMIsAAtomicRMWInst(access)) return LLVMIsAStoreInst(access);
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    return !LLVMIsNull(operand(access, 1)) || (operation != LLVMAtomicRMWBinOpOr && operation != LLVMAtomicRMWBinOpAdd);
}

// False if the loop has no poll at all.
static bool scan_loop(Slicer *slicer) {
    bool has_poll = false, has_shared_read = false;
    FOR_EACH_ENCLOSED (block, slicer->flow, slicer->loop)
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            has_poll |= is_poll(instruction);
            slicer->has_atomic |= is_atomic(instruction);
            has_shared_read |= reads_shared_memory(instruction);
            slicer->refreshes_memory |= refreshes_memory(instruction);
            if ((pointer_of(instruction) && !LLVMIsALoadInst(instruction)) || passes_pointers(instruction))
                list_add(slicer->arena, &slicer->writes, instruction);
        }
    return has_poll || (has_shared_read && (slicer->refreshes_memory || slicer->has_atomic));
}

bool find_wait(Arena *arena, const Flow *flow, const Block *loop, Wait *wait) {
    Slicer slicer = {.arena = arena, .flow = flow, .loop = loop};
    *wait = (Wait){.loop = loop};
    if (!scan_loop(&slicer) || is_lock_free(flow, loop)) return false;
    add_exits(&slicer);
    close_slice(&slicer);
    // An atomic operation keeps plain loads in the loop too, but it is more often just part of a counted loop's work.
    bool carries_state = false;
    FOR_EACH_PHI (phi, loop->label) carries_state |= map_get(&slicer.is_in_slice, phi) != NULL;
    slicer.refreshes_memory |= slicer.has_atomic && !carries_state;
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (value, block->label) {
            if (!map_get(&slicer.is_in_slice, value)) continue;
            wait->writes |= is_synchronising(value) && may_change_memory(value);
            if ((is_used(value) || passes_pointers(value)) && polls_in_loop(&slicer, value))
                list_add(arena, &wait->polls, value);
            if (!is_used(value)) continue;
            if (is_input(value) || (LLVMIsAPHINode(value) && block == loop)) list_add(arena, &wait->inputs, value);
        }
    FOR_EACH_PHI (phi, loop->label) wait->does_other_work |= !map_get(&slicer.is_in_slice, phi);
    return wait->polls.count;
}

static bool runs_once_per_iteration(const Flow *flow, const Block *loop, Value instruction) {
    const Block *block = block_of(flow, instruction);
    return block->loop == loop && runs_in_every_iteration(loop, block);
}

// A warp must not be parted between its call of lock_step and the access. Some of it would make the access, and then
// wait for the rest in the middle of an attempt at a lock.
static Value with_its_lock_step(Value access) {
    Value before = LLVMGetPreviousInstruction(access);
    while (before && !is_lock_step(before) && bridge_is_pure(before)) before = LLVMGetPreviousInstruction(before);
    return before && is_lock_step(before) ? before : access;
}

// Loop rotation moves the start of an iteration to the end of the loop, so the last mark counts. An earlier one may be
// a copy from an inner loop.
Value start_of_iteration(const Flow *flow, const Block *loop) {
    Value start = NULL;
    FOR_EACH_ENCLOSED (block, flow, loop)
        FOR_EACH_IN_BLOCK (instruction, block->label)
            if (is_synchronising(instruction) && has_annotation(instruction, ANNOTATION_STARTS_ITERATION))
                start = instruction;
    if (!start || !runs_once_per_iteration(flow, loop, start)) return first_after_phis(loop->label);
    return with_its_lock_step(start);
}
