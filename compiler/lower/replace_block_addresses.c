// Removes the function addresses that OpenCL C's blocks hold, so that no pass meets a pointer to a function.
//
// A block that is passed to enqueue_kernel has a kernel, which is compiled separately. The driver therefore gets that
// kernel's name in place of its address. Any other address becomes null, since Clang calls blocks directly and never
// reads it. Must run before `retarget`, as it tells kernels by their calling convention.

#include "compiler/ir/ir.h"
#include "compiler/lower/passes.h"
#include "compiler/program/blocks.h"

#include <string.h>

static Value name_as_text(Job *job, Value function) {
    Value text = LLVMConstStringInContext2(job->context, name_of(function), strlen(name_of(function)), false);
    Value global = LLVMAddGlobalInAddressSpace(job->module, LLVMTypeOf(text), "", SPACE_CONSTANT);
    LLVMSetInitializer(global, text);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

// Such an address always serves as a generic pointer.
static bool is_generic_cast(Value value) {
    bool is_cast = LLVMIsAConstantExpr(value) || LLVMIsACastInst(value);
    return is_cast && is_pointer(LLVMTypeOf(value)) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SPACE_GENERIC;
}

void replace_block_addresses(Job *job) {
    FOR_EACH_FUNCTION (function, job->module) {
        if (!takes_block(function)) continue;
        FOR_EACH_USE (use, function) {
            Value cast = LLVMGetUser(use);
            if (!is_generic_cast(cast)) continue;
            Type type = LLVMTypeOf(cast);
            LLVMReplaceAllUsesWith(cast, is_block_kernel(function)
                                             ? LLVMConstPointerCast(name_as_text(job, function), type)
                                             : LLVMConstNull(type));
            if (LLVMIsAInstruction(cast)) LLVMInstructionEraseFromParent(cast);
        }
    }
}
