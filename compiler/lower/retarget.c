// Removes from a module what only SPIR has: its calling conventions, and its opaque types for images, samplers and
// events. Sizes and alignments need no change, since spir64 lays data out as a 64-bit CPU does.
#include "compiler/lower/retarget.h"

#include "compiler/bridge/value_mapping.h"
#include "compiler/ir/ir.h"

#include <stdlib.h>
#include <string.h>

static bool is_opaque_handle(Type type) {
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind) type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind;
}

Type handle_as_pointer(Type type) {
    if (LLVMGetTypeKind(type) != LLVMTargetExtTypeKind) return type;
    const char *name = LLVMGetTargetExtTypeName(type);
    AddressSpace space = SPACE_GLOBAL;
    if (strcmp(name, OPAQUE_SAMPLER_TYPE) == 0) space = SPACE_CONSTANT;
    // Nothing is ever read through these.
    static const char *const tokens[] = {"spirv.Event", "spirv.DeviceEvent", OPAQUE_QUEUE_TYPE, "spirv.ReserveId"};
    for (size_t i = 0; i < COUNT_OF(tokens); i++)
        if (strcmp(name, tokens[i]) == 0) space = SPACE_PRIVATE;
    return LLVMPointerTypeInContext(LLVMGetTypeContext(type), space);
}

static bool signature_has_handle(Value function) {
    for (Value parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        if (is_opaque_handle(LLVMTypeOf(parameter))) return true;
    return is_opaque_handle(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

// Returns whether the function has to do with handles. Every one is a parameter, a result or a variable somewhere.
static bool adopt_function(Value function) {
    static const char *const target_attributes[] = {"target-cpu", "target-features", "tune-cpu"};
    for (size_t i = 0; i < COUNT_OF(target_attributes); i++)
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, target_attributes[i],
                                         strlen(target_attributes[i]));
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   LLVMGetEnumAttributeKindForName("optnone", strlen("optnone")));
    LLVMSetFunctionCallConv(function, LLVMCCallConv);

    bool has_handle = signature_has_handle(function);
    FOR_EACH_INSTRUCTION (at, function) {
        if (LLVMIsACallInst(at)) LLVMSetInstructionCallConv(at, LLVMCCallConv);
        if (LLVMIsAAllocaInst(at)) has_handle |= is_opaque_handle(LLVMGetAllocatedType(at));
    }
    return has_handle;
}

void leave_spir(LLVMModuleRef module) {
    bool has_handle = false;
    FOR_EACH_FUNCTION (function, module) has_handle |= adopt_function(function);
    if (has_handle) bridge_retype(module, handle_as_pointer);
}

void retarget(Job *job) {
    char *kernel_name = job->kernel ? strdup(name_of(job->kernel)) : NULL;
    leave_spir(job->module);
    if (kernel_name) job->kernel = LLVMGetNamedFunction(job->module, kernel_name);
    free(kernel_name);
    LLVMSetTarget(job->module, job->target->triple);
    LLVMSetModuleDataLayout(job->module, job->target->layout);
}
