// Turns an addition to a local float by compare-and-swap into an atomic addition. OpenCL C 1 has none, so programs read
// the float, add to it and try to swap the sum in. One thread runs a whole work-group, so if a work-item takes these
// steps together, the swap cannot fail:
//
//     old = *p;                                    old = atomic_fetch_add(p, x);
//     seen, ok = cmpxchg(p, old, old + x);         seen = old, ok = true;
//
// The code that tries again is then dead, whether it is a loop or unrolled. Any order of the work-items is right, so
// this only saves time. Requires simplified code.
#include "compiler/bridge/transforms.h"
#include "compiler/fast/scalar/passes.h"
#include "compiler/ir/address.h"
#include "compiler/ir/build.h"

typedef struct Addition {
    Value read, sum, swap;
} Addition;

static Value without_casts(Value value) {
    while (LLVMIsABitCastInst(value)) value = operand(value, 0);
    return value;
}

static bool is_old_or_new(const Addition *addition, Value value) {
    return without_casts(value) == addition->read || without_casts(value) == addition->sum;
}

// What the sum adds to the float, or null if it does not add to it exactly once.
static Value addend_of(const Addition *addition) {
    bool is_left = is_old_or_new(addition, operand(addition->sum, 0));
    return is_left != is_old_or_new(addition, operand(addition->sum, 1)) ? operand(addition->sum, is_left) : NULL;
}

// Whether the read and the sum can wait until the swap. The calls that keep work-items in lock step count as writes.
static bool can_delay(const Addition *addition) {
    for (Value next = addition->read; (next = LLVMGetNextInstruction(next)) != addition->swap;) {
        if (!next || bridge_may_write(next)) return false;
        for (unsigned i = 0; i < count_operands(next); i++)
            if (is_old_or_new(addition, operand(next, i)) && !is_old_or_new(addition, next)) return false;
    }
    return true;
}

static bool is_addition(const Addition *addition) {
    return LLVMIsALoadInst(addition->read) && pointer_of(addition->read) == pointer_of(addition->swap) &&
           opcode_of(addition->sum) == LLVMFAdd && !is_vector(LLVMTypeOf(addition->sum)) && addend_of(addition) &&
           can_delay(addition);
}

static void fuse(Builder b, const Addition *addition) {
    Value swap = addition->swap;
    position_before(b, swap);
    Value update = LLVMBuildAtomicRMW(b, LLVMAtomicRMWBinOpFAdd, pointer_of(swap), addend_of(addition),
                                      LLVMGetCmpXchgSuccessOrdering(swap), false);
    Value old = LLVMBuildBitCast(b, update, LLVMTypeOf(addition->read), "");
    for (Value next = LLVMGetNextInstruction(addition->read); next != update;) {
        Value between = next;
        next = LLVMGetNextInstruction(next);
        if (!is_old_or_new(addition, between)) continue;
        LLVMInstructionRemoveFromParent(between);
        LLVMInsertIntoBuilder(b, between);
    }
    replace_instruction(addition->read, old);
    Value result = LLVMBuildInsertValue(b, LLVMGetPoison(LLVMTypeOf(swap)), operand(swap, 1), 0, "");
    replace_instruction(swap, LLVMBuildInsertValue(b, result, constant_of(integer_type(b, 1), true), 1, ""));
}

void fuse_local_additions(Job *job) {
    if (!job->options.optimise) return;
    FOR_EACH_INSTRUCTION (swap, job->kernel) {
        if (!LLVMIsAAtomicCmpXchgInst(swap) || space_of(pointer_of(swap)) != SPACE_LOCAL) continue;
        Addition addition = {without_casts(operand(swap, 1)), without_casts(operand(swap, 2)), swap};
        if (is_addition(&addition)) fuse(job->builder, &addition);
    }
}
