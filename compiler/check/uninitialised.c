// Adds the code by which check mode finds uses of uninitialised local memory. The read itself is no fault: correct
// kernels read unwritten elements at the edge of a tile, and then discard what they computed from them. So each value
// that may come from local memory gets a second value beside it, its taint (a WeftTaint). The driver is told of the
// taint only where the value is stored, decides a branch or an address, or leaves the function:
//
//     x = tile[i];      ->    taint of x = item->taint;    (left there by the check of the load)
//     y = x * 2;        ->    taint of y = taint of x;
//     out[i] = y;       ->    use(site, taint of y, &out[i], 4);
#include "compiler/check/check.h"
#include "compiler/ir/address.h"

#include <llvm-c/DebugInfo.h>

typedef struct Tracker {
    Instrumenter *in;
    List candidates; // the values that may be tainted
    Map taints;      // from each of those to its taint, or to itself until that has been built
} Tracker;

static bool may_read_local_memory(Value instruction) {
    if (!LLVMIsALoadInst(instruction) || is_atomic(instruction)) return false;
    AddressSpace space = space_of(pointer_of(instruction));
    return space == SPACE_LOCAL || space == SPACE_GENERIC;
}

// Whether the instruction only makes a value of its operands, and so passes their taint on without using it.
static bool only_computes(Instrumenter *in, Value instruction) {
    if (is_void(LLVMTypeOf(instruction)) || pointer_of(instruction)) return false;
    if (!LLVMIsACallInst(instruction)) return true;
    for (unsigned i = 0; i < count_operands(instruction); i++)
        if (is_pointer(LLVMTypeOf(operand(instruction, i)))) return false;
    return callee_of(instruction) && !may_wait(in, callee_of(instruction));
}

static void add_candidate(Tracker *tracker, Value value) {
    if (map_get(&tracker->taints, value)) return;
    map_set(&tracker->in->job->arena, &tracker->taints, value, value);
    list_add(&tracker->in->job->arena, &tracker->candidates, value);
}

static Value taint_of(Tracker *tracker, Value value);

static Value build_either(Builder b, Value first, Value second) {
    if (LLVMIsNull(first) || LLVMIsNull(second)) return LLVMIsNull(first) ? second : first;
    return LLVMBuildSelect(b, LLVMBuildIsNull(b, first, ""), second, first, "");
}

// The first nonzero taint among the operands from `first` on. The code goes before the instruction.
static Value taint_of_operands(Tracker *tracker, Value instruction, unsigned first) {
    Builder b = tracker->in->b;
    Value taint = constant64(b, 0);
    for (unsigned i = first; i < count_operands(instruction); i++) {
        Value next = taint_of(tracker, operand(instruction, i));
        position_before(b, instruction);
        taint = build_either(b, taint, next);
    }
    return taint;
}

static Value build_taint(Tracker *tracker, Value value) {
    Builder b = tracker->in->b;
    if (LLVMIsALoadInst(value)) {
        position_after(b, value);
        return build_load(b, tracker->in->word, build_field(b, build_item_pointer(b), offsetof(WeftItem, taint)), 1);
    }
    if (!LLVMIsASelectInst(value) || is_vector(LLVMTypeOf(operand(value, 0))))
        return taint_of_operands(tracker, value, 0);
    Value taints[3];
    for (unsigned i = 0; i < COUNT_OF(taints); i++) taints[i] = taint_of(tracker, operand(value, i));
    position_before(b, value);
    return build_either(b, taints[0], LLVMBuildSelect(b, operand(value, 0), taints[1], taints[2], ""));
}

static Value taint_of(Tracker *tracker, Value value) {
    Value taint = map_get(&tracker->taints, value);
    if (!taint) return constant64(tracker->in->b, 0);
    if (taint == value) map_set(&tracker->in->job->arena, &tracker->taints, value, taint = build_taint(tracker, value));
    return taint;
}

static void report_use(Instrumenter *in, Value instruction, Value taint, Value address, uint64_t size) {
    Builder b = in->b;
    if (LLVMIsNull(taint)) return;
    LLVMSetCurrentDebugLocation2(b, LLVMInstructionGetDebugLoc(instruction));
    allow_stop_after(in, CHECK_SERVICE(b, use, in->void_type, add_site(in, instruction, (WeftSite){0}), taint,
                                       address ? LLVMBuildPtrToInt(b, address, in->word, "") : constant64(b, 0),
                                       constant64(b, (int64_t)size)));
}

// Reports the taint of an instruction's operands. A stored value's taint is reported after the store, because in local
// memory it passes to the bytes, and the store's own check clears what they had.
static void check_use(Tracker *tracker, Value instruction) {
    Instrumenter *in = tracker->in;
    report_use(in, instruction, taint_of_operands(tracker, instruction, LLVMIsAStoreInst(instruction) != NULL), NULL,
               0);
    if (!LLVMIsAStoreInst(instruction)) return;
    Value taint = taint_of(tracker, operand(instruction, 0));
    position_after(in->b, instruction);
    Type type = accessed_type(instruction);
    Value pointer = pointer_of(instruction);
    uint64_t components = (uint64_t)get_annotation(instruction, ANNOTATION_COMPONENTS), step = element_bits(type) / 8;
    if (!components) report_use(in, instruction, taint, pointer, LLVMStoreSizeOfType(in->job->target->layout, type));
    for (unsigned i = 0; components >> i && !LLVMIsNull(taint); i++)
        if (components >> i & 1)
            report_use(in, instruction, taint, build_field(in->b, pointer, (int64_t)(i * step)), step);
}

void track_taint(Instrumenter *in, const List *instructions) {
    Tracker tracker = {.in = in};
    FOR_EACH (Value, instruction, *instructions)
        if (may_read_local_memory(instruction)) {
            set_annotation(instruction, ANNOTATION_TRACED, true);
            add_candidate(&tracker, instruction);
        }
    FOR_EACH (Value, value, tracker.candidates)
        FOR_EACH_USE (use, value)
            if (only_computes(in, LLVMGetUser(use))) add_candidate(&tracker, LLVMGetUser(use));

    FOR_EACH (Value, value, tracker.candidates)
        if (LLVMIsAPHINode(value)) {
            position_before(in->b, value);
            map_set(&in->job->arena, &tracker.taints, value, LLVMBuildPhi(in->b, in->word, ""));
        }
    // In program order, so that operands come first and the recursion stays shallow.
    FOR_EACH (Value, instruction, *instructions)
        if (only_computes(in, instruction))
            taint_of(&tracker, instruction);
        else
            check_use(&tracker, instruction);
    FOR_EACH (Value, value, tracker.candidates)
        for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
            add_incoming(taint_of(&tracker, value), taint_of(&tracker, LLVMGetIncomingValue(value, i)),
                         LLVMGetIncomingBlock(value, i));
}
