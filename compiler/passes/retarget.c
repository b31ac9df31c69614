// Removes from a module what only SPIR has: its calling conventions and its opaque types.
// Sizes and alignments need no change, since spir64 lays data out as a 64-bit CPU does.
#include "compiler/passes/retarget.h"

#include "compiler/bridge/surgery.h"

#include <stdlib.h>
#include <string.h>

enum { SPACE_PRIVATE = 0, SPACE_GLOBAL = 1, SPACE_CONSTANT = 2 };

static bool is_opaque_handle(LLVMTypeRef type) {
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind) type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind;
}

static LLVMTypeRef handle_as_pointer(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMTargetExtTypeKind) return type;
    const char *name = LLVMGetTargetExtTypeName(type);
    unsigned space = SPACE_GLOBAL;
    if (strcmp(name, "spirv.Sampler") == 0) space = SPACE_CONSTANT;
    if (strcmp(name, "spirv.Event") == 0) space = SPACE_PRIVATE;
    return LLVMPointerTypeInContext(LLVMGetTypeContext(type), space);
}

static bool signature_has_handle(LLVMValueRef function) {
    for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        if (is_opaque_handle(LLVMTypeOf(parameter))) return true;
    return is_opaque_handle(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

// Returns whether the function has to do with handles. Every one is a parameter, a result or a variable somewhere.
static bool adopt_function(LLVMValueRef function) {
    static const char *const target_attributes[] = {"target-cpu", "target-features", "tune-cpu"};
    for (size_t i = 0; i < sizeof target_attributes / sizeof *target_attributes; i++)
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, target_attributes[i],
                                         strlen(target_attributes[i]));
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   LLVMGetEnumAttributeKindForName("optnone", strlen("optnone")));
    LLVMSetFunctionCallConv(function, LLVMCCallConv);

    bool has_handle = signature_has_handle(function);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
            if (LLVMIsACallInst(at)) LLVMSetInstructionCallConv(at, LLVMCCallConv);
            if (LLVMIsAAllocaInst(at)) has_handle |= is_opaque_handle(LLVMGetAllocatedType(at));
        }
    return has_handle;
}

void leave_spir(LLVMModuleRef module) {
    bool has_handle = false;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        has_handle |= adopt_function(function);
    if (has_handle) bridge_retype(module, handle_as_pointer);
}

void retarget(Job *job) {
    size_t length;
    char *kernel_name = job->kernel ? strdup(LLVMGetValueName2(job->kernel, &length)) : NULL;
    leave_spir(job->module);
    if (kernel_name) job->kernel = LLVMGetNamedFunction(job->module, kernel_name);
    free(kernel_name);
    LLVMSetTarget(job->module, job->target->triple);
    LLVMSetModuleDataLayout(job->module, job->target->layout);
}
