// Correct kernels read local memory that nothing has written, as in the ragged edge of a tile, and then drop what
// they computed from it. So each value that may come from local memory gets a WeftTaint beside it, and the driver
// hears of the blame only where the value is stored, steers the kernel or leaves the function.
#include "compiler/check/check.h"
#include "compiler/ir/address.h"

#include <llvm-c/DebugInfo.h>

typedef struct Tracer {
    Instrumenter *in;
    List suspects; // the values that may carry blame
    Map blames;    // of each suspect: itself, until the code for its blame is built
} Tracer;

static bool may_read_local_memory(Value instruction) {
    if (!LLVMIsALoadInst(instruction) || is_atomic(instruction)) return false;
    AddressSpace space = space_of(pointer_of(instruction));
    return space == SPACE_LOCAL || space == SPACE_GENERIC;
}

static bool only_computes(Instrumenter *in, Value instruction) {
    if (is_void(LLVMTypeOf(instruction)) || pointer_of(instruction)) return false;
    if (!LLVMIsACallInst(instruction)) return true;
    for (unsigned i = 0; i < count_operands(instruction); i++)
        if (is_pointer(LLVMTypeOf(operand(instruction, i)))) return false;
    return callee_of(instruction) && !may_wait(in, callee_of(instruction));
}

static void suspect(Tracer *tracer, Value value) {
    if (map_get(&tracer->blames, value)) return;
    map_set(&tracer->in->job->arena, &tracer->blames, value, value);
    list_add(&tracer->in->job->arena, &tracer->suspects, value);
}

static Value blame_of(Tracer *tracer, Value value);

static Value build_either(Builder b, Value first, Value second) {
    if (LLVMIsNull(first) || LLVMIsNull(second)) return LLVMIsNull(first) ? second : first;
    return LLVMBuildSelect(b, LLVMBuildIsNull(b, first, ""), second, first, "");
}

// Of the operands from `first` on. The code goes before the instruction.
static Value blame_of_operands(Tracer *tracer, Value instruction, unsigned first) {
    Builder b = tracer->in->b;
    Value blame = constant64(b, 0);
    for (unsigned i = first; i < count_operands(instruction); i++) {
        Value next = blame_of(tracer, operand(instruction, i));
        position_before(b, instruction);
        blame = build_either(b, blame, next);
    }
    return blame;
}

static Value build_blame(Tracer *tracer, Value value) {
    Builder b = tracer->in->b;
    if (LLVMIsALoadInst(value)) {
        position_after(b, value);
        return build_load(b, tracer->in->word, build_field(b, build_item_pointer(b), offsetof(WeftItem, taint)), 1);
    }
    if (!LLVMIsASelectInst(value) || is_vector(LLVMTypeOf(operand(value, 0))))
        return blame_of_operands(tracer, value, 0);
    Value blames[3];
    for (unsigned i = 0; i < COUNT_OF(blames); i++) blames[i] = blame_of(tracer, operand(value, i));
    position_before(b, value);
    return build_either(b, blames[0], LLVMBuildSelect(b, operand(value, 0), blames[1], blames[2], ""));
}

static Value blame_of(Tracer *tracer, Value value) {
    Value blame = map_get(&tracer->blames, value);
    if (!blame) return constant64(tracer->in->b, 0);
    if (blame == value) map_set(&tracer->in->job->arena, &tracer->blames, value, blame = build_blame(tracer, value));
    return blame;
}

static void tell_driver(Instrumenter *in, Value instruction, Value blame, Value address, uint64_t size) {
    Builder b = in->b;
    if (LLVMIsNull(blame)) return;
    LLVMSetCurrentDebugLocation2(b, LLVMInstructionGetDebugLoc(instruction));
    allow_stop_after(in, CHECK_SERVICE(b, use, in->nothing, add_site(in, instruction, (WeftSite){0}), blame,
                                       address ? LLVMBuildPtrToInt(b, address, in->word, "") : constant64(b, 0),
                                       constant64(b, (int64_t)size)));
}

// A store to local memory passes the blame on. Its check wipes the old blame, so the new one is left afterwards.
static void check_use(Tracer *tracer, Value instruction) {
    Instrumenter *in = tracer->in;
    tell_driver(in, instruction, blame_of_operands(tracer, instruction, LLVMIsAStoreInst(instruction) != NULL), NULL,
                0);
    if (!LLVMIsAStoreInst(instruction)) return;
    Value blame = blame_of(tracer, operand(instruction, 0));
    position_after(in->b, instruction);
    Type type = accessed_type(instruction);
    Value pointer = pointer_of(instruction);
    uint64_t components = (uint64_t)get_annotation(instruction, ANNOTATION_COMPONENTS), step = element_bits(type) / 8;
    if (!components) tell_driver(in, instruction, blame, pointer, LLVMStoreSizeOfType(in->job->target->layout, type));
    for (unsigned i = 0; components >> i && !LLVMIsNull(blame); i++)
        if (components >> i & 1)
            tell_driver(in, instruction, blame, build_field(in->b, pointer, (int64_t)(i * step)), step);
}

void trace_blame(Instrumenter *in, const List *instructions) {
    Tracer tracer = {.in = in};
    FOR_EACH (Value, instruction, *instructions)
        if (may_read_local_memory(instruction)) {
            set_annotation(instruction, ANNOTATION_TRACED, true);
            suspect(&tracer, instruction);
        }
    FOR_EACH (Value, value, tracer.suspects)
        FOR_EACH_USE (use, value)
            if (only_computes(in, LLVMGetUser(use))) suspect(&tracer, LLVMGetUser(use));

    FOR_EACH (Value, value, tracer.suspects)
        if (LLVMIsAPHINode(value)) {
            position_before(in->b, value);
            map_set(&in->job->arena, &tracer.blames, value, LLVMBuildPhi(in->b, in->word, ""));
        }
    // In program order, so that operands come first and the recursion stays shallow.
    FOR_EACH (Value, instruction, *instructions)
        if (only_computes(in, instruction))
            blame_of(&tracer, instruction);
        else
            check_use(&tracer, instruction);
    FOR_EACH (Value, value, tracer.suspects)
        for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
            add_incoming(blame_of(&tracer, value), blame_of(&tracer, LLVMGetIncomingValue(value, i)),
                         LLVMGetIncomingBlock(value, i));
}
