// A loop that runs undisturbed ends within two iterations if each of them tries one compare-and-swap, expects what it
// last saw at that address, and leaves when the swap succeeds:
//
//     do old = *p;                                     lock-free
//     while (cmpxchg(p, old, f(old)) != old);
//
//     while (cmpxchg(p, 0, 1) != 0) ;                  not: it expects a value that only another can store
#include "compiler/analysis/lock_free.h"

#include "compiler/bridge/transforms.h"
#include "compiler/ir/address.h"
#include "compiler/job/primitives.h"

enum { FIELD_SEEN, FIELD_SUCCESS }; // of a cmpxchg's result

static bool is_field(Value value, Value exchange, unsigned field) {
    return LLVMIsAExtractValueInst(value) && operand(value, 0) == exchange && *LLVMGetIndices(value) == field;
}

// The loop's only write, if that is a compare-and-swap and there is no inner loop.
static Value find_only_exchange(const Flow *flow, const Block *loop) {
    Value exchange = NULL;
    FOR_EACH_ENCLOSED (block, flow, loop) {
        if (block->loop != loop) return NULL;
        FOR_EACH_IN_BLOCK (instruction, block->label) {
            if (!bridge_may_write(instruction) || LLVMIsALoadInst(instruction) || is_lock_step(instruction)) continue;
            if (exchange || !LLVMIsAAtomicCmpXchgInst(instruction)) return NULL;
            exchange = instruction;
        }
    }
    return exchange;
}

typedef struct Retry {
    const Flow *flow;
    const Block *loop;
    Value exchange;
} Retry;

static bool is_copy_of_word(const Retry *retry, Value value, int64_t offset, bool is_carried);

// A union of a word and a vector leaves the vector in pieces.
static bool has_copied_elements(const Retry *retry, Value vector, int64_t offset, bool is_carried) {
    Type type = LLVMTypeOf(vector);
    for (int64_t wanted = length_of(type), index; wanted--; vector = operand(vector, 0))
        if (!LLVMIsAInsertElementInst(vector) || !is_constant_integer(operand(vector, 2), &index) || index != wanted ||
            !is_copy_of_word(retry, operand(vector, 1), offset + index * element_bits(type), is_carried))
            return false;
    return true;
}

// Whether the value is the bits of the word from that offset on, as this iteration saw them. Unless it has been carried
// round the loop already, they may come from the iteration before.
static bool is_copy_of_word(const Retry *retry, Value value, int64_t offset, bool is_carried) {
    if (!defines(retry->flow, retry->loop, value)) return false;
    int64_t index;
    switch (opcode_of(value)) {
    case LLVMExtractValue: return !offset && is_field(value, retry->exchange, FIELD_SEEN);
    case LLVMLoad: return !offset && pointer_of(value) == pointer_of(retry->exchange);
    case LLVMBitCast:
    case LLVMFreeze: return is_copy_of_word(retry, operand(value, 0), offset, is_carried);
    case LLVMInsertElement: return has_copied_elements(retry, value, offset, is_carried);
    case LLVMExtractElement:
        return is_constant_integer(operand(value, 1), &index) &&
               is_copy_of_word(retry, operand(value, 0), offset - index * element_bits(LLVMTypeOf(value)), is_carried);
    case LLVMPHI:
        if (is_carried || block_of(retry->flow, value) != retry->loop) return false;
        unsigned latch = LLVMGetIncomingBlock(value, 0) == retry->loop->parent->label;
        return is_copy_of_word(retry, LLVMGetIncomingValue(value, latch), offset, true);
    default: return false;
    }
}

static bool leaves_on_success(const Flow *flow, const Block *loop, Value exchange) {
    FOR_EACH_ENCLOSED (block, flow, loop) {
        Value jump = LLVMGetBasicBlockTerminator(block->label);
        if (LLVMIsABranchInst(jump) && LLVMIsConditional(jump) &&
            is_field(LLVMGetCondition(jump), exchange, FIELD_SUCCESS) &&
            !defines(flow, loop, LLVMGetFirstInstruction(LLVMGetSuccessor(jump, 0))) &&
            runs_in_every_iteration(loop, block))
            return true;
    }
    return false;
}

bool is_lock_free(const Flow *flow, const Block *loop) {
    Value exchange = find_only_exchange(flow, loop);
    return exchange && !defines(flow, loop, pointer_of(exchange)) &&
           is_copy_of_word(&(Retry){flow, loop, exchange}, operand(exchange, 1), 0, false) &&
           leaves_on_success(flow, loop, exchange);
}
