// Finds the functions that the vectoriser can widen by themselves, so that they need not be inlined. Only the item
// function has ids, a frame for private arrays, barriers and yield points. So such a function uses none of those, and
// calls only others like it.
#include "compiler/fast/scalar/out_of_line.h"

#include "compiler/bridge/transforms.h"
#include "compiler/job/primitives.h"

// widen_callee has a bit for each parameter.
enum { MOST_PARAMETERS = 32 };

typedef struct Facts {
    bool is_self_contained;
    uint64_t inlined_size;
} Facts;

static bool needs_item_function(Value instruction) {
    if (LLVMIsAAllocaInst(instruction) || LLVMIsAFenceInst(instruction)) return true;
    if (pointer_of(instruction)) return is_atomic(instruction) || LLVMGetVolatile(instruction);
    if (!LLVMIsACallInst(instruction) || intrinsic_of(instruction)) return false;
    if (is_call_to(instruction, HAS_FMA_PRIMITIVE) || is_rsqrt_estimate(instruction)) return false;
    return !callee_of(instruction) || LLVMIsDeclaration(callee_of(instruction));
}

static const Facts *facts_of(CalleeFacts *all, Value function) {
    Facts *facts = map_get(&all->by_function, function);
    if (facts) return facts;
    facts = ALLOCATE(all->arena, Facts, 1);
    facts->is_self_contained = true;
    FOR_EACH_INSTRUCTION (instruction, function) {
        Value callee = callee_of(instruction);
        facts->is_self_contained &= !needs_item_function(instruction);
        if (callee && !LLVMIsDeclaration(callee)) facts->is_self_contained &= facts_of(all, callee)->is_self_contained;
        uint64_t size = is_own_function(callee) ? facts_of(all, callee)->inlined_size : 1;
        facts->inlined_size = MIN(facts->inlined_size + size, UINT32_MAX);
    }
    map_set(all->arena, &all->by_function, function, facts);
    return facts;
}

static bool is_made_of_numbers(Type type) {
    for (unsigned i = 0; is_struct(type) && i < count_fields(type); i++)
        if (!is_made_of_numbers(field_of(type, i))) return false;
    return !is_pointer(type) && LLVMGetTypeKind(type) != LLVMArrayTypeKind;
}

// Built-ins on vectors or on memory are better inlined, since their callers' shapes matter to them.
static bool suits_built_in(Value parameter) {
    return is_made_of_numbers(LLVMTypeOf(parameter)) && !is_vector(LLVMTypeOf(parameter));
}

static bool suits_own_function(Value parameter) {
    return is_pointer(LLVMTypeOf(parameter)) ? !get_attribute(parameter, "byval")
                                             : is_made_of_numbers(LLVMTypeOf(parameter));
}

bool can_stay_out_of_line(CalleeFacts *facts, Value function) {
    bool is_own = is_own_function(function);
    if (!is_own && !bridge_only_reads_memory(function)) return false;
    if (LLVMCountParams(function) > MOST_PARAMETERS) return false;
    FOR_EACH_LINKED (Value, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
        if (!(is_own ? suits_own_function : suits_built_in)(parameter)) return false;
    return is_made_of_numbers(LLVMGetReturnType(LLVMGlobalGetValueType(function))) &&
           facts_of(facts, function)->is_self_contained;
}

uint64_t inlined_size(CalleeFacts *facts, Value function) { return facts_of(facts, function)->inlined_size; }
