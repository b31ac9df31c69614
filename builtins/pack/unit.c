// Prepares one compiled source file for the built-in library: removes what is specific to SPIR, and runs LLVM's basic
// simplifications once, so that they need not be repeated for every kernel.
#include "builtins/pack/pack.h"

#include "compiler/lower/retarget.h"

#include <string.h>

// Replaces each call of __weft_handle (see builtins/images/handles.h) with a cast. By now an image is a pointer to its
// descriptor, and a sampler is a pointer that holds its bits.
static void unwrap_handles(LLVMModuleRef unit) {
    static const char overloads[] = "_Z13__weft_handle";
    Builder builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(unit));
    FOR_EACH_FUNCTION (function, unit) {
        if (strncmp(name_of(function), overloads, strlen(overloads)) != 0) continue;
        for (LLVMUseRef use; (use = LLVMGetFirstUse(function));) {
            Value call = LLVMGetUser(use);
            LLVMPositionBuilderBefore(builder, call);
            LLVMReplaceAllUsesWith(call, LLVMBuildPointerCast(builder, operand(call, 0), LLVMTypeOf(call), ""));
            LLVMInstructionEraseFromParent(call);
        }
    }
    LLVMDisposeBuilder(builder);
}

// Nothing here vectorises, unrolls or inlines by cost: those choices belong to the kernel that calls the function.
void prepare_unit(LLVMModuleRef unit) {
    leave_spir(unit);
    unwrap_handles(unit);
    run_passes(unit, "function(lower-expect,sroa),always-inline,"
                     "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg),"
                     "globaldce,cgscc(function-attrs)");
}
