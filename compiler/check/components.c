// Finds which components of a vector the source really reads or writes, for check mode. To assign to one component,
// Clang loads the whole vector and stores all of it back:
//
//     p->y = 1;    ->    %old = load <4 x float>, ptr %p
//                        %new = insertelement %old, 1.0, 1
//                        store %new, ptr %p
//
// The other components must not be reported as racing or uninitialised. So such a load or store gets
// ANNOTATION_COMPONENTS, with a bit for each component that counts: here none for the load, and only y for the store.
#include "compiler/bridge/transforms.h"
#include "compiler/check/check.h"

#define ALL_COMPONENTS UINT32_MAX

static uint32_t component_at(Value index) {
    int64_t number;
    return is_constant_integer(index, &number) && number >= 0 && number < 32 ? 1u << number : ALL_COMPONENTS;
}

// The load whose vector this store puts back with some components changed, or null.
static Value updated_load(Value store) {
    Value update = operand(store, 0), load = LLVMGetPreviousInstruction(store);
    if (!LLVMIsAInsertElementInst(update) && !LLVMIsAShuffleVectorInst(update)) return NULL;
    while (load && load != operand(update, 0) && !bridge_may_write(load)) load = LLVMGetPreviousInstruction(load);
    return load && load == operand(update, 0) && LLVMIsALoadInst(load) && pointer_of(load) == pointer_of(store) ? load
                                                                                                                : NULL;
}

static uint32_t stored_components(Value store) {
    if (!updated_load(store)) return ALL_COMPONENTS;
    Value update = operand(store, 0);
    if (LLVMIsAInsertElementInst(update)) return component_at(operand(update, 2));
    uint32_t changed = 0;
    for (unsigned i = 0; i < LLVMGetNumMaskElements(update); i++)
        if (LLVMGetMaskValue(update, i) != (int)i) changed |= 1u << i;
    return changed;
}

static uint32_t used_components(Value vector, Value load);

static uint32_t shuffled_components(Value shuffle, Value vector, Value load) {
    int length = (int)length_of(LLVMTypeOf(vector));
    uint32_t wanted = used_components(shuffle, load), used = 0;
    for (unsigned i = 0; i < LLVMGetNumMaskElements(shuffle); i++) {
        int index = LLVMGetMaskValue(shuffle, i);
        if (wanted >> i & 1 && index >= 0 && operand(shuffle, index >= length) == vector) used |= 1u << index % length;
    }
    return used;
}

// The components of `vector` that are used, other than to be stored back unchanged to where `load` read them.
static uint32_t used_components(Value vector, Value load) {
    uint32_t used = 0;
    FOR_EACH_USE (use, vector) {
        Value user = LLVMGetUser(use);
        if (LLVMIsAExtractElementInst(user))
            used |= component_at(operand(user, 1));
        else if (LLVMIsAShuffleVectorInst(user))
            used |= shuffled_components(user, vector, load);
        else if (LLVMIsAInsertElementInst(user))
            used |= used_components(user, load) & ~component_at(operand(user, 2));
        else if (LLVMIsAStoreInst(user) && updated_load(user) == load)
            used |= LLVMIsAShuffleVectorInst(vector) ? stored_components(user) : 0;
        else
            return ALL_COMPONENTS;
    }
    return used;
}

void mark_components(Value access) {
    if (!pointer_of(access) || !is_vector(accessed_type(access))) return;
    uint32_t named = LLVMIsALoadInst(access) ? used_components(access, access) : stored_components(access);
    if (named != ALL_COMPONENTS) set_annotation(access, ANNOTATION_COMPONENTS, named);
}
